"""Measurements of the web app in real browsers. `python -m benchmarks.web --help` lists them."""
