"""Fits the tables that the judge reads, by counting in simulated games. Each module has a `fit` that makes one file."""
