"""Portraits that say nothing of a court card's rank or suit, so that the reader must learn the index."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks import printed
from referee.capture.arrays import Image

_PAPER = (250, 250, 250)
_PIP = (0.28, 0.22)  # how far a large pip may reach from a top corner, in shares of the width and height


def cut(deck: str, suit: int, rank: int) -> Image:
    """The picture on a printed court card, without its indices."""
    return printed.picture(deck, suit * 13 + rank)[22:-22, 27:-27]


def abstract(chance: Chance) -> Image:
    robes = np.array([(250, 250, 250), (30, 30, 210), (30, 200, 240), (20, 20, 20), (170, 80, 20)], np.uint8)
    half = robes[(np.abs(chance.clouds(100, 80, 9)) * 4).astype(int) % 5]
    return np.vstack([half, half[::-1, ::-1]])


def figure(chance: Chance) -> Image:
    """Someone or something that stands one way up, on bare paper."""
    art = np.full((150, 100, 3), _PAPER, np.uint8)
    body = cv2.ellipse(np.zeros((150, 100), np.float32), (50, 75), (32, 64), 0, 0, 360, 1.6, -1)
    inked = cv2.blur(body, (31, 31)) + chance.clouds(100, 150, 7, 10) * 0.4 > 0.9
    motley = np.array([chance.choice([(25, 25, 25), _PAPER, chance.colour()]) for _ in range(5)])
    art[inked] = motley[(np.abs(chance.clouds(100, 150, 10, 14)) * 4).astype(int) % 5][inked]
    return art


def view(chance: Chance) -> Image:
    """Patches of colour at every scale, as a photograph has."""
    art = np.full((150, 100, 3), chance.colour(), np.float32)
    for blobs in (3, 5, 9, 20):
        patches = chance.clouds(100, 150, blobs) + chance.clouds(100, 150, 30) * 0.2 > chance.uniform(0, 1.5)
        art[patches] = chance.colour()
    return np.asarray(np.clip(art * (1 + chance.clouds(100, 150, 25)[..., None] * 0.15), 0, 255), np.uint8)


def stranger(chance: Chance) -> Image:
    """Any sitter from any deck, bent and recoloured, with the pips painted out."""
    art = cut(chance.choice(printed.OTHERS * 2 + printed.PORTRAITS_ONLY), chance.randrange(4), chance.randint(10, 12))
    height, width = art.shape[:2]
    for side in (0, width):
        cv2.ellipse(art, (side, height // 12), (int(width * _PIP[0]), int(height * _PIP[1])), 0, 0, 360, _PAPER, -1)
    xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height // 2, dtype=np.float32))
    xs = (xs - width / 2) * chance.uniform(0.7, 1) + width / 2
    xs, ys = (at + chance.clouds(width, height // 2, 3).astype(np.float32) * 5 for at in (xs, ys))
    half = cv2.remap(art, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    hue, saturation, value = cv2.split(cv2.cvtColor(half, cv2.COLOR_BGR2HSV_FULL))
    hue += np.uint8(chance.choice([0, chance.randrange(256)]))
    saturation = cv2.convertScaleAbs(saturation, alpha=chance.uniform(0.5, 1.3))
    half = cv2.cvtColor(cv2.merge([hue, saturation, value]), cv2.COLOR_HSV2BGR_FULL)
    if chance.often(0.3):  # flat modern designs have no black outlines
        half = cv2.medianBlur(half, chance.choice([5, 7]))
    return np.vstack([half, half[::-1, ::-1]])
