"""Follows the table over time: where the piles are, what each shows, and whose hands are where."""
