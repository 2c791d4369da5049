"""What lies about on a card table and is no card: chips, remotes, phones, drinks, coasters and paper."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.chance import Chance, Colour
from datasets.render import fabrics, tables
from referee.capture.arrays import Image

_PX = 12  # to the centimetre
_WHITE = (238, 238, 238)


@dataclass(frozen=True)
class Thing:
    sprite: Image  # with alpha
    thickness: float  # centimetres

    @property
    def size(self) -> tuple[float, float]:
        """In centimetres."""
        return self.sprite.shape[1] / _PX, self.sprite.shape[0] / _PX


def draw(chance: Chance, everyday: bool = False) -> Thing:
    """An `everyday` thing is a drink or a phone."""
    makers: list[Callable[[Chance], Thing]] = [_phone, _drink]
    if not everyday:
        makers += [_chips, _chips, _remote, _remote, _paper, _mat, _tool]
    thing = chance.choice(makers)(chance)
    height, width = thing.sprite.shape[:2]
    light = 1 + chance.clouds(width, height, 3)[..., None] * chance.uniform(0.02, 0.15)
    thing.sprite[..., :3] = np.clip(thing.sprite[..., :3] * light, 0, 255)
    return thing


def _blank(width_cm: float, height_cm: float) -> Image:
    return np.zeros((int(height_cm * _PX), int(width_cm * _PX), 4), np.uint8)


def _slab(width_cm: float, height_cm: float, radius: int, colour: Colour) -> Image:
    sprite = _blank(width_cm, height_cm)
    core = np.zeros(sprite.shape[:2], np.uint8)
    core[radius + 1 : -radius - 1, radius + 1 : -radius - 1] = 255
    sprite[..., :3] = colour
    sprite[..., 3] = cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))
    return sprite


def _disc(sprite: Image, x: float, y: float, radius: float, colour: Colour, line: int = -1) -> None:
    cv2.circle(sprite, (round(x), round(y)), round(radius), (*colour, 255), line, cv2.LINE_AA)


def _chips(chance: Chance) -> Thing:
    """Or coins, or counters. Their spots pass for pips."""
    sprite = _blank(chance.uniform(5, 10), chance.uniform(7, 14))
    radius, spots = chance.uniform(1.2, 2.1) * _PX, chance.choice([0, 4, 6, 6, 8])
    usual = [_WHITE, _WHITE, (40, 40, 190), (70, 120, 20), (150, 60, 20), (25, 25, 25), chance.colour()]
    colours = chance.sample(usual, chance.choice([1, 1, 3]))
    for _ in range(chance.randint(1, 12)):
        x, y = (chance.uniform(radius + 2, side - radius - 2) for side in sprite.shape[1::-1])
        colour = chance.choice(colours)
        ink = chance.choice(usual[2:6]) if colour == _WHITE else _WHITE
        _disc(sprite, x + 1, y + 1, radius, (colour[0] / 2, colour[1] / 2, colour[2] / 2))
        _disc(sprite, x, y, radius, colour)
        _disc(sprite, x, y, radius * 0.55, ink if chance.often(0.5) else colour, 1)
        for angle in np.arange(spots) * 2 * np.pi / max(spots, 1) + chance.random():
            _disc(sprite, x + np.cos(angle) * radius * 0.82, y + np.sin(angle) * radius * 0.82, radius * 0.15, ink)
    return Thing(sprite, 0.4)


def _remote(chance: Chance) -> Thing:
    """Or a calculator, or a piece of a keyboard."""
    body = chance.choice([chance.colour(10, 45), chance.colour(10, 45), chance.colour(150, 235)])
    sprite = _slab(chance.uniform(4, 8), chance.uniform(10, 21), chance.randint(3, 14), body)
    height, width = sprite.shape[:2]
    columns, pitch, button = chance.randint(3, 5), chance.randint(11, 20), chance.colour(30, 170)
    for y in range(16, height - 14, pitch):
        gap = chance.often(0.15)
        for x in np.linspace(12, width - 12, 0 if gap else columns).astype(int).tolist():
            ink = chance.colour() if chance.often(0.1) else button
            cv2.ellipse(sprite, (x, y), (width // columns // 3, pitch // 4), 0, 0, 360, (*ink, 255), -1)
            cv2.line(sprite, (x - 1, y), (x + 1, y), (*_WHITE, 255))
    if chance.often(0.5):
        _disc(sprite, width / 2, height * chance.uniform(0.3, 0.6), width * 0.27, button, 6)
    return Thing(sprite, 1.8)


def _phone(chance: Chance) -> Thing:
    sprite = _slab(chance.uniform(6.8, 8), chance.uniform(14, 16.5), 11, chance.colour(10, 200))
    height, width = sprite.shape[:2]
    if chance.often(0.35):  # face down
        cv2.rectangle(sprite, (8, 8), (chance.randint(24, 40), 42), (*chance.colour(10, 60), 255), -1)
        for y in (17, 33):
            _disc(sprite, 17, y, 5, (110, 110, 110), 2)
        return Thing(sprite, 0.9)
    glass = 18 + np.maximum(chance.clouds(width - 8, height - 12, 3), 0) * chance.uniform(5, 60)
    sprite[6:-6, 4:-4, :3] = glass[..., None].clip(0, 255)
    if chance.often(0.3):  # lit
        sprite[10:-10, 6:-6, :3] = chance.colour()
        for y in range(18, height - 28, 20):
            for x in range(10, width - 18, 18):
                sprite[y : y + 12, x : x + 12, :3] = chance.colour()
    return Thing(sprite, 0.9)


def _drink(chance: Chance) -> Thing:
    sprite, china = _blank(12, 12), chance.choice([_WHITE, (190, 190, 190), chance.colour()])
    middle, radius = 6 * _PX, chance.uniform(3, 4.4) * _PX
    if chance.often(0.6):
        cv2.line(sprite, (middle, middle), (middle + int(radius) + 14, middle), (*china, 255), 12)
    _disc(sprite, middle, middle, radius, china)
    _disc(sprite, middle, middle, radius - 4, (china[0] * 0.7, china[1] * 0.7, china[2] * 0.7))
    _disc(sprite, middle + 3, middle + 2, radius - 10, chance.choice([(20, 35, 60), (90, 140, 180), chance.colour()]))
    _disc(sprite, middle - 9, middle - 12, 3, _WHITE)
    return Thing(sprite, 6)


def _paper(chance: Chance) -> Thing:
    """A score sheet, a receipt or a packet, with lines of writing."""
    ground = chance.choice([_WHITE, chance.colour()])
    sprite = _slab(chance.uniform(5, 16), chance.uniform(7, 21), 0, ground)
    ink, size = chance.choice([(30, 30, 30), chance.colour()]), chance.scale(0.25, 0.9)
    for y in range(int(30 * size) + 4, len(sprite) - 4, int(chance.uniform(35, 70) * size)):
        cv2.putText(sprite, words(chance, 20), (chance.randint(4, 14), y), cv2.FONT_HERSHEY_SIMPLEX, size, (*ink, 255))
    return Thing(sprite, 0.1)


def _mat(chance: Chance) -> Thing:
    """A napkin, a rug seen past the table's edge, or a place mat."""
    sprite = _slab(chance.uniform(9, 26), chance.uniform(9, 26), 0, _WHITE)
    height, width = sprite.shape[:2]
    weave = fabrics.draw(chance, width, height) if chance.often(0.5) else tables.draw(chance, 320)[:height, :width]
    sprite[..., :3] = np.clip(weave, 0, 255)
    return Thing(sprite, 0.2)


