"""Runs the pipeline on a thread of its own, for a screen that only shows what it says."""
