"""Draws tables, cards and arms through a simulated camera."""
