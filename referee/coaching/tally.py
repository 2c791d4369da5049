"""Counts the cards that are dealt onto a pile.

Its thickness cannot be seen, and one back is like another. But no card lands exactly on the last, so each changes the
fine detail all over the pile for good. A finger or a shadow changes only a part, and only for a while. A nudge looks
like a card, and two cards that land unseen look like one, so a count is only evidence when it comes out as it should.
"""

from collections import deque
from typing import NamedTuple

import cv2

from referee.capture.arrays import Image, Quad
from referee.coaching.detail import SAME, SIZE, Detail
from referee.coaching.surface import Surface, grown, to_patch
from referee.judging.scales import LONG_S
from referee.vision.window import Window

_FAINT, _CHANGED = 0.1, 0.45  # shares of the pile. With all of it in view, more than `SAME` is a change
_AT_ONCE_S = 0.45  # from before a change until it has been seen twice, with a look to spare
_SETTLES_S = 0.55  # a card that seems to come sooner after the last is that one, coming to rest


class Span(NamedTuple):
    start: float
    end: float


class Tally:
    def __init__(self, first: Quad, t: float) -> None:
        self.landed = [Span(t - LONG_S, t)]  # for each card, from the last sight of the pile without it
        self.faint = 0  # changes that are too slight to be sure of, as those of plain backs are
        self.seen = t  # when it last looked as it should
        self.still = deque[Span](maxlen=60)  # the spells for which it lay undisturbed
        self._to_patch = to_patch(grown(first, 1.3), SIZE)
        self._tops: list[Detail] = []  # with each card on top
        self._last: Detail | None = None
        self._arms: Image | None = None
        self._picture: Image | None = None
        self._window: Window | None = None
        self._watched = t

    def watch(self, surface: Surface, is_card: bool) -> None:
        """The arm mask can miss a hand, so nothing is counted unless what shows there `is_card`."""
        if surface.arms is self._arms and surface.detections.picture() is self._picture and self.seen == self._watched:
            self.seen, is_still = surface.t, True  # vision repeats its look while nothing moves
        else:
            is_still = self._look(surface, is_card)
        if is_still:
            has_been = bool(self.still) and self.still[-1].end == self._watched
            self.still.append(Span(self.still.pop().start if has_been else self._watched, surface.t))
        self._arms, self._picture, self._watched = surface.arms, surface.detections.picture(), surface.t

    def changed_with(self, other: "Tally") -> bool:
        """Whether their latest cards came in the same instant. One hand cannot do that, but a jolt or the light can."""
        times = (*self.landed[-1], *other.landed[-1])
        return bool(self.landed[1:] and other.landed[1:]) and max(times) - min(times) < _AT_ONCE_S

    def discount(self) -> None:
        """The latest change was no card."""
        del self._tops[-2], self.landed[-1]

    def _look(self, surface: Surface, is_card: bool) -> bool:
        """True if it is as in the last look."""
        arms = cv2.warpPerspective(surface.arms, self._to_patch @ surface.from_mask, SIZE)
        look = Detail.of(cv2.warpPerspective(surface.grey, self._to_patch @ surface.from_window, SIZE), arms)
        last, self._last = self._last, look
        is_reframed, self._window = surface.detections.window is not self._window, surface.detections.window
        if is_reframed and look and self._tops and self.seen == self._watched:  # all detail changes with the scale
            self._tops[-1] = look
        stir = look.unlike(last) if look and last else None
        is_still = stir is not None and stir <= SAME
        if look is None or (change := self._change(look)) is None:
            return is_still
        if change <= SAME:
            self.seen = surface.t
            if stir == 0 or change == 0:
                self.faint += change >= _FAINT and look.is_whole and self._tops[-1].is_whole
                self._tops[-1] = look.joined(self._tops[-1])
        elif is_still and is_card and (change >= _CHANGED or (look.is_whole and self._tops[-1].is_whole)):
            self._turn_to(look, surface.t)
        return is_still

    def _change(self, look: Detail) -> float | None:
        change = look.unlike(self._tops[-1]) if self._tops else 1
        back = look.unlike(self._tops[-2]) if change and self._tops[1:] else None
        if change and back is not None and back <= min(SAME, change / 2):
            del self._tops[-1], self.landed[-1]  # the top card has been taken off again, or never was one
            return back
        return change

    def _turn_to(self, look: Detail, t: float) -> None:
        if not self._tops:
            self._tops.append(look)
        elif t <= self.landed[-1].end + _SETTLES_S or look.is_shaken(self._tops[-1]):
            self._tops[-1] = look
        else:
            self._tops.append(look)
            self.landed.append(Span(self.seen, t))
        self.seen = t
