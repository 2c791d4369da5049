"""Table tops: wood, felt, plain, stone and patterned cloth."""

import cv2
import numpy as np

from datasets.chance import Chance
from referee.capture.arrays import Array, Image

SIZE = 640
UNUSUAL = ("gingham", "felt", "worn", "parquet", "rug")


def draw(chance: Chance, size: int = SIZE, kind: str | None = None) -> Image:
    """`kind` may ask for "white", "plain", "cloth" or one of `UNUSUAL`."""
    usual = chance.choice([_wood, _wood, _wood, _wood, _plain, _plain, _cloth, _cloth, _print, _stone])
    unusual = dict(zip(UNUSUAL, (_gingham, _felt, _worn, _parquet, _rug), strict=True))
    surface = {"white": _white, "cloth": _cloth, "plain": _plain, **unusual}.get(kind or "", usual)(chance, size)
    grain = chance.normal(size, size) * chance.uniform(0, 5)
    return np.clip(surface + grain[..., None], 0, 255).astype(np.uint8)  # type: ignore[no-any-return]


def _wood(chance: Chance, size: int) -> Array:
    red = chance.uniform(55, 235)
    green = red * chance.uniform(0.55, 0.95)
    colour = np.array([green * chance.uniform(0.3, 0.95), green, red], np.float32)
    rings = np.sin(chance.clouds(size, size, 3, chance.randint(4, 14)) * chance.uniform(3, 16))
    shade = 1 + rings * chance.uniform(0, 0.1) + chance.clouds(size, size, 10, 260) * chance.uniform(0.01, 0.1)
    if chance.often(0.4):
        plank = chance.randint(50, 170)
        for top in range(0, size, plank):
            shade[top : top + plank] *= chance.uniform(0.88, 1.1)
            shade[top : top + chance.randint(1, 3)] *= chance.uniform(0.3, 0.8)
    for _ in range(chance.choice([0, 0, 14])):
        knot = (chance.randrange(size), chance.randrange(size))
        cv2.ellipse(shade, knot, (chance.randint(3, 13), chance.randint(2, 7)), 0, 0, 360, chance.uniform(0.4, 0.8), -1)
    return np.asarray(shade[..., None] * colour)


def _plain(chance: Chance, size: int) -> Array:
    pale = chance.colour(195, 250)
    colour = chance.choice([(40, 80, 25), (30, 28, 28), pale, pale, chance.colour(), chance.colour()])
    shade = 1 + chance.clouds(size, size, chance.randint(3, 50)) * chance.uniform(0, 0.03)
    return np.asarray(shade[..., None] * np.array(colour, np.float32))


def _white(_: Chance, size: int) -> Array:
    return np.full((size, size, 3), 243, np.float32)


def _stone(chance: Chance, size: int) -> Array:
    surface = np.full((size, size, 3), chance.colour(50, 230), np.float32)
    for blobs in (5, 20, 70, 200):
        surface += chance.clouds(size, size, blobs)[..., None] * np.array(chance.colour(0, 22), np.float32)
    return surface


def _print(chance: Chance, size: int) -> Array:
    """Oilcloth and quilts: a lattice of lines, or leaves and flowers."""
    ground = np.full((size, size, 3), chance.colour(), np.uint8)
    if chance.often(0.5):
        y, x = np.mgrid[:size, :size].astype(np.float32)
        ways, pitch = chance.choice([2, 3, 4, 6]), chance.scale(25, 130)
        ink, thick = chance.choice([(240, 240, 240), chance.colour()]), chance.uniform(1.5, 6)
        for angle in np.arange(ways) * np.pi / ways:
            ground[(x * float(np.cos(angle)) + y * float(np.sin(angle))) % pitch < thick] = ink
    else:
        for _ in range(chance.randint(1, 3)):
            shapes = chance.clouds(size, size, chance.randint(5, 20)) + chance.clouds(size, size, 60, 25) * 0.3
            ground[shapes > chance.uniform(0.3, 1.2)] = chance.colour()
    return np.asarray(cv2.blur(ground, (2, 2)) * (1 + chance.clouds(size, size, 7)[..., None] * 0.06))


def _gingham(chance: Chance, size: int) -> Array:
    pitch, ink = int(chance.scale(14, 90)), chance.choice([(40, 35, 190), (150, 80, 30), chance.colour(0, 180)])
    bands = (np.arange(size) % pitch < pitch / 2).astype(np.float32)
    dye = (bands[:, None] + bands)[..., None] / 2
    return np.asarray((235 * (1 - dye) + dye * ink) * (1 + chance.clouds(size, size, 7)[..., None] * 0.04))


