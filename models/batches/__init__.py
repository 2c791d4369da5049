"""Endless training batches for each network."""
