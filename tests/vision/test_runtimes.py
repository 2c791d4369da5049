import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest

from referee import read
from referee.vision.coding import CORNER_SIZE
from referee.vision.runtimes import Networks
from referee.vision.steps import Question
from tests.media import demo_frames


def test_opencv_reads_the_same_cards_as_the_8_bit_networks(tmp_path, monkeypatch):
    cv2.imwrite(str(photo := tmp_path / "table.png"), demo_frames(3)[-1])
    quick = read(photo)
    monkeypatch.setenv("SPIT_REFEREE_RUNTIME", "opencv")
    exact = read(photo)
    assert sorted(card.card for card in quick) == sorted(card.card for card in exact)
    assert len(exact) >= 10 and quick != exact


@pytest.mark.parametrize("runtime", ["onnxruntime", "opencv"])
def test_two_threads_may_ask_at_once(monkeypatch, runtime):
    monkeypatch.setenv("SPIT_REFEREE_RUNTIME", runtime)
    pictures = np.random.default_rng(0).integers(0, 256, (60, *CORNER_SIZE[::-1], 3), np.uint8)
    networks, questions = Networks(), [Question("index", picture) for picture in pictures]
    with ThreadPoolExecutor(2) as pool:
        assert np.array_equal(list(pool.map(networks.answer, questions)), list(map(networks.answer, questions)))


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
