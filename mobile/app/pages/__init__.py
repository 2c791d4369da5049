"""One module for each screen or sheet."""
