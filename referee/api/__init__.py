"""Thin façades: the names that `referee` offers to programs. Nothing inside the package imports them."""
