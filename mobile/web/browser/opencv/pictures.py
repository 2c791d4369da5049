"""Whole pictures. An argument that is not supported raises an error, and is never ignored."""

from collections.abc import Callable, Sequence

import numpy as np
import pixels

from referee.capture.arrays import Array, Image

INTER_NEAREST, INTER_LINEAR, INTER_AREA = 0, 1, 3
BORDER_CONSTANT, BORDER_REPLICATE = 0, 1
ROTATE_90_CLOCKWISE, ROTATE_180, ROTATE_90_COUNTERCLOCKWISE = 0, 1, 2
THRESH_BINARY = 0
COLOR_BGR2BGRA, COLOR_BGR2GRAY = 0, 6


def warpPerspective(
    picture: Image,
    matrix: Array,
    size: Sequence[int],
    *,
    borderMode: int = BORDER_CONSTANT,
    borderValue: Sequence[float] = (),
) -> Image:
    made = _blank(picture, size)
    border = {BORDER_CONSTANT: 0, BORDER_REPLICATE: -1}[borderMode]
    for n, level in enumerate(borderValue[:3]):
        border |= min(max(round(level), 0), 255) << 8 * n
    pixels.warp(_in_rows(picture), made, np.ascontiguousarray(matrix, float), border)
    return made


warpAffine = warpPerspective  # its matrix only lacks the last row


def resize(picture: Image, size: Sequence[int], *, interpolation: int = INTER_LINEAR) -> Image:
    picture, (width, height) = _in_rows(picture), size
    across, down = width / picture.shape[1], height / picture.shape[0]
    if interpolation == INTER_NEAREST or (interpolation == INTER_AREA and max(across, down) <= 1):
        made = _blank(picture, size)
        (pixels.shrink if interpolation else pixels.pick)(picture, made)
        return made
    if interpolation != INTER_LINEAR:
        raise NotImplementedError(f"In a browser, interpolation {interpolation} cannot make that size")
    matrix = np.array([(across, 0, (across - 1) / 2), (0, down, (down - 1) / 2)])
    return warpAffine(picture, matrix, size, borderMode=BORDER_REPLICATE)


def remap(picture: Image, places: Array, _: None, interpolation: int) -> Image:
    if picture.ndim != 2 or places.shape[2:] != (2,) or interpolation != INTER_LINEAR:
        raise NotImplementedError("In a browser, a grey picture is sampled linearly, at pairs of floats")
    pixels.remap(_in_rows(picture), made := np.empty(places.shape[:2], np.uint8), np.ascontiguousarray(places))
    return made


def blur(picture: Array, size: tuple[int, int]) -> Array:
    if picture.dtype == np.uint8 and size[0] * size[1] <= 256:
        pixels.blur_bytes(_in_rows(picture), levels := np.empty(picture.shape, np.uint8), *size)
        return levels
    pixels.blur(np.ascontiguousarray(picture, np.float32), made := np.empty(picture.shape, np.float32), *size)
    return (made + 0.5).astype(np.uint8) if picture.dtype == np.uint8 else made.astype(picture.dtype, copy=False)


def threshold(picture: Image, level: int, most: int, kind: int) -> tuple[float, Image]:
    if most != 255 or kind != THRESH_BINARY:
        raise NotImplementedError("In a browser, a threshold gives 0 or 255")
    pixels.threshold(np.ascontiguousarray(picture), made := np.empty(picture.shape, np.uint8), level)
    return level, made


def countNonZero(mask: Image) -> int:
    return int(pixels.count_nonzero(np.ascontiguousarray(mask)))


def absdiff(one: Array, other: Array) -> Array:
    if one.shape != other.shape:
        raise ValueError(f"Pictures of shapes {one.shape} and {other.shape} cannot be compared")
    if one.dtype != np.uint8:
        return np.asarray(np.abs(one - other))
    pixels.absdiff(_in_rows(one), _in_rows(other), made := np.empty(one.shape, np.uint8))
    return made


