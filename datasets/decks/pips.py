"""Suit symbols in many shapes, and where they stand on each number card."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks import printed
from datasets.decks.lettering import trimmed
from referee.capture.arrays import Image

_SIDES = [(x, y) for x in (-1, 1) for y in (-1.0, 1.0)]
_SIX = [*_SIDES, (-1, 0.0), (1, 0.0)]
_EIGHT = [*_SIDES, *((x, y / 3) for x in (-1, 1) for y in (-1, 1))]


def layout(number: int, chance: Chance) -> list[tuple[float, float]]:
    """Pip centres from -1 to 1 each way."""
    places = {
        2: [(0, -1.0), (0, 1.0)],
        3: [(0, -1.0), (0, 0.0), (0, 1.0)],
        4: _SIDES,
        5: [*_SIDES, (0, 0.0)],
        6: _SIX,
        7: [*_SIX, (0, -0.5 if chance.often(0.9) else 0.0)],
        8: [*_SIX, (0, -0.5), (0, 0.5)] if chance.often(0.8) else _EIGHT,
        9: [*_EIGHT, (0, 0.0 if chance.often(0.85) else -0.66)],
        10: [*_EIGHT, (0, -0.66), (0, 0.66)],
    }
    return list(places[number])


def novel_layout(number: int, chance: Chance) -> list[tuple[float, float]]:
    """Rows of one to three pips, as a designer might set them. A reader cannot learn these by heart."""
    while True:
        half = [chance.choice([1, 1, 2, 2, 3]) for _ in range(chance.randint(1, 3))]
        rows = [*half, *[chance.randint(1, 3)] * chance.randrange(2), *half[::-1]]
        if sum(rows) == number:
            break
    levels = np.linspace(-1, 1, len(rows)).tolist()
    return [(x, y) for y, count in zip(levels, rows, strict=True) for x in ((0,), (-1, 1), (-1, 0, 1))[count - 1]]


def star() -> Image:
    points = np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) * np.tile([30, 12], 5) + 32 + 32j
    outline = np.stack([points.real, points.imag], 1).astype(np.int32)
    return trimmed(cv2.fillPoly(np.zeros((64, 64), np.uint8), [outline], 255, cv2.LINE_AA))


def shape(suit: int, chance: Chance) -> Image:
    """A suit's symbol as a mask: drawn here, or lifted from the middle of a printed three."""
    if printed.available() and chance.often(0.4):
        three = printed.picture(chance.choice(printed.ENGLISH + printed.OTHERS), suit * 13 + 2)
        middle = 255 - three[82:142, 50:110].min(axis=2)
        return trimmed(np.clip((middle - 40.0) * 255 / (middle.max() - 50.0), 0, 255).astype(np.uint8))
    mask = np.zeros((120, 120), np.uint8)
    turn = np.linspace(0, 2 * np.pi, 80)

    def fill(x: Image, y: Image) -> None:
        cv2.fillPoly(mask, [(np.stack([x, y], 1) * 45 + 60).astype(np.int32)], 255, cv2.LINE_AA)

    if suit == 1:
        pinch = chance.uniform(1.9, 2.6)
        fill(*(np.sign(wave) * np.abs(wave) ** pinch for wave in (np.cos(turn), np.sin(turn))))
    elif suit == 0:
        radius = chance.uniform(0.4, 0.5)
        for x, y, r in ((0, -0.55, radius), (-0.54, 0.22, radius), (0.54, 0.22, radius), (0, 0, 0.25)):
            fill(x + r * np.cos(turn), y + r * np.sin(turn))
    else:
        across = np.sign(np.sin(turn)) * np.abs(np.sin(turn)) ** chance.uniform(1.3, 2.8)
        up = (13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)) / 15
        up = np.clip(up, -chance.uniform(0.9, 1.2), 1)  # ink blunts the point
        fill(across, -up if suit == 2 else up * chance.uniform(0.8, 1))
    if suit in (0, 3):
        foot = chance.uniform(0.18, 0.4)
        fill(np.array([0, 0.09, foot, -foot, -0.09]), np.array([0, 0.8, 1.1, 1.1, 0.8]))
    return trimmed(mask)
