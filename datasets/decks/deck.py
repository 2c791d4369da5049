"""A deck to draw with, chosen by a seed."""

from pathlib import Path

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks import backs, printed, stocks
from datasets.decks.faces import Faces
from datasets.decks.printed import BACK, HEIGHT, JOKER, WIDTH
from referee.capture.arrays import Image
from referee.rules.cards import DECK

PHOTOGRAPHED = Path(__file__).parents[3] / "shared" / "training" / "dim-deck"
_SHAPES = {"plain-back": 0.16, "long": 0.14, "squat": 0.04, "corner-pips": 0.12}
_UNUSUAL = {"dark": 0.28, "tinted": 0.35, "pictures": 0.3, "one-pip": 0.1, "hollow-pips": 0.07, "small-index": 0.3}


def any_designs(chance: Chance, unusual: float) -> tuple[str, ...]:
    """Designs for a deck to train on. `unusual` is the chance that it is far from a plain white one."""
    odds = _SHAPES | (_UNUSUAL if chance.often(unusual) else {})
    return tuple(design for design, often in odds.items() if chance.often(often))


class Deck:
    """Pictures of the 52 faces (in the order of `DECK`) and of the back (`BACK`), with alpha."""

    def __init__(
        self,
        seed: int,
        *,
        held_out: bool = False,
        made_up: bool = False,
        designs: tuple[str, ...] = (),
        photographed: Path | None = None,
    ) -> None:
        """`held_out` decks use artwork that training never sees; `made_up` ones use no printed pictures.

        `designs` are those of `Faces`, and "plain-back", "long", "squat", "dark" or "tinted".
        `photographed` is a folder with a photo of each face of a real deck, named like `10H.jpg`.
        """
        chance = Chance(f"deck {seed} {held_out}")
        names = printed.HELD_OUT if held_out else printed.ENGLISH * 4 + printed.OTHERS
        self._name = chance.choice(names) if printed.available() and not made_up else None
        as_printed = self._name is not None and chance.often(0.25) and set(designs) <= {"dark", "tinted"}
        novel = not held_out and seed % 5 == 4
        # There are few printed portraits, and the reader would learn them by heart in place of the index.
        if self._name and not held_out and seed % 2:
            designs = (*designs, "strangers" if seed % 24 < 23 else "no-portraits")
        self._faces = None if as_printed else Faces(chance, self._name, novel=novel, designs=designs)
        self._back = None if as_printed and chance.often(0.5) else backs.draw(chance)
        self._paper = (chance.uniform(0.88, 1), chance.uniform(0.96, 1), chance.uniform(0.96, 1))
        self._spread = chance.choice([0, 0, 0.3, 0.6])
        self.size = (chance.uniform(5.6, 6.4), chance.uniform(8.7, 9))  # cm: from bridge to poker
        if "plain-back" in designs:
            self._back = backs.plain(chance)
        if "long" in designs:  # as for skat and tarot
            self.size = (chance.uniform(5.4, 6), chance.uniform(9.2, 10.8))
        elif "squat" in designs:
            self.size = (chance.uniform(6.3, 6.9), chance.uniform(8, 8.6))
        radius = chance.randint(6, 12)
        core = np.zeros((HEIGHT, WIDTH), np.uint8)
        core[radius:-radius, radius:-radius] = 255
        self._alpha = cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius - 1,) * 2))
        worn = self._alpha > cv2.erode(self._alpha, np.ones((3, 3), np.uint8), borderValue=0)
        self._rim = np.where(worn, chance.choice([1, chance.uniform(0.5, 1)]), 1).astype(np.float32)[..., None]
        self._stock = (
            stocks.dark(chance) if "dark" in designs else stocks.tinted(chance) if "tinted" in designs else None
        )
        self._photographed = photographed
        self._pictures: dict[tuple[int, int], Image] = {}

    def picture(self, index: int, width_px: float = WIDTH) -> Image:
        """The card, shrunk beforehand for the width it will be drawn at so that it does not alias."""
        width = next((w for w in (60, 80, 110) if width_px * 1.15 < w), WIDTH)
        if (index, width) not in self._pictures:
            if width == WIDTH:
                made = self._draw(index)
            else:
                made = cv2.resize(self.picture(index), (width, width * HEIGHT // WIDTH), interpolation=cv2.INTER_AREA)
            self._pictures[index, width] = made
        return self._pictures[index, width]

    def _draw(self, index: int) -> Image:
        if index == BACK and self._back is not None:
            card = self._back
        elif index < JOKER and self._photographed:
            card = _as_if_well_lit(self._photographed / f"{DECK[index]}.jpg")
        elif index != BACK and self._faces:
            card = self._faces.draw(index)
        else:
            assert self._name
            card = printed.picture(self._name, index)
        card = cv2.addWeighted(card, 1 - self._spread, cv2.erode(card, np.ones((2, 2), np.uint8)), self._spread, 0)
        card = self._stock(card) if self._stock and index != BACK else card
        card = (card * self._rim).astype(np.uint8)
        return cv2.merge([*cv2.split(cv2.transform(card, np.diag(self._paper))), self._alpha])


def _as_if_well_lit(path: Path) -> Image:
    photo = cv2.resize(np.asarray(cv2.imread(str(path))), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(np.clip(photo * (240 / np.percentile(photo, 85, axis=(0, 1))), 0, 255), np.uint8)
