"""Helps the players: where to put the camera, what they could play, and lessons for beginners."""
