"""Spit: the table, what players do to it, and how rounds add up to a match."""
