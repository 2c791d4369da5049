"""Gathers what the other tracks say about one card that has just appeared."""

import math

from referee.rules.cards import Player
from referee.tracking.cards import CardTracks, Read, Trace
from referee.tracking.flight import traced_back
from referee.tracking.layout import Layout
from referee.tracking.observations import NEVER, SETTLED
from referee.tracking.whose import KEPT_S, Landing

_BESIDE = 1.3  # card widths beyond the piles, from where a card is on its owner's side
_LEGIBLE, _IN_PART = 0.5, 0.15  # what each look adds; the corner that shows of a fanned card is often misread


def landing_of(trace: Trace, cards: CardTracks, layout: Layout) -> Landing:
    (at,) = layout.on_table([trace.at])
    path = traced_back(trace.flight, trace.odds, trace.since) if trace.flight else []
    path = [one._replace(at=on) for one, on in zip(path, layout.on_table(one.at for one in path), strict=True)]
    others = [
        (one.since, player, hand / sum(one.brought.hands))
        for one in cards.traces
        if one.brought and one.weight >= SETTLED and one.since > trace.since - KEPT_S and one.odds @ trace.odds < 0.5
        if one is not trace and sum(one.brought.hands) > 0.5 and layout.is_in_centre(layout.on_table([one.at])[0])
        for player, hand in zip(Player, one.brought.hands, strict=True)
    ]
    origin = _origin(cards.read_before(trace), trace.since, layout)
    waited_until = trace.seen if trace.grip.is_held else NEVER
    return Landing(at, trace.since, cards.was_clear(trace), path, origin, others, layout.side_piles, waited_until)


def _origin(reads: list[Read], since: float, layout: Layout) -> float:
    """No card exists twice, so one that still shows in a hand was misread there."""
    places = zip(reads, layout.on_table(read.at for read in reads), strict=True)
    aside = [(read, math.copysign(1, at.imag)) for read, at in places if abs(at.imag) > layout.depth + _BESIDE]
    if any(read.t >= since for read, _ in aside):
        return 0
    return min(max(sum(side * (_LEGIBLE if read.is_legible else _IN_PART) for read, side in aside), -1), 1)
