"""Judges Spit, where the best evidence about the centre lies in the rows."""
