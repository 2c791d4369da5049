"""Turns the 8-bit networks, as models/arrange.py leaves them, into calls of the operators. It runs as a site is built.

engine/worker/engine.js makes the calls. An operator or a shape that they cannot run is refused here.
"""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mobile.web.networks.memory import FIRST_ADDRESS, Memory
from mobile.web.networks.onnx_file import Model, Node, read_model
from referee import bundled
from referee.capture.arrays import Array
from referee.vision.coding import INPUT_SIZES

_BYTES = np.arange(256)
_LONGEST = 36 * 128  # as in convolutions.c
_WEIGHED = 24  # outputs at once
_TILE = 4


def program() -> bytes:
    """The calls in JSON, a zero, and the constants that they need at `start`."""
    models = {name: read_model(bundled.weights(f"{name}-int8").read_bytes()) for name in INPUT_SIZES}
    memory = Memory(FIRST_ADDRESS)
    for _ in range(2):  # the first time shows how much room the constants take
        memory = Memory(FIRST_ADDRESS + len(memory.constants))
        networks = {name: _Network(model, INPUT_SIZES[name], memory).plan for name, model in models.items()}
    plan = {"start": FIRST_ADDRESS, "end": memory.end, "networks": networks}
    return json.dumps(plan).encode() + b"\0" + memory.constants


@dataclass(frozen=True)
class _Levels:
    """Height x width x channels of them. What is done to each alone is put off, and gathered in `table`."""

    view: Array
    zero: int
    table: Array  # what has become of each byte
    times: int = 1  # that it has been enlarged

    @property
    def is_plain(self) -> bool:
        """Nothing has been put off."""
        return self.table is _BYTES and self.times == 1