def _felt(chance: Chance, size: int) -> Array:
    """With the arcs and lettering of a casino's table."""
    ground = chance.choice([(50, 90, 30), (70, 130, 30), (130, 70, 25), (40, 30, 120), chance.colour(0, 140)])
    felt, ink = np.full((size, size, 3), ground, np.uint8), chance.choice([(235, 235, 235), (60, 190, 220)])
    for _ in range(chance.randint(0, 5)):
        at = (chance.randrange(size), chance.randrange(size))
        cv2.circle(felt, at, int(chance.scale(25, 400)), ink, chance.randint(1, 3), cv2.LINE_AA)
        word = "".join(chance.choices("ABCDEIJKLNOPRSTUY 2310", k=chance.randint(4, 14)))
        cv2.putText(felt, word, at[::-1], cv2.FONT_HERSHEY_TRIPLEX, chance.scale(0.5, 2), ink, 2, cv2.LINE_AA)
    return np.asarray(felt * (1 + chance.clouds(size, size, 5)[..., None] * 0.08))


def _worn(chance: Chance, size: int) -> Array:
    """Metal, leather or varnish: stains, scratches and the lamp's reflection, which all pass for skin."""
    colour = np.array(chance.choice([chance.colour(40, 170), (95, 100, 100), (110, 145, 195), (55, 80, 125)]))
    shade = 1 + sum(chance.clouds(size, size, blobs) * chance.uniform(0, 0.45) / blobs**0.5 for blobs in (4, 12, 60))
    surface = (np.asarray(shade)[..., None] * colour).astype(np.float32)
    for _ in range(chance.randint(0, 60)):
        x, y = chance.randrange(size), chance.randrange(size)
        end = (x + chance.randint(-40, 40), y + chance.randint(-40, 40))
        cv2.line(surface, (x, y), end, (colour * chance.uniform(0.6, 1.5)).tolist())
    return np.asarray(surface + np.maximum(chance.clouds(size, size, 4), 0)[..., None] ** 2 * chance.uniform(0, 35))


def _parquet(chance: Chance, size: int) -> Array:
    """Or a butcher's block, whose pieces can be the size of a card."""
    across, down = chance.randint(4, 14), chance.randint(8, 40)
    blocks = cv2.resize(chance.normal(down, across), (size, size), interpolation=cv2.INTER_NEAREST)
    return np.asarray(_wood(chance, size) * (1 + blocks[..., None] * chance.uniform(0.04, 0.16)))


def _rug(chance: Chance, size: int) -> Array:
    """An ornament mirrored both ways, like that on the back of a card."""
    pitch, inks = chance.randint(25, 120), np.array([chance.colour() for _ in range(chance.randint(2, 4))], np.float32)
    tile = inks[(np.abs(chance.clouds(pitch, pitch, chance.randint(4, 12))) * 3).astype(int) % len(inks)]
    woven = cv2.copyMakeBorder(tile, 0, size - pitch, 0, size - pitch, cv2.BORDER_REFLECT)
    return np.asarray(woven * (1 + chance.clouds(size, size, 200)[..., None] * 0.08))


def _cloth(chance: Chance, size: int) -> Array:
    return cloth(chance, size, int(chance.scale(8, 130)))


def cloth(chance: Chance, size: int, pitch: int) -> Array:
    """Stripes, checks or a small motif, repeated every `pitch` pixels from the top left corner."""
    tile = np.full((pitch, pitch, 3), chance.colour(), np.uint8)
    inks = [chance.colour(), chance.colour(), (240, 240, 240), (30, 30, 190), (25, 25, 25)]
    style = chance.randrange(4)
    if style < 2:
        ink, band = np.array(chance.choice(inks)), max(1, int(pitch * chance.uniform(0.1, 0.5)))
        for stripe in (tile[:band], tile[:, :band])[: style + 1]:
            stripe[:] = stripe * 0.4 + ink * 0.6
    else:
        for _ in range(chance.randint(1, 8)):
            start, end = ((chance.randrange(pitch), chance.randrange(pitch)) for _ in range(2))
            if chance.often(0.5):
                cv2.line(tile, start, end, chance.choice(inks), chance.randint(1, 4), cv2.LINE_AA)
            else:
                cv2.circle(tile, start, chance.randint(2, pitch // 4 + 2), chance.choice(inks), -1, cv2.LINE_AA)
    repeat = cv2.BORDER_WRAP if style < 2 else cv2.BORDER_REFLECT
    woven = cv2.copyMakeBorder(tile, 0, size - pitch, 0, size - pitch, repeat)
    return np.asarray(woven * (1 + chance.clouds(size, size, 7)[..., None] * 0.04))
