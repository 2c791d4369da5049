"""The browser's own runtime for the 8-bit networks: operators in C, and the program that calls them."""
