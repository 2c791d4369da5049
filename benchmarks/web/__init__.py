"""Measurements of the web app in real browsers. Linux only."""
