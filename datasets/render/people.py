"""One person as the camera sees them: hands in any skin tone, gloves, sleeves, and a head that leans in."""

from pathlib import Path

import cv2
import numpy as np

from datasets.chance import Chance, Colour
from datasets.render import arms, fabrics, hand_photos
from datasets.render.arms import LENGTH, WIDTH
from referee.capture.arrays import Array, Image

HEAD_SIZE = (400, 400)  # at `arms.PX_PER_CM`
CROWN = (200, 110)
_HAIR = ((18, 18, 20), (25, 32, 45), (40, 60, 90), (90, 140, 180), (35, 70, 140), (165, 165, 170))


class Person:
    def __init__(self, seed: int, wearing: float | Colour | None = None, *, rumpled: bool = False) -> None:
        """`wearing` is as in `arms.draw`. A `rumpled` sleeve is loose, and comes down to the wrist."""
        chance = Chance(f"person {seed}")
        self._seed = seed
        self._tone = wearing if isinstance(wearing, int | float) else chance.uniform(0, 4)
        self._skin = arms.skin(self._tone) * (1 + chance.normal(3) * 0.035)
        self._glove = chance.colour() if chance.often(0.12) else None
        self._glove = wearing if isinstance(wearing, tuple) else self._glove
        self._cuff = chance.choice([chance.randint(175, 230), chance.randint(175, 400), None])
        self._cloth, self._slack = fabrics.draw(chance, WIDTH, LENGTH), 1.0
        if rumpled:
            self._cloth, self._cuff, self._slack = fabrics.rumpled(self._cloth, chance), chance.randint(150, 215), 1.8

    def drawn_arm(self, curl: float) -> Image:
        """In the frame of `arms.draw`."""
        return self._dressed(arms.draw(self._seed, curl, self._tone, bare=True))

    def photographed_arm(self, photo: Path, curl: float = 0) -> Image:
        """`photo` is one of `hand_photos.listed`."""
        chance = Chance(f"forearm {self._seed}")
        arm = hand_photos.cut_out(photo, chance.uniform(1.15, 1.6), curl)
        colour = arm[..., :3].astype(np.float32)
        usual = np.array(cv2.mean(arm[..., :3], (arm[..., 3] > 200).astype(np.uint8))[:3], np.float32)
        # Dark skin shines where light skin is merely brighter, so highlights keep some of their own strength.
        shine = np.maximum(colour.mean(axis=2, keepdims=True) - usual.mean() * 1.1, 0) * (4 - self._tone) * 0.15
        if not (self._tone > 3 and chance.often(0.5)):
            colour = colour / usual * self._skin + shine
        forearm = np.clip((np.arange(LENGTH, dtype=np.float32) - 170) / 80, 0, 1)[:, None]
        mottle = chance.clouds(WIDTH, LENGTH, 7, 10) * 0.07 + chance.clouds(WIDTH, LENGTH, 60, 150) * 0.03
        arm[..., :3] = np.clip(colour * (1 + mottle * forearm)[..., None], 0, 255)
        return self._dressed(arm)

    def _dressed(self, arm: Image) -> Image:
        chance = Chance(f"clothes {self._seed}")
        colour, mask = arm[..., :3].astype(np.float32), arm[..., 3].copy()
        if self._glove:
            end = chance.randint(175, 230)
            light = cv2.GaussianBlur(colour[:end].mean(axis=2), (0, 0), 1)
            light = light / np.median(light[mask[:end] > 200]) + chance.clouds(WIDTH, end, 14, 30) * 0.06
            colour[:end] = light[..., None] * self._glove
        elif chance.often(0.2):
            colour[185 : 185 + chance.randint(5, 20)] = chance.colour()  # a watch strap
        if self._cuff:
            middle = np.flatnonzero(mask[self._cuff] > 127).mean()
            rows = np.arange(LENGTH)
            half = np.interp(rows, (self._cuff, LENGTH), (chance.uniform(30, 42), chance.uniform(44, 62)))[:, None]
            half = half + chance.clouds(2, LENGTH, 2, 22)[:, :1] * chance.uniform(0.5, 3.5) * self._slack
            aside = (np.arange(WIDTH) - middle) / half
            worn = (np.abs(aside) < 1) & (rows[:, None] > self._cuff + 6 * aside**2)
            light = 1 - aside**2 * chance.uniform(0.15, 0.55) + aside * chance.uniform(-0.25, 0.25)
            colour[worn], mask[worn] = (self._cloth * light[..., None])[worn], 255
        mask[-2:] = 0
        return _with_alpha(colour, mask)

    def head(self) -> Image:
        """From above, with the shoulders. The face points up the picture."""
        chance = Chance(f"head {self._seed}")
        (width, height), (x, y) = HEAD_SIZE, CROWN
        down, across = np.mgrid[:height, :width].astype(np.float32)
        body = ((across - x) / 185) ** 2 + ((down - 350) / 190) ** 2
        cloth = cv2.copyMakeBorder(self._cloth[:height], 0, 0, 0, width - WIDTH, cv2.BORDER_REFLECT)
        colour = cloth * (1 - 0.4 * np.minimum(body, 1))[..., None]
        face = ((across - x) / 52) ** 2 + ((down - y + 22) / 76) ** 2
        colour[face < 1] = self._skin * (1 - 0.4 * face[face < 1])[:, None]
        skull = ((across - x) / chance.uniform(62, 80)) ** 2 + ((down - y - 8) / chance.uniform(82, 98)) ** 2
        whorl = (x + chance.uniform(-25, 25), y + chance.uniform(0, 50))
        polar = chance.clouds(200, 400, 7, 300) + chance.clouds(200, 400, 5, 40) * 0.7
        strands = cv2.warpPolar(polar, HEAD_SIZE, whorl, 220, cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS)
        strands = chance.clouds(width, height, 80) if chance.often(0.25) else np.nan_to_num(strands).clip(-3, 3)
        hair = np.array(chance.choice([*_HAIR, *_HAIR[:3], self._skin, chance.colour()]), np.float32)
        lit = 1.15 - 0.5 * skull + strands * chance.uniform(0.05, 0.22)
        hairy = skull + strands * 0.03 < 1
        colour[hairy] = (hair * lit[..., None] + np.maximum(lit - 1, 0)[..., None] * 50)[hairy]
        mask = ((body < 1) | (face < 1) | hairy).astype(np.uint8) * 255
        mask[-2:] = 0
        return _with_alpha(colour, mask)


