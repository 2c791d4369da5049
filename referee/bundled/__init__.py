"""Files that ship with the referee."""

from pathlib import Path

_HERE = Path(__file__).parent
DEMO_CLIP = _HERE / "demo.mp4"


def weights(name: str) -> Path:
    """A wheel holds the weights inside the package; a checkout keeps them beside their training code."""
    installed = _HERE / "weights"
    return (installed if installed.is_dir() else _HERE.parents[1] / "models" / "weights") / f"{name}.onnx"
