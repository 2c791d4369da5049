"""Runs a network: in 8-bit integers with ONNX Runtime, or as it was trained with OpenCV, which Android has."""

import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import cv2
import numpy as np

from referee import bundled
from referee.capture.arrays import Array, Image
from referee.vision.coding import INPUT_SIZES, planes
from referee.vision.steps import Question, Steps

_Result = TypeVar("_Result")
Run = Callable[[Image], Array]
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_BYTES = np.arange(256, dtype=np.uint8)
_LEVELS = _BYTES.astype(np.float32)


class Networks:
    """Answers vision's questions at once, on the thread that asks. Several may ask at a time."""

    def __init__(self) -> None:
        self._networks = {name: load(name) for name in INPUT_SIZES}

    def answer(self, question: Question) -> Array:
        return self._networks[question.network](question.picture)

    def run(self, steps: Steps[_Result]) -> _Result:
        try:
            questions = next(steps)
            while True:
                questions = steps.send([self.answer(question) for question in questions])
        except StopIteration as stop:
            return cast(_Result, stop.value)


def load(name: str) -> Run:
    if _needs_opencv():
        return with_opencv(bundled.weights(name))
    try:
        return with_onnx_runtime(bundled.weights(f"{name}-int8"))
    except ImportError:  # installed, but without the system's libraries
        return with_opencv(bundled.weights(name))


def _needs_opencv() -> bool:
    # ONNX Runtime reports to its makers unless it is told not to before it is first imported.
    may_report = "onnxruntime" in sys.modules and os.environ.get(_NO_TELEMETRY) != "1"
    return may_report or os.environ.get("SPIT_REFEREE_RUNTIME") == "opencv" or not find_spec("onnxruntime")


def spare_the_cores() -> None:
    """OpenCV's threads spin between small jobs, on cores that the other stages want. It affects the whole process."""
    if not _needs_opencv():
        cv2.setNumThreads(1)


def with_opencv(path: Path) -> Run:
    network, in_use = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8)), Lock()

    def run(picture: Image) -> Array:
        batch = planes(picture)
        with in_use:  # it keeps its input and its output
            network.setInput(batch)
            return np.array(network.forward()[0])

    return run


def forbid_telemetry() -> None:
    os.environ[_NO_TELEMETRY] = "1"


def with_onnx_runtime(path: Path) -> Run:
    """For a network that `models/arrange.py` has written, which takes the picture as bytes."""
    session = onnx_session(path, optimise=False)
    metadata = session.get_modelmeta().custom_metadata_map
    scale, zero = float(metadata["scale"]), int(metadata["zero"])

    def run(picture: Image) -> Array:
        means, spreads = cv2.meanStdDev(picture)
        mean, gain = float(means.sum()) / 3, 1 / (float(spreads.sum()) / 3 + 12)  # as `planes` does
        levels = np.rint((_LEVELS - mean) * gain / scale).astype(np.intp) + zero
        coded = cv2.LUT(picture, _BYTES.take(levels, mode="clip"))
        return cast(Array, session.run(None, {"picture": coded[None]})[0][0])

    return run


def onnx_session(path: Path, *, optimise: bool) -> Any:
    forbid_telemetry()
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3  # the other cores decode and record
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
