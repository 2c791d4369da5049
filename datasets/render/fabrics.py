"""Cloth for sleeves, shoulders and hats."""

import cv2
import numpy as np

from datasets.chance import Chance
from referee.capture.arrays import Array


def draw(chance: Chance, width: int, height: int) -> Array:
    """Plain, plaid, striped, knitted or printed, with folds, at about 8 pixels to the centimetre."""
    ground = chance.choice([chance.colour(10, 250), chance.colour(10, 250), chance.colour(8, 70), (120, 85, 60)])
    cloth = np.full((height, width, 3), ground, np.float32)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    y, x = (axis + chance.clouds(width, height, 4, 9) * chance.uniform(1, 6) for axis in (y, x))
    style = chance.choice(["plain", "plain", "plain", "plaid", "plaid", "striped", "knitted", "printed"])
    if style in ("plaid", "striped"):
        pitch, turn = chance.scale(9, 60), chance.choice([0, np.pi / 2, chance.uniform(0, np.pi)])
        for _ in range(chance.randint(1, 3)):
            ink = np.array(chance.choice([chance.colour(), (235, 235, 235), (20, 20, 20)]), np.float32)
            band, offset = chance.uniform(0.08, 0.5) * pitch, chance.uniform(0, pitch)
            for angle in (turn, turn + np.pi / 2)[: 1 + (style == "plaid")]:
                dyed = (x * float(np.cos(angle)) + y * float(np.sin(angle)) + offset) % pitch < band
                cloth[dyed] += (ink - cloth[dyed]) * (0.5 if style == "plaid" else 0.9)
    elif style == "knitted":
        cloth *= (1 + np.sin(x * chance.uniform(0.6, 1.6)) * 0.12 + chance.normal(height, width) * 0.08)[..., None]
    elif style == "printed":
        for _ in range(chance.randint(1, 3)):
            cloth[chance.clouds(width, height, width // 12, height // 12) > chance.uniform(0.4, 1.3)] = chance.colour()
    creases = np.abs(chance.clouds(width, height, chance.randint(3, 7), chance.randint(8, 26)))
    folds = 1 + (np.minimum(creases, 1) - 0.7) * chance.uniform(0.08, 0.55)
    return np.asarray(cv2.blur(cloth, (2, 2)) * folds[..., None])


def rumpled(cloth: Array, chance: Chance) -> Array:
    """A shirt bunches in slanting ridges, each lit on one side. Most are of a dull colour."""
    height, width = cloth.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    slant = y + x * (chance.clouds(width, height, 2, 7) * chance.uniform(0.2, 0.9) + chance.uniform(-1, 1))
    ridges = cv2.remap(chance.clouds(width, height, 4, chance.randint(14, 50)), x, slant % height, cv2.INTER_LINEAR)
    slope = np.gradient(cv2.blur(np.abs(ridges), (3, 3)), axis=0)
    light = np.exp(np.tanh(slope / slope.std() / 1.5) * chance.uniform(0.2, 0.8))
    grey = cloth.mean(axis=2, keepdims=True)
    return np.asarray((grey + (cloth - grey) * chance.choice([0.1, 0.4, 1])) * light[..., None])
