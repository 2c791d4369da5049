"""The chimes and the voice."""