class _Network:
    """Floats are a list of views, whose channels follow one another."""

    def __init__(self, model: Model, size: tuple[int, int], memory: Memory) -> None:
        self._memory, self._preparing, self._running = memory, list[Any](), list[Any]()
        picture = memory.room_for((*size[::-1], 3), np.uint8)
        levels = self._levels(picture.shape, int(model.metadata["zero"]))
        self._call("expose", memory.address(picture), levels.view, float(model.metadata["scale"]), levels.zero)
        self._values: dict[str, Any] = {"picture": levels, "": None, **model.constants}
        self._nodes = iter(model.nodes)
        for node in self._nodes:
            self._take(node)
        answer = self._planes(self._values[model.nodes[-1].output])
        self.plan = {
            "preparing": self._preparing,
            "running": self._running,
            "picture": [memory.address(picture), picture.size],
            "answer": [memory.address(answer), answer.size],
            "shape": answer.squeeze().shape,
        }

    def _take(self, node: Node) -> None:
        first, *others = inputs = self._inputs(node)
        made: Any
        match node.operator:
            case "Reshape":
                node, made = self._first_layer(first)
            case "QLinearConv":
                made = self._convolve(node, *inputs)
            case "QLinearAdd":
                made = self._add(*inputs)
            case "QLinearConcat":
                made = self._join(*inputs)
            case "NhwcMaxPool":
                _require(list(first.view.shape[:2]) == node.lists["kernel_shape"], "a pool of part of the picture")
                made = replace(first, view=self._memory.room_for((1, 1, first.view.shape[2]), np.int16))
                self._call("pool", first.view, self._memory.address(made.view))
            case "Resize":
                made = replace(first, times=int(others[1][1]))
            case "DequantizeLinear":
                made = replace(first, table=_floats(first.table, *others))
            case "QuantizeLinear":
                made = replace(first, table=_bytes(first.table, *others))
            case "Sigmoid":
                made = replace(first, table=1 / (1 + np.exp(-first.table)))
            case "Mul":
                _require(first.view is others[0].view, "a product of two tensors")
                made = replace(first, table=first.table * others[0].table)
            case "Transpose" if isinstance(first, _Levels):
                made = replace(first, view=first.view.transpose(2, 0, 1))
            case "Transpose":  # of the answer, which is always given as planes
                made = first
            case "Flatten":
                made = self._flatten(first)
            case "MatMul":
                node = next(self._nodes)
                _require(node.operator == "Add", "a product with no bias")
                made = self._weigh(first, others[0], self._values[node.inputs[1]])
            case "Relu":
                self._call("rectify", *first, *first)
                made = first
            case "Concat":
                made = [part for parts in inputs for part in parts]
            case other:
                raise ValueError(f"The browser cannot run {other}")
        self._values[node.output] = made

    def _inputs(self, node: Node) -> list[Any]:
        return [self._values.get(name) for name in node.inputs]

    def _call(self, operator: str, *given: Array | float) -> None:
        self._running.append([operator, *(self._memory.tensor(x) if isinstance(x, np.ndarray) else x for x in given)])

    def _levels(self, shape: tuple[int, ...], zero: int) -> _Levels:
        """With padding all round, and room for whole tiles."""
        height, width, channels = shape
        padded = self._memory.room_for((height + -height % _TILE + 2, width + -width % _TILE + 2, channels), np.int16)
        return _Levels(padded[1 : height + 1, 1 : width + 1], zero, _BYTES)

    def _first_layer(self, picture: _Levels) -> tuple[Node, _Levels]:
        """Undoes its grouping of pixels, which only ONNX Runtime gains by. Returns the last of its nodes too."""
        layer = next(node for node in self._nodes if node.operator == "QLinearConv")
        ungrouping = next(self._nodes)
        outputs = self._values[ungrouping.inputs[1]][-1]
        _, scale, zero, weights, scales, zeros, *coding, biases = self._inputs(layer)
        side = weights.shape[2]
        weights = weights[:outputs].transpose(0, 2, 3, 1).reshape(outputs, side, -1, 3)[:, :, :side]
        given = (scale, zero, weights.transpose(0, 3, 1, 2), scales[:outputs], zeros, *coding, biases[:outputs])
        return ungrouping, self._convolve(layer, picture, *given)

    def _convolve(self, layer: Node, source: _Levels, *given: Array) -> _Levels:
        stride, pad = layer.lists["strides"][0], layer.lists["pads"][0]
        scale, _, weights, scales, zeros, new_scale, new_zero, biases = given
        memory, (outputs, inputs, side, _) = self._memory, weights.shape
        height, width = ((length + 2 * pad - side) // stride + 1 for length in source.view.shape[:2])
        _require(source.is_plain and pad <= 1 and not zeros.any(), "such a convolution")
        _require(not (outputs % 8 or weights[0].size % 8 or height * width % 4), "a convolution of that shape")
        made, scales = self._levels((height, width, outputs), int(new_zero)), scale * scales / new_scale
        pairs = memory.constant(weights.transpose(0, 2, 3, 1).reshape(outputs // 8, 8, -1, 2).transpose(0, 2, 1, 3))
        largest_sum = (255 * np.abs(weights.astype(int)).sum(axis=(1, 2, 3)) + np.abs(biases)).max()
        is_tiled = (side, stride, pad) == (3, 1, 1) and largest_sum < 2**31 / 64
        length = 36 * inputs if is_tiled else weights[0].size
        _require(length <= _LONGEST, "so many channels")
        ready = memory.address(memory.room_for((outputs, length), np.int16))
        if is_tiled:
            biases, scales = biases * 64, scales / 64
        scalings = memory.constant(np.hstack([biases.reshape(-1, 8), scales.view("<i4").reshape(-1, 8)]))
        common = (memory.tensor(source.view, pad), made.view, ready, scalings, made.zero)
        if is_tiled:
            self._preparing.append(["spread_over_tiles", pairs, ready, inputs, outputs])
            self._call("convolve_tiles", *common)
        else:
            self._preparing.append(["widen", pairs, ready, weights.size])
            self._call("convolve", *common, side, stride)
        return made

    def _add(self, *given: Any) -> _Levels:
        one, scale, _, other, other_scale, _, new_scale, zero = given
        _require(one.is_plain and other.is_plain, "such a sum")
        made = self._levels(one.view.shape, int(zero))
        shares = (float(scale / new_scale), float(other_scale / new_scale))
        self._call("add", one.view, other.view, made.view, *shares, made.zero)
        return made

    def _join(self, new_scale: Array, new_zero: Array, *given: Any) -> _Levels:
        parts = given[::3]
        height, width = (length * parts[0].times for length in parts[0].view.shape[:2])
        made, start = self._levels((height, width, sum(part.view.shape[2] for part in parts)), int(new_zero)), 0
        for part, scale, zero in zip(parts, given[1::3], given[2::3], strict=True):
            table = _bytes(_floats(part.table, scale, zero), new_scale, new_zero) - made.zero
            channels = made.view[..., start : (start := start + part.view.shape[2])]
            for y, x in np.ndindex(part.times, part.times):
                self._look_up(part, channels[y :: part.times, x :: part.times], table)
        return made

    def _flatten(self, source: _Levels) -> _Levels:
        copy = self._memory.room_for(source.view.shape, np.int16)
        self._look_up(source, copy, _BYTES - source.zero)
        return replace(source, view=copy.reshape(1, 1, -1))

    def _look_up(self, source: _Levels, to: Array, table: Array) -> None:
        address = self._memory.constant(table.astype(to.dtype)) + source.zero * to.itemsize
        self._call("look_up" if to.dtype == np.int16 else "look_up_floats", source.view, to, address)

    def _weigh(self, source: _Levels | list[Array], weights: Array, biases: Array) -> list[Array]:
        if isinstance(source, _Levels):
            self._look_up(source, floats := self._memory.room_for(source.view.shape, np.float32), source.table)
        else:
            (floats,) = source
        spare = -len(biases) % _WEIGHED
        blocks = np.pad(weights, ((0, 0), (0, spare))).reshape(len(weights), -1, _WEIGHED).transpose(1, 0, 2)
        made = self._memory.room_for((*floats.shape[:2], len(biases) + spare), np.float32)
        self._call("weigh", floats, made, *map(self._memory.constant, (blocks, np.pad(biases, (0, spare)))))
        return [made[..., : len(biases)]]

    def _planes(self, parts: list[Array]) -> Array:
        planes, start = self._memory.room_for((sum(x.shape[2] for x in parts), *parts[0].shape[:2]), np.float32), 0
        for part in parts:
            self._call("copy_floats", part, planes[start : (start := start + part.shape[2])].transpose(1, 2, 0))
        return planes


def _floats(coded: Array, scale: Array, zero: Array) -> Array:
    return (coded - int(zero)).astype(np.float32) * scale


def _bytes(floats: Array, scale: Array, zero: Array) -> Array:
    return np.asarray(np.clip(np.rint(floats / scale) + zero, 0, 255), int)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(f"The browser cannot run {otherwise}")
