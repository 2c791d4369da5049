"""When each card was out of sight. Whatever happened unseen, happened in one of these visits by a hand or a head."""

from collections import defaultdict
from enum import IntEnum, auto
from typing import NamedTuple

from referee.judging.scales import LOOK_S, MOMENT_S
from referee.tracking.observations import NEVER, STILL_THERE, Track

_Spells = list[tuple[float, float]]


class Sign(IntEnum):
    """What has shown of the card that lay in a place, since a visit there ended."""

    GONE = auto()
    NOTHING = auto()  # its place is still hidden
    GLIMPSED = auto()
    STAYED = auto()  # it has shown for a while, with nothing on it


class Visit(NamedTuple):
    """One hidden spell of a pile or a slot. It has no length if the card on top was in view at the time."""

    began: float  # when the card on top last showed with nothing over it
    glimpsed: float  # when any of it last showed
    ended: float
    sign: Sign

    @property
    def hidden_s(self) -> float:
        return max(self.ended - self.began, 0)

    @property
    def out_of_sight_s(self) -> float:
        return max(self.ended - self.glimpsed, 0)


class Visits:
    """A track says only when its card was last seen, so the spells that have ended are kept here."""

    def __init__(self) -> None:
        self._covered, self._out_of_sight = defaultdict[int, _Spells](list), defaultdict[int, _Spells](list)

    def follow(self, was: Track, track: Track) -> None:
        if track.on_top > was.on_top + LOOK_S:
            self._covered[track.id].append((was.on_top, track.on_top))
        if track.seen > was.seen + LOOK_S:
            self._out_of_sight[track.id].append((was.seen, track.seen))

    def to(self, top: Track, until: float, laid: float = NEVER) -> Visit:
        """The visit to the place where that card was `laid`, as far as that time."""
        began = top.on_top if top.on_top <= until else _start(self._covered[top.id], until)
        glimpsed = top.seen if top.seen <= until else _start(self._out_of_sight[top.id], until)
        return Visit(max(began, laid), glimpsed, until, sign(top, until))

    def forget(self, number: int) -> None:
        self._covered.pop(number, None)
        self._out_of_sight.pop(number, None)


def sign(track: Track, since: float) -> Sign:
    if track.seen >= since:
        return Sign.STAYED if track.on_top > since + MOMENT_S else Sign.GLIMPSED
    return Sign.GONE if track.gone < STILL_THERE else Sign.NOTHING


def _start(spells: _Spells, t: float) -> float:
    for start, end in reversed(spells):
        if start <= t:
            return start if t < end else t
    return t
