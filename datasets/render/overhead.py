"""Draws what moves above the table, in a few milliseconds. It is blurred while still small, and keeps no labels."""

import cv2
import numpy as np

from datasets.render.stage import sprite_warp
from referee.capture.arrays import Array, Image, Quad
from referee.vision.geometry import project

_COARSE = 4  # shadows are worked out at a quarter size
_MARGIN = 40  # sprite pixels, for blur to spread into


def prepared(sprite: Image) -> Image:
    """With its colour multiplied by its alpha, so that no fringe shows when it is blurred."""
    return cv2.cvtColor(sprite, cv2.COLOR_RGBA2mRGBA)


def draw(picture: Image, sprite: Image, quad: Quad, blur: Array, shadow: tuple[float, float, float]) -> None:
    """`sprite` is `prepared`. `blur` is its motion in the picture; `shadow` is an offset in pixels, and a depth."""
    warp = sprite_warp(sprite, quad)
    if np.abs(blur).max() > 2:
        centre = quad.mean(axis=0)
        sprite = _smeared(sprite, np.diff(project(np.linalg.inv(warp), np.array([centre, centre + blur])), axis=0)[0])
        warp = warp @ _moved(-_MARGIN, -_MARGIN)
    dx, dy, depth = shadow
    soft = 1 + int(np.hypot(dx, dy) / _COARSE)
    pad = np.abs(blur) / 2 + np.abs((dx, dy)) + soft * _COARSE
    left, top = np.clip(quad.min(axis=0) - pad, 0, picture.shape[1::-1]).astype(int)
    right, bottom = np.clip(quad.max(axis=0) + pad, 0, picture.shape[1::-1]).astype(int)
    size = (int(right - left), int(bottom - top))
    if min(size) < 2 * _COARSE:
        return
    warp = _moved(-left, -top) @ warp
    layer = cv2.warpPerspective(sprite, warp, size)
    coarse = np.diag([1 / _COARSE, 1 / _COARSE, 1]) @ _moved(dx, dy) @ warp
    shade = cv2.warpPerspective(cv2.extractChannel(sprite, 3), coarse, (size[0] // _COARSE, size[1] // _COARSE))
    lit = cv2.resize(255 - cv2.convertScaleAbs(cv2.blur(shade, (soft, soft)), alpha=depth), size)
    through = cv2.multiply(lit, cv2.bitwise_not(cv2.extractChannel(layer, 3)), scale=1 / 255)
    patch = picture[top:bottom, left:right]
    beneath = cv2.multiply(patch, cv2.cvtColor(through, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    patch[:] = cv2.add(beneath, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))


def _moved(dx: float, dy: float) -> Array:
    return np.array([(1, 0, dx), (0, 1, dy), (0, 0, 1)], float)


def _smeared(sprite: Image, motion: Array) -> Image:
    """Each pass averages two copies half as far apart as the last, so a few passes make an even streak."""
    sprite = cv2.copyMakeBorder(sprite, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT)
    step = motion * min(1, 2 * _MARGIN / max(float(np.abs(motion).max()), 1)) / 4
    while np.abs(step).max() > 0.5:
        x, y = np.round(step).astype(int)
        sprite = cv2.addWeighted(np.roll(sprite, (y, x), (0, 1)), 0.5, np.roll(sprite, (-y, -x), (0, 1)), 0.5, 0)
        step = step / 2
    return sprite
