"""Card artwork: printed decks from Debian, and any number of made-up ones."""
