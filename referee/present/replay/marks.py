"""What is drawn over a frame: the cards as they were read, and the hands in a slap."""

import math
from collections.abc import Collection, Iterator, Sequence

from referee.judging.evidence import Contact
from referee.present.replay.framing import Framing
from referee.present.replay.lettering import ems, shortened
from referee.present.views import palette
from referee.present.views.shapes import Label, Outline, Plain, Point
from referee.present.words import Names, card_text, who
from referee.rules.cards import DECK
from referee.vision.photos import SeenCard

_TEXTS = {str(card): card_text(card) for card in DECK}
_NAME_EMS, _RING_POINTS = 8, 28


def card_marks(
    cards: Sequence[SeenCard], framing: Framing, size: float, blamed: Collection[str] = (), *, sure: bool = False
) -> Iterator[Plain]:
    """Labels sit at the edge, so that the card can still be read. With `sure`, a second one says how sure."""
    labels: list[Label] = []
    for card in sorted(cards, key=lambda card: card.card in blamed):
        x, y = (sum(along) / len(along) for along in zip(*card.corners, strict=True))
        if not framing.shows((x, y)):
            continue
        is_blamed = card.card in blamed
        colour = palette.RED if is_blamed else palette.DEEP_GREEN if card.card in _TEXTS else palette.SLATE
        yield Outline(tuple(map(framing.place, card.corners)), colour, round(size / 7, 1), closed=True)
        if card.card == "back":
            continue
        across = min(math.dist(card.corners[1], card.corners[n]) for n in (0, 2)) * framing.scale
        small = round(size if is_blamed else min(size, max(across * 0.42, size / 2)), 1)  # or a row's would collide
        lowest = max(y for _, y in card.corners)
        at = framing.place((x, lowest), (small * 1.4, small * (1.9 if sure else 0.8)))
        labels.append(Label(at, _TEXTS.get(card.card, "?"), small, palette.INK, colour))
        if sure:
            under = at[0], round(at[1] + small * 1.2, 1)
            labels.append(Label(under, percent(card.confidence), round(small * 0.8, 1), palette.INK, palette.NIGHT))
    yield from labels


def hand_marks(
    contacts: Sequence[Contact], t: float, framing: Framing, size: float, names: Names | None
) -> Iterator[Plain]:
    """A ring round each hand, dashed until it is down. With `names`, each is named at the wrist."""
    near = [contact for contact in contacts if -0.25 < t - contact.t < 0.6]
    for contact in near:
        ring = tuple(map(framing.place, _ring(contact)))
        yield Outline(ring, palette.PLAYERS[contact.player], round(size / 6, 1), closed=True, dashed=t < contact.t)
    for contact in near if names is not None else ():
        name = shortened(who(names or {}, contact.player), _NAME_EMS)
        at = framing.place(contact.wrist, (size * (ems(name) / 2 + 0.6), size * 0.8))
        yield Label(at, name, size, palette.DARK_INK, palette.PLAYERS[contact.player], widest=size * _NAME_EMS)


def percent(odds: float) -> str:
    """Nothing is claimed to be certain."""
    return f"{min(int(odds * 100), 99)}%"


def _ring(contact: Contact) -> Iterator[Point]:
    (x, y), (pile_x, pile_y), radius = contact.wrist, contact.pile, math.dist(contact.wrist, contact.pile) / 2
    for step in range(_RING_POINTS):
        turn = math.tau * step / _RING_POINTS
        yield (x + pile_x) / 2 + math.cos(turn) * radius, (y + pile_y) / 2 + math.sin(turn) * radius
