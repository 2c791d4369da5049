"""How far a deal of Spit has got, and the outlines that guide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from referee.capture.arrays import Array
from referee.coaching.hints import Hint, Mark, corners
from referee.coaching.places import Place, Places, Row
from referee.coaching.surface import Surface
from referee.coaching.tally import Span
from referee.judging.scales import BEAT_S, LONG_S, MOMENT_S, PAUSE_S, TRIP_S
from referee.rules.house import Game, Rules
from referee.rules.speed import SIDE_PILE
from referee.tracking.observations import NEVER
from referee.vision.geometry import CARD_LENGTH, centre_of, from_axes, project

_PITCH, _ROW_Y = 1.35, 2.15  # card widths
_MOST = 2 / 3  # of a deal's cards
_MOST_NUDGES = 2
_PART_OF_A_CARD = 0.25  # of what is in view
_SLOWER, _LONGEST_WAIT_S = 1.3, 1.5


class Doubt(Enum):
    """Why a deal that has come to a stop is not ticked."""

    TOO_MANY_PILES = auto()
    TOO_FEW_PILES = auto()
    ONE_ROW = auto()  # of two
    ONE_CARD_EACH = auto()
    UNCOUNTED = auto()


@dataclass(frozen=True)
class Dealt:
    is_counted: bool = False  # every pile was seen to get just the cards that are due
    is_mostly_seen: bool = False  # the piles are all there, and most of their cards were seen to land
    are_tops_up: bool = False
    doubt: Doubt | None = None


def how_far(surface: Surface, rows: Sequence[Row], due: Sequence[tuple[int, ...]], known: Places) -> Dealt:
    """`due` has the sizes of each player's stockpiles. The pack may be a `known` place beside the rows."""
    due = sorted(due, key=len, reverse=True)
    laid = [row.stockpiles(len(sizes)) for row, sizes in zip(rows, due, strict=False)]
    if not laid or len(laid[0]) < min(len(due[0]), 2):
        return Dealt()
    places, lengths = [place for row in laid for place in row], [len(row) for row in laid]
    still = surface.t - max(max(place.changed, place.tally.landed[-1].end) for place in places)
    if lengths != [len(sizes) for sizes in due]:
        if any(length > len(sizes) for length, sizes in zip(lengths, due, strict=False)):
            return Dealt(doubt=Doubt.TOO_MANY_PILES if still > BEAT_S else None)
        is_alone = lengths[0] == len(due[0]) and sum(lengths[1:]) < 2
        return Dealt(doubt=(Doubt.ONE_ROW if is_alone else Doubt.TOO_FEW_PILES) if still > 2 * PAUSE_S else None)
    cards, packs = list(map(_cards, laid)), [one for one in known.all if one.may_be_in_a_hand and one not in places]
    checked = None if laid[1:] else next(filter(None, (_without_nudges(cards[0], pack) for pack in packs)), None)
    cards = [checked] if checked else cards
    are_up, counts = all(place.is_turned for place in places), list(map(_counts, laid, cards))
    is_right = all(sizes in (seen, seen[::-1]) for seen, sizes in zip(counts, due, strict=True))
    is_right &= bool(checked) or all(map(_is_in_step, cards))
    is_right &= bool(laid[1:]) or not any(_gave_one_more(one, places) for one in known.all if one not in places)
    is_mostly_seen = sum(map(sum, counts)) + sum(place.tally.faint for place in places) >= _MOST * sum(map(sum, due))
    if is_right and not any(_may_go_on(surface, row, known.all) for row in laid):
        has_moved_on = all(any(place.is_turned for place in row) for row in laid)
        has_stopped = still > _next_card_s(cards) and _was_carried_last(cards, known.carried, surface.t)
        return Dealt(has_moved_on or has_stopped, True, are_up)
    doubt = Doubt.ONE_CARD_EACH if max(map(max, counts)) == 1 and not are_up else Doubt.UNCOUNTED
    return Dealt(False, is_mostly_seen, are_up, doubt if still > (BEAT_S if are_up else PAUSE_S) else None)


def _next_card_s(rows: Sequence[Sequence[Sequence[Span]]]) -> float:
    """How long another card would take, at this dealer's pace. One may be on its way, if a nudge was counted."""
    landed = sorted(card.end for row in rows for pile in row for card in pile)
    return float(np.clip(_SLOWER * np.median(np.diff(landed)), TRIP_S, _LONGEST_WAIT_S))


def _was_carried_last(rows: Sequence[Sequence[Sequence[Span]]], carried: float, now: float) -> bool:
    """Whether a card was seen on the move for the last that was counted, if ever one is, and none is on its way."""
    *_, before, _ = NEVER, *sorted(card.end for row in rows for pile in row for card in pile)
    return carried == NEVER or before < carried < now - MOMENT_S


def _may_go_on(surface: Surface, row: Sequence[Place], known: Sequence[Place]) -> bool:
    """Whether some of a card shows beyond either end. At the picture's edge, a pile is not outlined."""
    for end, inner in ((row[0], row[1]), (row[-1], row[-2])) if row[1:] else ():
        step = end.top.at - inner.top.at
        there = [one for one in known if one is not end and abs(one.top.at - end.top.at - step) < abs(step) * 0.9]
        if sum(one.is_there for one in there) > 1:  # the pack is held over another pile
            return True
        beyond = end.quad + np.array([step.real, step.imag])
        if not there and (surface.paper(beyond) or 0) > _PART_OF_A_CARD * surface.in_view(beyond):
            return True
    return False


