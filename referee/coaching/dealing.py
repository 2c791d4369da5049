"""Ghost outlines for a deal, and how far the deal has got."""

import numpy as np

from referee.capture.arrays import Quad
from referee.coaching.hints import Hint, Mark, corners
from referee.match.numbers import counted
from referee.rules.house import Game, Rules
from referee.tracking.plane import flatten, lines_of_cards
from referee.vision.geometry import CARD_LENGTH, centre_of, from_axes, half_axes, width

_PITCH, _ROW_Y = 1.35, 2.15  # card widths
_FEWEST = 8  # cards in two rows


def row_lengths(cards: list[Quad]) -> list[int]:
    """Of the two longest lines, anywhere on the table: the ghosts are a guide, and nobody has to hit them."""
    if len(cards) < _FEWEST or (flat := flatten(cards)) is None:
        return []
    return sorted(map(len, lines_of_cards(cards, flat)))[-2:]


class Ghosts:
    """They take their size and direction from the first card that is seen, and then keep still."""

    def __init__(self, rules: Rules) -> None:
        self._card: tuple[float, bool] | None = None  # its width, and whether it lies across the picture
        self._places: list[tuple[float, float, str]] = {
            Game.SPIT: [
                (side * (n - (rules.stockpiles - 1) / 2) * _PITCH, side * _ROW_Y, counted(n + 1, "card"))
                for side in (1, -1)
                for n in range(rules.stockpiles)
            ],
            Game.SPEED: [((n - 1.5) * 1.7, 0.0, counted(cards, "card")) for n, cards in enumerate((5, 1, 1, 5))],
            Game.CALIFORNIA: [(x, y, "1 card") for y in (0.95, -0.95) for x in (-0.75, 0.75)],
        }[rules.game]

    def hints(self, size: tuple[int, int], cards: list[Quad]) -> list[Hint]:
        if cards and self._card is None:
            across, down = np.median([np.abs(half_axes(quad)[:, 1]) for quad in cards], axis=0)
            self._card = float(np.median([width(quad) for quad in cards])), bool(across > down)
        card, sideways = self._card or (np.inf, size[1] > size[0])
        card = min(card, size[not sideways] / 6.2, size[sideways] / 7.2)
        axes = np.array([(0, -1), (1, 0)] if sideways else [(1, 0), (0, 1)]) * card
        found = []
        for x, y, text in self._places:
            at = np.array(size) / 2 + axes @ (x, y)
            filled = any(np.hypot(*(centre_of(quad) - at)) < card * 0.7 for quad in cards)
            outline = corners(from_axes(at, axes * (0.5, CARD_LENGTH / 2)))
            found.append(Hint(Mark.DONE if filled else Mark.GHOST, text, outline))
        return found
