"""Tells `engine/worker/pixels.js` where an array lies in Python's memory."""

import numpy as np

from referee._arrays import Array


def at(array: Array) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def channels_of(picture: Array) -> int:
    return 1 if picture.ndim == 2 else int(picture.shape[2])


def in_rows(picture: Array) -> Array:
    """Bytes whose rows are each in one piece. A part cut from a larger picture is so already, and is not copied."""
    if picture.dtype != np.uint8 or not picture.size:
        raise ValueError(f"In a browser this needs a picture of bytes, not {picture.dtype} of shape {picture.shape}")
    is_whole = picture.strides[1:] == ((1,) if picture.ndim == 2 else (picture.shape[2], 1))
    return picture if is_whole else np.ascontiguousarray(picture)


def described(picture: Array) -> tuple[int, int, int, int, int]:
    """Its address, the bytes from row to row, its height, its width and its channels."""
    return at(picture), picture.strides[0], picture.shape[0], picture.shape[1], channels_of(picture)
