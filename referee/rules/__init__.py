"""The rules of Spit, in plain Python: no pictures, clocks or files."""
