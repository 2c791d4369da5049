"""Writes a checkpoint as the fixed-shape ONNX that every OpenCV build can load."""

from pathlib import Path

import onnxslim
import torch

from models.networks import NETWORKS
from referee.vision.coding import INPUT_SIZES


def export(name: str, checkpoint: Path, folder: Path) -> Path:
    network = NETWORKS[name]()
    network.load_state_dict(torch.load(checkpoint, map_location="cpu")["average"])
    width, height = INPUT_SIZES[name]
    path = folder / f"{name}.onnx"
    example = (torch.zeros(1, 3, height, width),)
    torch.onnx.export(network.eval(), example, path, input_names=["picture"], opset_version=13, dynamo=False)
    onnxslim.slim(str(path), str(path))
    return path
