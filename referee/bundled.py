"""Files that ship with the referee."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DEMO_CLIP = _PACKAGE / "demo.mp4"


def weights(name: str) -> Path:
    """A wheel holds the weights inside the package; a checkout keeps them beside their training code."""
    installed = _PACKAGE / "weights"
    return (installed if installed.is_dir() else _PACKAGE.parent / "models" / "weights") / f"{name}.onnx"