def transform(picture: Image, weights: Array) -> Image:
    if weights.shape != (1, _channels_of(picture)):
        raise NotImplementedError("In a browser, a transform gives one channel")
    made = np.empty(picture.shape[:2], np.uint8)
    pixels.weigh(np.ascontiguousarray(picture), np.ascontiguousarray(weights, float), made)
    return made


def meanStdDev(picture: Image) -> tuple[Array, Array]:
    pixels.spread(_in_rows(picture), found := np.empty((2, _channels_of(picture), 1)))
    return found[0], found[1]


def mean(picture: Image) -> tuple[float, ...]:
    return (*meanStdDev(picture)[0].ravel().tolist(), 0.0, 0.0, 0.0)[:4]


def connectedComponents(mask: Image) -> tuple[int, Array]:
    labels = np.zeros(mask.shape, np.int32)
    return int(pixels.label(np.ascontiguousarray(mask), labels)), labels


def dilate(picture: Array, kernel: Array) -> Array:
    return _spread(picture, kernel, np.maximum)


def erode(picture: Array, kernel: Array) -> Array:
    return _spread(picture, kernel, np.minimum)


def split(picture: Array) -> tuple[Array, ...]:
    """They are views, where OpenCV's are copies."""
    return tuple(picture.transpose(2, 0, 1))


def cvtColor(picture: Image, code: int) -> Image:
    if code == COLOR_BGR2GRAY:
        return transform(picture, np.array([(0.114, 0.587, 0.299)]))
    if code != COLOR_BGR2BGRA:
        raise NotImplementedError(f"In a browser there is no colour conversion {code}")
    made = np.full((*picture.shape[:2], 4), 255, np.uint8)
    for channel in range(3):
        made[..., channel] = picture[..., channel]
    return made


def copyMakeBorder(picture: Array, top: int, bottom: int, left: int, right: int, mode: int) -> Array:
    margins = ((top, bottom), (left, right), (0, 0))[: picture.ndim]
    return np.pad(picture, margins, "edge") if mode == BORDER_REPLICATE else np.pad(picture, margins)


def flip(picture: Image, about: int) -> Image:
    picture = picture[::-1] if about <= 0 else picture
    if not about:
        return picture.copy()
    pixels.mirror(_in_rows(picture), made := np.empty(picture.shape, np.uint8))
    return made


def rotate(picture: Array, turn: int) -> Array:
    return flip(picture, -1) if turn == ROTATE_180 else np.ascontiguousarray(np.rot90(picture, -1 - turn))


def _channels_of(picture: Array) -> int:
    return 1 if picture.ndim == 2 else int(picture.shape[2])


def _in_rows(picture: Array) -> Array:
    """With each row in one piece. A part cut from a larger picture is so already, and is not copied."""
    is_whole = picture.strides[1:] == ((1,) if picture.ndim == 2 else (picture.shape[2], 1))
    return picture if is_whole else np.ascontiguousarray(picture)


def _blank(like: Image, size: Sequence[int]) -> Image:
    return np.empty((size[1], size[0], *like.shape[2:]), np.uint8)


def _spread(picture: Array, kernel: Array, best: Callable[..., Array]) -> Array:
    if np.count_nonzero(kernel) < kernel.size or not kernel.size % 2:
        raise NotImplementedError("In a browser, a kernel is a full box with odd sides")
    if picture.dtype == np.uint8 and picture.ndim == 2:
        grown = np.empty(picture.shape, np.uint8)
        pixels.grow(_in_rows(picture), grown, *kernel.shape[::-1], 255 if best is np.minimum else 0)
        return grown
    for side in kernel.shape:
        made = picture.copy()
        for step in range(1, side // 2 + 1):
            best(made[step:], picture[:-step], out=made[step:])
            best(made[:-step], picture[step:], out=made[:-step])
        picture = made.swapaxes(0, 1)
    return np.ascontiguousarray(picture)
