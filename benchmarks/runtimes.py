"""The time of each network in each runtime, on one thread, from the picture to the answer.

For ncnn: `pip install ncnn pnnx`.
"""

import shutil
import subprocess
import timeit
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from referee import bundled
from referee.capture.arrays import Array, Image
from referee.vision.coding import INPUT_SIZES, planes
from referee.vision.runtimes import Run, onnx_session, with_onnx_runtime, with_opencv


def measure() -> None:
    cv2.setNumThreads(1)
    for name, size in INPUT_SIZES.items():
        weights, picture = bundled.weights(name), np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
        runs = {
            "cv2.dnn": with_opencv(weights),
            "ONNX Runtime": _in_floats(weights),
            "ONNX Runtime, int8": with_onnx_runtime(bundled.weights(f"{name}-int8")),
        }
        for runtime, run in (runs | ({"ncnn": _with_ncnn(weights)} if find_spec("ncnn") else {})).items():
            seconds = np.median(timeit.repeat(partial(run, picture), number=1, repeat=200))
            print(f"{name}, {runtime}: {seconds * 1000:.2f} ms")


def _in_floats(weights: Path) -> Run:
    session = onnx_session(weights, optimise=True)
    return lambda picture: np.asarray(session.run(None, {"picture": planes(picture)})[0])


def _with_ncnn(weights: Path) -> Run:
    import ncnn

    network, converter = ncnn.Net(), find_spec("pnnx")
    assert converter and converter.origin
    network.opt.num_threads = 1
    with TemporaryDirectory() as folder:
        shutil.copy(weights, folder)
        command = [str(Path(converter.origin).with_name("pnnx")), weights.name, "fp16=0"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        network.load_param(f"{folder}/{weights.stem}.ncnn.param")
        network.load_model(f"{folder}/{weights.stem}.ncnn.bin")

    def run(picture: Image) -> Array:
        extractor, batch = network.create_extractor(), planes(picture)
        extractor.input("in0", ncnn.Mat(batch[0]))
        return np.array(extractor.extract("out0")[1])

    return run
