"""Hands pictures to the graphics card."""

from typing import Any

import cv2
from kivy.graphics.texture import Texture

from referee.capture.arrays import Image
from referee.present.views.shapes import Area


def uploaded(image: Image, across: float, texture: Any = None) -> Any:
    """To be shown `across` pixels wide. It goes into `texture` if that is of the right size."""
    if (shrink := int(image.shape[1] / max(across, 1))) > 1:  # the card would skip pixels, and cards would sparkle
        size = (max(image.shape[1] // shrink, 1), max(image.shape[0] // shrink, 1))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    if texture is None or texture.size != image.shape[1::-1]:
        texture = Texture.create(size=image.shape[1::-1], colorfmt="rgba")  # Android has no BGR
        texture.flip_vertical()
    texture.blit_buffer(cv2.cvtColor(image, cv2.COLOR_BGR2RGBA).ravel(), colorfmt="rgba")
    return texture


def cropped(image: Image, crop: Area | None) -> Image:
    if crop is None:
        return image
    left, top = (min(max(round(n), 0), most - 1) for n, most in zip(crop, image.shape[1::-1], strict=False))
    return image[top : top + max(round(crop[3]), 1), left : left + max(round(crop[2]), 1)]


def fitted(size: tuple[float, float], width: float, height: float) -> Area:
    """Where something of that shape lies, whole and centred, in a box."""
    scale = max(min(width / size[0], height / size[1]), 1e-3)
    return (width - size[0] * scale) / 2, (height - size[1] * scale) / 2, size[0] * scale, size[1] * scale
