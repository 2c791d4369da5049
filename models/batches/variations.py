"""Changes that make a picture new each time that it is learnt from."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.render import camera
from referee.capture.arrays import Image, Quad

MIRROR = [1, 0, 3, 2]  # an outline's corners, as a mirror has them


def recoloured(picture: Image, chance: Chance) -> Image:
    vivid = chance.uniform(0.6, 1.25)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3) * (1 + chance.normal(3, 1) * 0.04) * chance.uniform(0.85, 1.15)
    curve = (255 * np.linspace(0, 1, 256) ** chance.scale(0.7, 1.4)).astype(np.uint8)
    return cv2.LUT(cv2.transform(picture, mix), curve)


def on_felt(picture: Image, table: Image, chance: Chance) -> Image:
    """Felt is of one deep colour, lit in a pool, and the camera then overexposes all else. `table` is a mask."""
    height, across = picture.shape[:2]
    hue = np.array([[[chance.randrange(180), chance.randint(130, 255), chance.randint(50, 190)]]], np.uint8)
    grey = cv2.blur(picture, (9, 9)).mean(axis=2)
    light = (grey / (grey.mean() + 1)).clip(0.2, 2) ** chance.uniform(0, 0.6)  # shadows stay
    light *= np.exp(chance.clouds(across, height, 3) * chance.uniform(0, 0.35))
    felt = cv2.cvtColor(hue, cv2.COLOR_HSV2BGR) * light[..., None]
    share = table[..., None] / np.float32(255)
    return np.asarray(np.clip(felt * share + picture * (1 - share) * chance.uniform(0.9, 1.4), 0, 255), np.uint8)


def shaded(crop: Image, chance: Chance) -> Image:
    """Now and then a lamp's hard shadow crosses the card. Its edge is not the edge of another card."""
    height, across = crop.shape[:2]
    if chance.often(0.07):  # a lamp mirrored in the varnish turns ink grey
        sheen = np.clip(chance.clouds(across, height, 2) * 0.4 + 0.3, 0, 0.8)[..., None]
        return np.asarray(crop + (crop.max(axis=(0, 1)) - crop) * sheen).astype(np.uint8)
    if not chance.often(0.12):
        return crop
    shadow = (chance.clouds(across, height, chance.randint(2, 3)) > 0.2).astype(np.float32)
    light = 1 - cv2.GaussianBlur(shadow, (0, 0), chance.scale(0.7, 5)) * chance.uniform(0.2, 0.62)
    return (crop * light[..., None]).astype(np.uint8)


def smeared(crop: Image, chance: Chance) -> Image:
    """Now and then a card is still sliding, or the camera shakes."""
    return camera.streak(crop, chance.gauss(0, 5), chance.gauss(0, 5)) if chance.often(0.05) else crop


def jittered(quad: Quad, chance: Chance, amount: float) -> Quad:
    turn, zoom = chance.gauss(0, 0.13 * amount), chance.gauss(0, 0.05 * amount)
    bend = np.array([[zoom, -turn], [turn, zoom]]) + chance.normal(2, 2) * 0.05 * amount
    slip = (chance.normal(1, 2) * 0.055 + chance.normal(4, 2) * 0.012) * amount * np.linalg.norm(quad[1] - quad[0])
    return np.asarray(quad + (quad - quad.mean(axis=0)) @ bend.T + slip, np.float32)
