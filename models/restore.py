"""Turns shipped ONNX weights back into a network that can go on training, since checkpoints are not committed."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from models.networks import Network

_WEIGHTED = (nn.Conv2d, nn.Linear, nn.BatchNorm2d, nn.BatchNorm1d)


def restore(network: Network, path: Path, pictures: Tensor) -> None:
    """Export folds each norm into its convolution. They are parted again by measuring `pictures`."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.from_numpy(np.array(numpy_helper.to_array(tensor))) for tensor in graph.initializer}
    nodes = [
        [stored[name] for name in node.input[1:]]
        for node in graph.node
        if node.op_type in ("Conv", "MatMul", "Gemm", "BatchNormalization")
    ]
    folded_bias: list[Tensor] = []

    def load(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if isinstance(layer, nn.BatchNorm2d):
            mean, variance = inputs[0].mean((0, 2, 3)), inputs[0].var((0, 2, 3))
            values = [(variance + layer.eps).sqrt(), folded_bias.pop() + mean, mean, variance]
        elif isinstance(layer, nn.Linear) and layer.bias is None:
            values = [nodes.pop(0)[0].T]
        elif isinstance(layer, nn.Linear):
            values = _widened(nodes.pop(0), layer)
        else:
            same = [n for n, node in enumerate(nodes) if node[0].shape == layer.weight.shape]
            narrower = [n for n, node in enumerate(nodes) if node[0].shape[1:] == layer.weight.shape[1:]]
            values = nodes.pop((same or narrower)[0])
            if layer.bias is None:
                folded_bias.append(values.pop())
            values = values if same else _widened(values, layer)
        for ours, value in zip(layer.state_dict().values(), values, strict=False):
            ours.copy_(value)

    hooks = [layer.register_forward_pre_hook(load) for layer in network.modules() if isinstance(layer, _WEIGHTED)]
    with torch.no_grad():
        network.eval()(pictures)
        for hook in hooks:
            hook.remove()
        _even_out(network)


def _widened(stored: list[Tensor], layer: nn.Module) -> list[Tensor]:
    """Outputs that have been added since keep their fresh weights."""
    return [torch.cat([old, new[len(old) :]]) for old, new in zip(stored, layer.parameters(), strict=True)]


def _even_out(network: nn.Module) -> None:
    """A norm hides its convolution's scale from the output, but not from the optimiser, whose steps are fixed."""
    for conv, norm in pairwise(network.modules()):
        if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            scale = 1 / conv.weight.flatten(1).norm(dim=1).clamp(min=1e-3)
            conv.weight.mul_(scale[:, None, None, None])
            before = (norm.running_var + norm.eps).sqrt()
            norm.running_mean.mul_(scale)
            norm.running_var.mul_(scale**2)
            norm.weight.mul_((norm.running_var + norm.eps).sqrt() / (before * scale))
