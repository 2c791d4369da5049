"""Finds and reads the cards and arms in a picture, and hears knocks. Knows nothing of the game."""
