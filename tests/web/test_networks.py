"""What can be told about the browser's networks without a browser. `test_app.py` compares their answers."""

import hashlib
from pathlib import Path

import pytest

from mobile.web.networks import program
from referee import bundled


def test_the_operators_were_built_from_their_source():
    folder = Path(program.__file__).parent
    source = b"".join(path.read_bytes() for kind in ("*.c", "*.h") for path in sorted(folder.glob(kind)))
    is_fresh = (folder / "operators.wasm").read_bytes().endswith(hashlib.sha256(source).hexdigest().encode())
    assert is_fresh, "Run mobile/web/networks/build."


def test_a_network_with_another_operator_is_refused(tmp_path, monkeypatch):
    (changed := tmp_path / "finder.onnx").write_bytes(
        bundled.weights("finder-int8").read_bytes().replace(b"Sigmoid", b"Softmax")
    )
    monkeypatch.setattr(bundled, "weights", lambda _: changed)
    with pytest.raises(ValueError, match="The browser cannot run Softmax"):
        program.program()
