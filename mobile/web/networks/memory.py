"""Lays out the operators' memory. A tensor is a NumPy view of a stand-in for it, so slicing one gives its address."""

import math

import numpy as np
from numpy.typing import DTypeLike

from referee.capture.arrays import Array

FIRST_ADDRESS = 1 << 16  # the operators' own stack and statics lie below
_MOST = 1 << 25
_ALIGNMENT = 64


class Memory:
    """Constants come first, from `FIRST_ADDRESS`. The room for all else begins at `room`, and holds zeros at first."""

    def __init__(self, room: int) -> None:
        self.constants = bytearray()
        self.end = _aligned(room)
        self._stand_in = np.empty(_MOST, np.uint8)

    def room_for(self, shape: tuple[int, ...], kind: DTypeLike) -> Array:
        start, size = self.end, math.prod(shape) * np.dtype(kind).itemsize
        self.end = _aligned(start + size + 1)  # a vector may be read from the last of it
        return self._stand_in[start : start + size].view(kind).reshape(shape)

    def address(self, view: Array) -> int:
        return int(view.ctypes.data - self._stand_in.ctypes.data)

    def constant(self, values: Array) -> int:
        """Returns its address."""
        address = FIRST_ADDRESS + len(self.constants)
        self.constants += values.tobytes().ljust(_aligned(values.nbytes), b"\0")
        return address

    def tensor(self, view: Array, margin: int = 0) -> int:
        """The address of a `Tensor` of operators.h. It begins `margin` pixels above the view and to its left."""
        start = self.address(view) - margin * (view.strides[0] + view.strides[1])
        return self.constant(np.array([start, *view.shape, *view.strides], "<i4"))


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
