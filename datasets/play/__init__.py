"""Simulated players, filmed with their true events."""
