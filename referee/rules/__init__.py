"""The rules of Spit, Speed and California Speed, in plain Python: no pictures, clocks or files."""
