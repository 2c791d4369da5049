"""Rendered training scenes and filmed games. Not installed with the referee."""
