"""What can be told about the browser's OpenCV without a browser. `test_app.py` compares its results."""

import hashlib
import re
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tests.web.opencv_cases import CASES

ROOT = Path(__file__).parents[2]
STAGES = ("vision", "slap", "tracking", "judging", "coaching", "session")
NOT_IN_A_BROWSER = ("runtimes.py", "photos.py")


def test_every_call_that_the_referee_makes_is_there_and_is_compared(monkeypatch):
    monkeypatch.setitem(sys.modules, "pixels", ModuleType("pixels"))
    stand_in = import_module("mobile.web.browser.opencv")
    paths = [ROOT / "referee" / "pipeline.py", *(p for s in STAGES for p in (ROOT / "referee" / s).rglob("*.py"))]
    text = "".join(path.read_text("utf-8") for path in paths if path.name not in NOT_IN_A_BROWSER)
    used = set(re.findall(r"cv2\.(\w+)", text))
    assert "warpPerspective" in used
    assert [name for name in used if not hasattr(stand_in, name)] == []
    assert {name for name in used if name[0].islower()} <= {case.split(",")[0] for case in CASES}


def test_the_kernels_were_built_from_their_source():
    folder = ROOT / "mobile" / "web" / "kernels"
    source = b"".join(path.read_bytes() for kind in ("*.c", "*.h") for path in sorted(folder.glob(kind)))
    is_fresh = (folder / "pixels.wasm").read_bytes().endswith(hashlib.sha256(source).hexdigest().encode())
    assert is_fresh, "Run mobile/web/kernels/build."
