"""Writes a checkpoint as the fixed-shape ONNX that every OpenCV build can load."""

from pathlib import Path

import onnxslim
import torch

from models.training import build
from referee.vision.coding import CROP_SIZE, FINDER_SIZE


def export(name: str, checkpoint: Path, folder: Path) -> Path:
    network = build(name)
    network.load_state_dict(torch.load(checkpoint, map_location="cpu")["average"])
    width, height = FINDER_SIZE if name == "finder" else CROP_SIZE
    path = folder / f"{name}.onnx"
    example = (torch.zeros(1, 3, height, width),)
    torch.onnx.export(network.eval(), example, path, input_names=["picture"], opset_version=13, dynamo=False)
    onnxslim.slim(str(path), str(path))
    return path
