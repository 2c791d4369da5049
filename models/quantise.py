"""Makes the 8-bit copy of a network that ONNX Runtime and the web app run."""

from itertools import islice
from pathlib import Path

import onnx
import torch

from datasets.chance import Chance
from models.arrange import arranged
from models.batches.finder import for_finder
from models.batches.material import Material
from models.networks import BATCHES
from referee.capture.arrays import Array
from referee.vision.runtimes import forbid_telemetry


class _Examples:
    def __init__(self, name: str, material: Material) -> None:
        chance = Chance("calibration")
        if name == "finder":  # four training pictures fill one window
            tiled = (
                torch.cat([*torch.cat([*b["pictures"].view(2, 2, 3, 192, 192)], 2)], 2)
                for b in for_finder(material, chance, 4)
            )
            pictures = [picture[:, :288] for picture in islice(tiled, 60)]
        else:
            pictures = [
                picture for batch in islice(BATCHES[name](material, chance), 8) for picture in batch["pictures"]
            ]
        self._left = iter(pictures)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"picture": picture[None].contiguous().numpy()} for picture in self._left), None)


def quantise(weights: Path, material: Material) -> Path:
    """The last layers stay in floats, since corners need more than 256 levels."""
    forbid_telemetry()
    from onnxruntime import quantization

    path, nodes = weights.with_stem(f"{weights.stem}-int8"), onnx.load(weights).graph.node
    joined = {name for node in nodes[-1:] for name in node.input}
    last = [node.name for node in nodes if node.name == nodes[-1].name or joined & set(node.output)]
    quantization.quantize_static(
        weights,
        path,
        _Examples(weights.stem, material),
        op_types_to_quantize=["Conv", "Add", "Relu", "Concat", "Resize", "MaxPool"],
        nodes_to_exclude=last,
        per_channel=True,
        reduce_range=True,  # or sums overflow on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"CalibPercentile": 99.999, "CalibTensorRangeSymmetric": False},
    )
    onnx.save(arranged(onnx.load(path)), path)
    return path