def side_lit(arm: Image, chance: Chance) -> Image:
    """Under one lamp an arm is round: bright down one side and nearly black down the other, with every crease."""
    form = cv2.GaussianBlur(arm[::2, ::2, 3].astype(np.float32) / 255, (0, 0), chance.uniform(3, 8))
    down, across = np.gradient(form + chance.clouds(WIDTH // 2, LENGTH // 2, 8, 22) * chance.uniform(0, 0.07))
    slope = across * chance.uniform(-1, 1) + down * chance.uniform(-0.6, 0.6)
    light = cv2.resize(np.exp(slope * 16).clip(0.2, 1.5) * chance.uniform(0.6, 1.15), (WIDTH, LENGTH))
    colour = arm[..., :3].astype(np.float32)
    colour += (colour - cv2.blur(colour, (7, 7))) * chance.uniform(0, 1.2)
    colour += (colour - colour.mean(axis=2, keepdims=True)) * chance.uniform(-0.3, 0.5)
    return cv2.merge([*cv2.split(np.clip(colour * light[..., None], 0, 255).astype(np.uint8)), arm[..., 3]])


def in_coloured_light(arm: Image, chance: Chance) -> Image:
    """The cloth throws its colour up on the skin, and cameras overdo or bleach it."""
    vivid = chance.uniform(0.5, 1.9)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3) * (1 + chance.normal(3, 1) * 0.09) * chance.uniform(0.7, 1.3)
    return cv2.merge([*cv2.split(cv2.transform(arm[..., :3], mix)), arm[..., 3]])


def _with_alpha(colour: Array, mask: Image) -> Image:
    return cv2.merge([*cv2.split(np.clip(colour, 0, 255).astype(np.uint8)), cv2.blur(mask, (2, 2))])
