"""A camera over the table: where things appear, and what light, lens and sensor do to them."""

import cv2
import numpy as np

from datasets.chance import Chance
from referee.capture.arrays import Array, Image


def view(
    size: tuple[int, int], px_per_cm: float, tilt: float, turn: float, distance: float = 70, lift: float = 0
) -> Array:
    """The homography from table centimetres to pixels. Angles are in degrees; a tilt of 0 looks straight down.

    With a `lift` it is from the plane that many centimetres above the table.
    """
    lean = np.radians(tilt)
    spin = np.vstack([cv2.getRotationMatrix2D((0, 0), turn, 1), (0, 0, 1)])
    pose = np.array([[1, 0, 0], [0, np.cos(lean), 0], [0, -np.sin(lean), distance]])
    pose[1:, 2] -= lift * np.array([np.sin(lean), np.cos(lean)])
    focal = px_per_cm * distance
    return np.asarray(np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]]) @ pose @ spin / distance)


def streak(picture: Image, dx: float, dy: float) -> Image:
    """Motion blur over that many pixels."""
    steps = int(min(max(abs(dx), abs(dy)) / 1.5, 9))
    if steps < 2:
        return picture
    total = np.zeros(picture.shape, np.float32)
    for share in np.linspace(-0.5, 0.5, steps):
        shift = np.array([[1, 0, round(dx * share)], [0, 1, round(dy * share)]], np.float32)
        size = picture.shape[1::-1]
        total += cv2.warpAffine(picture, shift, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return cv2.convertScaleAbs(total, alpha=1 / steps)


def bloom(picture: Image, radius: float, strength: float) -> Image:
    """A greasy lens spreads the white of the cards over their ink and the table."""
    small = cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    glow = cv2.resize(cv2.GaussianBlur(small, (0, 0), radius / 4), picture.shape[1::-1])
    return cv2.addWeighted(picture, 1 - strength, cv2.max(picture, glow), strength, 0)


def lamplight(picture: Image, chance: Chance) -> Image:
    """A pool of light that falls off steeply, the lamp's reflection, and the soft shadows of people."""
    y, x = np.mgrid[:64, :64].astype(np.float32) / 64
    away = (x - chance.uniform(-0.2, 1.2)) ** 2 + (y - chance.uniform(-0.2, 1.2)) ** 2
    shadows = np.zeros((64, 64), np.float32)
    for _ in range(chance.randint(0, 2)):
        start, end = ((chance.randint(-20, 84), chance.randint(-20, 84)) for _ in range(2))
        cv2.line(shadows, start, end, chance.uniform(0.2, 0.65), chance.randint(6, 24))
    light = (0.25 + np.exp(-away * chance.scale(0.5, 4))) * (1 - cv2.GaussianBlur(shadows, (0, 0), chance.scale(1, 5)))
    sheen = np.exp(-away * chance.scale(6, 40)) * chance.choice([0, chance.uniform(20, 110)])
    light, sheen = (cv2.resize(part, picture.shape[1::-1])[..., None] for part in (light, sheen))
    return np.asarray(np.clip(picture * light + sheen, 0, 255), np.uint8)


def compressed(picture: Image, quality: int) -> Image:
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


class Lens:
    """One room and one camera. `harshness` scales every flaw, from 0 for none. A `dim` of 1 is one warm lamp."""

    def __init__(self, chance: Chance, size: tuple[int, int], harshness: float = 1, dim: float = 0) -> None:
        self._chance = chance
        small = (size[0] // 8, size[1] // 8)
        light = 1 + chance.clouds(*small, 3) * chance.uniform(0, 0.16) * harshness
        if chance.often(0.3 * harshness):
            shadow = (chance.clouds(*small, 4) > 0.5).astype(np.float32)
            light *= 1 - cv2.GaussianBlur(shadow, (0, 0), chance.uniform(0.4, 3)) * chance.uniform(0.15, 0.55)
        exposure = chance.choice([chance.uniform(0.75, 1.05), chance.scale(0.42, 1.35)]) ** harshness
        warmth, green = chance.gauss(0, 0.07 * harshness), chance.gauss(0, 0.025 * harshness)
        gain = light[..., None] * exposure * np.array([1 - warmth, 1 + green, 1 + warmth], np.float32)
        gain *= np.array([0.4, 0.62, 0.8], np.float32) ** dim
        self._gain = cv2.resize(np.clip(gain * 128, 0, 255).astype(np.uint8), size)
        veil = np.full(small[::-1], chance.random() ** 3 * 50 * harshness, np.float32)
        if chance.often(0.25 * harshness):
            veil += np.clip(chance.clouds(*small, 5) - 0.6, 0, 1) * chance.uniform(40, 150)
        self._glare = cv2.cvtColor(cv2.resize(veil.astype(np.uint8), size), cv2.COLOR_GRAY2BGR)
        self._blur = 0.3 + chance.random() ** 1.7 * 1.15 * harshness
        self._sharpen = chance.uniform(0.3, 1.2) if chance.often(0.35) else 0
        noise = chance.normal(size[1] + 16, size[0], 1) * chance.random() ** 2 * 7 * harshness
        noise += chance.normal(*noise.shape) * 3 * dim if dim else 0
        self._noise = np.repeat(noise.round().astype(np.int8), 3, axis=2)

    def develop(self, picture: Image) -> Image:
        picture = cv2.add(cv2.multiply(picture, self._gain, scale=1 / 128), self._glare)
        picture = cv2.GaussianBlur(picture, (0, 0), self._blur)
        if self._sharpen:
            picture = cv2.addWeighted(picture, 1 + self._sharpen, cv2.blur(picture, (5, 5)), -self._sharpen, 0)
        top = self._chance.randrange(16)
        return cv2.add(picture, self._noise[top : top + len(picture)], dtype=cv2.CV_8U)
