"""Made-up card backs."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks import pips
from datasets.decks.faces import stamp
from datasets.decks.printed import HEIGHT, WIDTH
from referee.capture.arrays import Image


def plain(chance: Chance) -> Image:
    """One colour, from edge to edge or inside a white border."""
    hue = np.array([[[chance.randrange(180), chance.randint(90, 255), chance.randint(70, 235)]]], np.uint8)
    card = np.tile(cv2.cvtColor(hue, cv2.COLOR_HSV2BGR), (HEIGHT, WIDTH, 1))
    if chance.often(0.25):
        border = chance.randint(6, 14)
        card[:border] = card[-border:] = card[:, :border] = card[:, -border:] = 248
    return card


def draw(chance: Chance) -> Image:
    usual = [(150, 70, 25), (200, 110, 40), (40, 30, 185), (22, 22, 22), (130, 60, 225)]
    ground = chance.choice(usual) if chance.often(0.6) else chance.colour(0, 230)
    line = (240, 240, 240) if chance.often(0.75) else chance.colour()
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
    pitch, style = chance.scale(0.25, 1.5) if chance.often(0.8) else chance.scale(0.07, 0.25), chance.randrange(5)
    if style == 0:
        weave = np.maximum(np.sin((x + y * 0.8) * pitch), np.sin((x - y * 0.8) * pitch)) > chance.uniform(0.5, 0.97)
    elif style == 1:
        weave = np.sin(x * pitch) * np.sin(y * pitch) > chance.uniform(0, 0.7)
    elif style == 2:
        weave = np.zeros((HEIGHT, WIDTH), bool)
    else:
        quarter = np.abs(chance.clouds(WIDTH // 2, HEIGHT // 2, chance.randint(4, 26))) < chance.uniform(0.08, 0.45)
        weave = np.pad(quarter, ((0, HEIGHT // 2), (0, WIDTH // 2)), mode="symmetric")
    card: Image = np.where(weave[..., None], line, ground).astype(np.uint8)
    if style == 2 and chance.often(0.7):
        step, symbol = chance.randint(18, 36), pips.shape(chance.randrange(4), chance)
        for across in range(step // 2, WIDTH, step):
            for down in range(step // 2, HEIGHT, step):
                stamp(card, symbol, (across, down), (step * 0.55, step * 0.55), line)
    for down in chance.choice([[], [], [HEIGHT // 2], [HEIGHT // 3, 2 * HEIGHT // 3]]):
        radius = chance.randint(16, 36)
        cv2.circle(card, (WIDTH // 2, down), radius, ground, -1, cv2.LINE_AA)
        cv2.circle(card, (WIDTH // 2, down), radius, line, 2, cv2.LINE_AA)
        stamp(card, pips.shape(chance.randrange(4), chance), (WIDTH / 2, down), (radius, radius), chance.colour())
    border = chance.randint(6, 14)
    margin = (248, 248, 248) if chance.often(0.75) else ground
    if chance.often(0.88):  # on casino decks the pattern runs to the edge
        card[:border] = card[-border:] = card[:, :border] = card[:, -border:] = margin
    return card
