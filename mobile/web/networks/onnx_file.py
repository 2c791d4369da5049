"""Reads what we need of an ONNX file, since users lack the onnx package. The numbers are those of onnx.proto."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from referee.capture.arrays import Array

_TYPES = {1: "<f4", 2: "u1", 3: "i1", 6: "<i4", 7: "<i8"}
_VARINT, _SIZED, _FOUR_BYTES = 0, 2, 5


@dataclass(frozen=True)
class Node:
    operator: str
    inputs: list[str]
    output: str
    lists: dict[str, list[int]]  # those of its attributes that are lists of whole numbers


@dataclass(frozen=True)
class Model:
    nodes: list[Node]
    constants: dict[str, Array]
    metadata: dict[str, str]


def read_model(contents: bytes) -> Model:
    model = _fields(contents)
    graph = _fields(model[7][0])
    constants = {
        tensor[8][0].decode(): np.frombuffer(tensor[9][0], _TYPES[tensor[2][0]]).reshape(tensor[1])
        for tensor in map(_fields, graph[5])
    }
    metadata = {entry[1][0].decode(): entry[2][0].decode() for entry in map(_fields, model[14])}
    return Model([_node(_fields(node)) for node in graph[1]], constants, metadata)


def _node(node: dict[int, list[Any]]) -> Node:
    lists = {attribute[1][0].decode(): attribute[8] for attribute in map(_fields, node[5])}
    return Node(node[4][0].decode(), [name.decode() for name in node[1]], node[2][0].decode(), lists)


def _fields(message: bytes) -> dict[int, list[Any]]:
    """A protocol buffer's values by their fields' numbers: whole numbers, or else bytes."""
    fields, at = defaultdict[int, list[Any]](list), 0
    while at < len(message):
        key, at = _varint(message, at)
        number, kind = divmod(key, 8)
        if kind == _VARINT:
            value, at = _varint(message, at)
            fields[number].append(value)
        else:
            size, at = _varint(message, at) if kind == _SIZED else (4 if kind == _FOUR_BYTES else 8, at)
            fields[number].append(message[at : at + size])
            at += size
    return fields


def _varint(message: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        byte, at = message[at], at + 1
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            return value, at
