import os
import subprocess
import sys
from pathlib import Path

import cv2

from referee import read
from tests.media import demo_frames


def test_opencv_reads_the_same_cards_as_the_8_bit_networks(tmp_path, monkeypatch):
    cv2.imwrite(str(photo := tmp_path / "table.png"), demo_frames(3)[-1])
    quick = read(photo)
    monkeypatch.setenv("SPIT_REFEREE_RUNTIME", "opencv")
    exact = read(photo)
    assert sorted(card.card for card in quick) == sorted(card.card for card in exact)
    assert len(exact) >= 10 and quick != exact


def test_onnx_runtime_is_used_only_with_its_telemetry_off(tmp_path):
    """A stand-in for it notes how it was imported."""
    (tmp_path / "onnxruntime.py").write_text(
        "import os; print(os.environ.get('ORT_DISABLE_TELEMETRY')); raise ImportError"
    )
    settings = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"} | {"PYTHONPATH": str(tmp_path)}

    def printed(first):
        code = f"import sys; {first}; from referee.vision.runtimes import load; print(load('reader').__qualname__)"
        root = Path(__file__).parents[2]
        return subprocess.check_output([sys.executable, "-c", code], cwd=root, env=settings, text=True).split()

    assert printed("pass") == ["1", "with_opencv.<locals>.run"]
    assert printed("sys.modules['onnxruntime'] = sys") == ["with_opencv.<locals>.run"]