def _cards(row: Sequence[Place]) -> list[list[Span]]:
    """When each pile's cards landed."""
    tops_up = _is_dealt_tops_up(row)
    faces = [[Span(place.turned_up - LONG_S, place.turned_up)] if tops_up and place.is_turned else [] for place in row]
    return [[*filter(place.was_a_back, place.tally.landed), *face] for place, face in zip(row, faces, strict=True)]


def _is_dealt_tops_up(row: Sequence[Place]) -> bool:
    """Some people deal each pile's last card face up, which shows in the first pile."""
    return min(place.backs for place in row) == 0


def _counts(row: Sequence[Place], piles: Sequence[Sequence[Span]]) -> tuple[int, ...]:
    """A pile that has yet to get its face-up card has no count."""
    tops_up = _is_dealt_tops_up(row)
    return tuple(len(pile) if place.is_turned or not tops_up else -1 for place, pile in zip(row, piles, strict=True))


def _without_nudges(piles: Sequence[Sequence[Span]], pack: Place) -> list[list[Span]] | None:
    """No card comes while the pack lies still. None if that place cannot be the pack, or is never still."""
    cards, still = [card for pile in piles for card in pile], pack.tally.still

    def is_a_nudge(card: Span) -> bool:
        since = max((other.start for other in cards if other.end < card.start), default=NEVER)
        return any(one.start <= since and card.end <= one.end for one in still)

    if len(still) < _MOST * len(cards) or sum(map(is_a_nudge, cards)) > _MOST_NUDGES:
        return None
    return [[*pile[:1], *(card for card in pile[1:] if not is_a_nudge(card))] for pile in piles]


def _gave_one_more(pack: Place, piles: Sequence[Place]) -> bool:
    """Whether it gave two cards between one that was counted and the next. Only a pack changes so often."""
    given = [card.end for card in pack.tally.landed[1:]]
    landed = sorted(card.end for pile in piles for card in pile.tally.landed)
    return len(given) > len(piles) and any(sum(a < t <= b for t in given) > 1 for a, b in pairwise(landed))


def _is_in_step(piles: Sequence[Sequence[Span]]) -> bool:
    """In passes or pile by pile, each keeps ahead of its neighbour on one side. A nudge does not."""
    return any(
        all(one.start < then.end for ahead, behind in pairwise(way) for one, then in zip(ahead, behind, strict=False))
        for way in (piles, piles[::-1])
    )


def outlines(surface: Surface, rows: Sequence[Row], rules: Rules, players: int) -> list[Hint]:
    """Where the piles go, each with its number of cards. They keep still until a row is begun, and then follow it."""
    size = np.array(surface.detections.size)
    sideways = bool(size[1] > size[0])
    card = min(size[int(not sideways)] / 6.2, size[int(sideways)] / 7.2)
    axes = np.array([(0, -1), (1, 0)] if sideways else [(1, 0), (0, 1)]) * card
    lines = [
        [_ghost(size / 2 + axes @ (x, y), axes, cards) for x, y, cards in line] for line in _lines(rules)[:players]
    ]
    begun = [row for row in rows[:players] if len(row.places) > 1 and rules.game == Game.SPIT]
    followed = [_along(surface, row, rules.stockpiles) for row in begun]
    for line in followed:
        lines.remove(min(lines, key=lambda ghosts: float(np.hypot(*(_middle(ghosts) - _middle(line))))))
    return [hint for line in (*lines, *followed) for hint in line]


def _lines(rules: Rules) -> list[list[tuple[float, float, int]]]:
    """The near row first."""
    middle = (rules.stockpiles - 1) / 2
    return {
        Game.SPIT: [
            [(side * (n - middle) * _PITCH, side * _ROW_Y, n + 1) for n in range(rules.stockpiles)] for side in (1, -1)
        ],
        Game.SPEED: [[((n - 1.5) * 1.7, 0.0, cards) for n, cards in enumerate((SIDE_PILE, 1, 1, SIDE_PILE))]],
        Game.CALIFORNIA: [[((n - 1.5) * _PITCH, y, 1) for n in range(4)] for y in (0.95, -0.95)],
    }[rules.game]


def _ghost(at: Array, axes: Array, cards: int) -> Hint:
    return Hint(Mark.GHOST, str(cards), corners(from_axes(at, axes * (0.5, CARD_LENGTH / 2))))


def _along(surface: Surface, row: Row, piles: int) -> list[Hint]:
    """The piles that lie there, and those still to come beyond the latest."""
    places = row.stockpiles(piles)
    places = places if places[0].since <= places[-1].since else places[::-1]
    quads = [project(row.flat, place.quad) for place in places]
    step = (centre_of(quads[-1]) - centre_of(quads[0])) / (len(quads) - 1)
    quads += [quads[-1] + step * (n + 1) for n in range(piles - len(quads))]
    to_picture, counts = surface.to_picture @ np.linalg.inv(row.flat), (*_counts(places, _cards(places)), *[0] * piles)
    return [
        Hint(Mark.DONE if counts[n] == n + 1 else Mark.GHOST, str(n + 1), corners(project(to_picture, quad)))
        for n, quad in enumerate(quads[:piles])
    ]


def _middle(hints: Sequence[Hint]) -> Array:
    return np.asarray(np.mean([hint.at for hint in hints], axis=(0, 1)))
