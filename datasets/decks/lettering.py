"""Corner indices, from installed fonts or from a stroke alphabet like the boxy ones that card makers use."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageFont

from datasets.chance import Chance
from referee.capture.arrays import Image

SOURCE = Path("/usr/share/fonts")
_FAMILIES = (
    "C059", "Caladea", "Carlito", "CharisSIL", "DejaVuSans", "DejaVuSerif", "FreeSans", "FreeSerif",
    "Lato-B", "Lato-Regular", "LeagueSpartan", "Liberation", "NimbusMono", "NimbusRoman", "NimbusSans",
    "OpenSans", "P052", "Roboto-", "RobotoCondensed", "RobotoSlab", "URWBookman", "URWGothic",
    "Cabin-", "Comfortaa", "LinLibertine_R.", "LinLibertine_RB.", "OldStandard", "Play-", "Vollkorn-",
)  # fmt: skip
_UNLIKE_CARDS = ("Italic", "Oblique", "Thin", "Light")

# Strokes on a 10 x 10 grid, parted by "|". "~" marks a corner to round, "+" a serif that may be left off.
_STROKES = {
    "A": "1,10 5,0 9,10|2.3,7 7.7,7|+-0.5,10 3,10|+7,10 10.5,10",
    "2": "0,2.5 ~0,0 ~10,0 ~10,4 ~0,7 0,10 10,10|+10,10 10,8.3",
    "3": "0,0 10,0 4,4 ~10,4 ~10,10 ~0,10 0,8|+0,0 0,1.6",
    "4": "7.5,10 7.5,0 0,7 10.5,7|+5,10 10,10",
    "5": "9.5,0 0.5,0 0.5,4.5 ~3,3.7 ~10,3.7 ~10,10 ~0,10 0,8",
    "6": "8.5,0 ~0,0 ~0,10 ~10,10 ~10,4 ~2,4 0,5",
    "7": "0,0 10,0 ~5,5.5 4,10|+0,0 0,1.8",
    "8": "5,4.6 ~0.6,4.6 ~0.6,0 ~9.4,0 ~9.4,4.6 ~0,4.6 ~0,10 ~10,10 ~10,4.6 5,4.6",
    "9": "1.5,10 ~10,10 ~10,0 ~0,0 ~0,6 ~8,6 10,5",
    "10": "-1,0 -1,10|7,0 ~11,0 ~11,10 ~3,10 ~3,0 7,0",
    "J": "7.5,0 ~7.5,10 ~0,10 0,7|+4.5,0 10.5,0",
    "Q": "5,0 ~9.5,0 ~9.5,9.7 ~0,9.7 ~0,0 5,0|3.5,6.8 ~6.5,7 ~8,10.6 11,10.6",
    "K": "1.5,0 1.5,10|8.8,0 1.5,6.2|4.2,4 9,10|+-0.5,0 3.6,0|+-0.5,10 3.6,10|+6.4,0 10.5,0|+6.4,10 10.8,10",
    "1": "3,2 5.5,0 5.5,10|+2.5,10 8.5,10",
    "B": "1.5,0 1.5,10|0,0 ~9,0 ~9,4.7 1.5,4.7|1.5,4.7 ~10,4.7 ~10,10 0,10",
    "D": "1.5,0 1.5,10|0,0 ~10,0 ~10,10 0,10",
    "V": "1,0 5,10 9,0|+-0.5,0 3,0|+7,0 10.5,0",
    "R": "1.5,0 1.5,10|0,0 ~9,0 ~9,5 1.5,5|5,5 9,10|+-0.5,10 3.6,10|+7,10 10.8,10",
}


@cache
def _fonts() -> list[Path]:
    found = sorted(SOURCE.rglob("*.[ot]tf"), key=lambda path: path.name)
    return [f for f in found if f.name.startswith(_FAMILIES) and not any(s in f.name for s in _UNLIKE_CARDS)]


def trimmed(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width]


@dataclass(frozen=True)
class Lettering:
    font: Path | None  # None: the stroke alphabet
    weight: float
    roundness: float
    serifs: bool

    @classmethod
    def pick(cls, chance: Chance) -> "Lettering":
        font = chance.choice(_fonts()) if _fonts() and chance.often(0.6) else None
        return cls(font, chance.random(), chance.uniform(0.5, 1), chance.often(0.75))

    def mask(self, text: str) -> Image:
        if self.font is None:
            return self._stroked(text)
        drawn = ImageFont.truetype(self.font, 64).getmask(text, "L")
        mask = np.pad(np.frombuffer(bytes(drawn), np.uint8).reshape(drawn.size[::-1]), 2)
        return trimmed(cv2.dilate(mask, np.ones((1 + int(self.weight**2 * 3),) * 2, np.uint8)))

    def _stroked(self, text: str) -> Image:
        mask = np.zeros((110, 90), np.uint8)
        along = np.linspace(0, 1, 7)[:, None]
        for stroke in _STROKES[text].split("|"):
            if stroke.startswith("+") and not self.serifs:
                continue
            words = stroke.lstrip("+").split()
            points = np.array([[float(n) for n in word.lstrip("~").split(",")] for word in words]) * (4.4, 7.5)
            path = []
            for i, point in enumerate(points):
                if not words[i].startswith("~"):
                    path.append(point[None])
                    continue
                start, end = (
                    point + (near - point) * self.roundness * min(0.5, 26 / np.linalg.norm(near - point))
                    for near in (points[i - 1], points[i + 1])
                )
                path.append((1 - along) ** 2 * start + 2 * along * (1 - along) * point + along**2 * end)
            line = (np.concatenate(path) + 16).round().astype(np.int32)
            cv2.polylines(mask, [line], False, 255, int(7 + 7 * self.weight), cv2.LINE_AA)
        return trimmed(mask)
