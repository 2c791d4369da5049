"""Keeps logs and clips on disk."""
