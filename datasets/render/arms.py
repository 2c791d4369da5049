"""A hand and forearm seen from above, in any skin tone, bare, sleeved or gloved."""

import cv2
import numpy as np

from datasets.chance import Chance, Colour
from referee.capture.arrays import Array, Image

PX_PER_CM = 8
WIDTH, LENGTH = 168, 560
KNUCKLES = (WIDTH // 2, 88)  # the point that `Stage.arm` places; the fingers point up from it
_SKINS = np.array([(28, 36, 56), (48, 66, 104), (85, 120, 170), (130, 155, 208), (185, 200, 240)], np.float32)


def skin(tone: float) -> Array:
    return np.array([np.interp(tone, range(5), _SKINS[:, c]) for c in range(3)])


def draw(seed: int, curl: float, wearing: float | Colour | None = None, *, bare: bool = False) -> Image:
    """One person's arm, with alpha. `curl` runs from 0, a flat hand, to 1, fingers closed on a card.

    `wearing` is a skin tone, from 0 for the darkest to 4, or the colour of a glove. Otherwise they are by chance.
    A `bare` arm has no sleeve or glove.
    """
    chance = Chance(f"arm {seed}")
    parts = _parts(chance, curl)
    height: Array = np.zeros((LENGTH, WIDTH), np.float32)
    for part in parts:
        height = np.maximum(height, np.sqrt(cv2.distanceTransform(part, cv2.DIST_L2, 3)))
    mask = np.maximum.reduce(parts)
    tone = chance.uniform(0, 4)
    tone = wearing if isinstance(wearing, int | float) else tone
    own = skin(tone) * [chance.uniform(0.94, 1.06) for _ in range(3)]
    colour = np.full((LENGTH, WIDTH, 3), chance.colour() if not bare and chance.often(0.08) else own, np.float32)
    colour[:] = wearing if isinstance(wearing, tuple) else colour
    colour[..., 1] *= 1 + chance.clouds(WIDTH, LENGTH, 6, 18) * 0.025
    hair = chance.clouds(WIDTH, LENGTH, 50, 110) * chance.uniform(0.01, 0.07)
    blotches = chance.clouds(WIDTH, LENGTH, 12, 16) * chance.uniform(0.02, 0.1)
    colour *= (1 + hair + blotches - np.linspace(0, chance.uniform(0, 0.8), LENGTH, dtype=np.float32)[:, None])[
        ..., None
    ]
    if chance.often(0.6):  # tendons, knuckles and a lamp from one side: hands are far from one flat colour
        tendons = chance.clouds(WIDTH, LENGTH, 24, 12) * chance.uniform(0.03, 0.16)
        lit = chance.clouds(WIDTH, LENGTH, 5, 9) * chance.uniform(0.08, 0.28)
        colour = colour * np.clip(1 + tendons + lit, 0.3, 1.5)[..., None] + np.maximum(lit, 0)[..., None] * 50
    if chance.often(0.15):
        colour[190 : 190 + chance.randint(6, 20)] = chance.colour()  # a watch strap
    if not bare and chance.often(0.75):
        _sleeve(chance, colour, mask, height)
    height = cv2.GaussianBlur(height, (0, 0), 1.4)
    down, across = np.gradient(height)
    rim = chance.uniform(0.25, 0.7)
    shade = (
        1
        - rim
        + rim * np.minimum(height / 3.2, 1)
        + across * chance.uniform(-0.9, 0.9)
        + down * chance.uniform(-0.5, 0.5)
    )
    picture = np.clip(colour * shade[..., None], 0, 255).astype(np.uint8)
    return cv2.merge([*cv2.split(picture), cv2.blur(mask, (2, 2))])


def _parts(chance: Chance, curl: float) -> list[Image]:
    x, y = KNUCKLES
    half = chance.uniform(27, 35)
    wrist, elbow = half * chance.uniform(0.66, 0.8), half * chance.uniform(1, 1.3)
    body = np.zeros((LENGTH, WIDTH), np.uint8)
    side = [
        (half * 0.8, y - 8),
        (half, y + 6),
        (half * 1.05, y + 50),
        (wrist, y + 92),
        (elbow, 380),
        (elbow, LENGTH - 3),
    ]
    outline = [(x + dx, at) for dx, at in side] + [(x - dx, at) for dx, at in reversed(side)]
    cv2.fillPoly(body, [np.array(outline, np.int32)], 255)
    parts: list[Image] = [body]
    fan = chance.uniform(-0.02, 0.2) * (1 - curl)
    bones = []
    for finger, length in enumerate((66, 74, 68, 52)):
        root = np.array([x + (finger - 1.5) * half * 0.5, y + 4])
        reach = length * (1 - curl * chance.uniform(0.3, 0.55 + 0.12 * finger))
        bones.append((root, root + reach * np.array([(finger - 1.5) * fan, -1]), half * 0.48))
    root = np.array([x - half * 0.6, y + 66])
    joint = root + np.array([-chance.uniform(16, 28), -34])
    bones += [(root, joint, half * 0.8), (joint, joint + np.array([chance.uniform(-16, 8), -32]), half * 0.52)]
    for start, end, thickness in bones:
        part = np.zeros_like(body)
        cv2.line(part, start.astype(int).tolist(), end.astype(int).tolist(), 255, int(thickness))
        parts.append(part)
    return [part[:, ::-1].copy() for part in parts] if chance.often(0.4) else parts


def _sleeve(chance: Chance, colour: Array, mask: Image, height: Array) -> None:
    cuff, half = chance.randint(170, 380), chance.randint(30, 44)
    x, flare = KNUCKLES[0], half + chance.randint(4, 20)
    sleeve = np.zeros_like(mask)
    outline = [(x - half, cuff), (x + half, cuff), (x + flare, LENGTH - 3), (x - flare, LENGTH - 3)]
    cv2.fillPoly(sleeve, [np.array(outline, np.int32)], 255)
    cloth = np.full_like(colour, chance.colour(10, 250))
    if chance.often(0.25):
        cloth[np.sin(np.arange(LENGTH) * chance.scale(0.1, 0.7)) > 0.2] = chance.colour()
    cloth *= 1 + chance.clouds(WIDTH, LENGTH, 6, chance.randint(10, 40))[..., None] * chance.uniform(0.02, 0.15)
    worn = sleeve > 0
    colour[worn] = cloth[worn]
    height[worn] = np.sqrt(cv2.distanceTransform(sleeve, cv2.DIST_L2, 3))[worn] + chance.uniform(0, 3)
    mask[worn] = 255
