"""`test_app.py` compares a browser's stills with the video that they were made from."""

import hashlib
from pathlib import Path


def test_the_shrinking_was_built_from_its_source():
    folder = Path(__file__).parents[2] / "mobile" / "web" / "stills"
    digest = hashlib.sha256((folder / "shrink.c").read_bytes()).hexdigest()
    assert (folder / "shrink.wasm").read_bytes().endswith(digest.encode()), "Run mobile/web/stills/build."
