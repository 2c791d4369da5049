"""A match as a log of calls and corrections, and the state that it folds to."""
