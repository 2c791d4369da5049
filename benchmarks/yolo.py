"""Stock YOLO11n, as the peer that a user would otherwise pick. It needs the `train` extra.

Its weights are untrained. That costs the same, except that it has no boxes to sort.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import chdir, redirect_stdout
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import cv2

from referee.capture.arrays import Image
from referee.capture.video import VideoFile

_SIZE = 384, 640  # height and width: what Ultralytics itself makes of a 720p frame
_THREADS = 2


def in_pytorch(video: Path) -> float:
    """Milliseconds for a frame that is already decoded."""
    predict = partial(_model().predict, imgsz=_SIZE[1], verbose=False)
    import torch

    pictures = _some_frames(video)
    predict(pictures[0])
    torch.set_num_threads(_THREADS)  # Ultralytics sets one fewer than there are cores
    torch.set_flush_denormal(True)
    return _ms_each(predict, pictures)


def exported(folder: Path) -> Path:
    with chdir(folder), redirect_stdout(None):
        return Path(_model().export(format="onnx", imgsz=_SIZE, verbose=False)).resolve()


def in_onnx_runtime(video: Path, model: Path) -> float:
    """Milliseconds for the network alone, on a frame that is already decoded and scaled."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _THREADS
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    inputs = [cv2.dnn.blobFromImage(picture, 1 / 255, _SIZE[::-1], swapRB=True) for picture in _some_frames(video)]
    return _ms_each(lambda one: session.run(None, {"images": one}), inputs)


def _model() -> Any:
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", OMP_NUM_THREADS=str(_THREADS))
    from ultralytics import YOLO

    return YOLO("yolo11n.yaml")


def _some_frames(video: Path) -> list[Image]:
    """Each costs it the same."""
    return [frame.picture for frame in islice(VideoFile(video).frames(), 0, 600, 10)]


def _ms_each(run: Callable[[Any], object], inputs: Sequence[object]) -> float:
    run(inputs[0])
    began = time.perf_counter()
    for one in inputs:
        run(one)
    return (time.perf_counter() - began) * 1000 / len(inputs)
