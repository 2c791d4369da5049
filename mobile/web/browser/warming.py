"""Does beforehand what a match would otherwise stop to do. `engine/worker/python.js` keeps the memory that results."""

import gc
from importlib import import_module

from referee.bundled import DEMO_CLIP, fitted

# Libraries import the others only when they first need them, and a browser would have to compile each one then.
_MODULES = "mobile.web.browser.driver", "numpy.ma", "encodings.cp437"


def warm() -> None:
    for name in _MODULES:
        import_module(name)
    for table in (DEMO_CLIP.parent / "tables").glob("*.json"):
        fitted(table.stem)
    gc.collect()