def _tool(chance: Chance) -> Thing:
    """Pens, keys, scissors and cables, as strokes and rings."""
    sprite = _blank(10, 16)
    for _ in range(chance.randint(1, 3)):
        ends = [(chance.randint(16, 104), chance.randint(16, 176)) for _ in range(2)]
        cv2.line(sprite, ends[0], ends[1], (*chance.colour(), 255), chance.randint(3, 16), cv2.LINE_AA)
        if chance.often(0.4):
            _disc(sprite, *ends[0], 13, chance.colour(), 5)
    return Thing(sprite, 0.8)


def words(chance: Chance, letters: int) -> str:
    return "".join(chance.choices("ABCDEFGHIJKLMNOPRSTUVWY   aeinorst", k=letters))


def printed_box(chance: Chance, width_cm: float, height_cm: float) -> Thing:
    """The place for a card, marked on felt or a play mat."""
    sprite, line = _blank(width_cm, height_cm), chance.randint(1, 5)
    ink = chance.choice([_WHITE, _WHITE, (60, 200, 230), (20, 20, 20), chance.colour()])
    outer = _slab(width_cm, height_cm, chance.choice([0, 0, 5, 10]), ink)[..., 3]
    sprite[..., :3] = ink
    sprite[..., 3] = outer - cv2.erode(outer, np.ones((2 * line + 1,) * 2, np.uint8))
    if chance.often(0.3):
        at = (line + 4, len(sprite) // 2)
        cv2.putText(sprite, words(chance, 4), at, cv2.FONT_HERSHEY_SIMPLEX, chance.uniform(0.4, 0.7), (*ink, 255), 2)
    elif chance.often(0.3):
        turned = ((sprite.shape[1] / 2, len(sprite) / 2), (chance.uniform(15, 35),) * 2, 45)
        cv2.fillConvexPoly(sprite, cv2.boxPoints(turned).astype(np.int32), (*chance.colour(), 255))
    return Thing(sprite, 0)
