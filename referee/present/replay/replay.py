"""One call's clip, frame by frame."""

import secrets
from bisect import bisect_right
from functools import cached_property

from referee.capture.arrays import Image
from referee.judging.events import EventType
from referee.match.log import Setup
from referee.match.state import Call
from referee.present.replay.evidence import in_words
from referee.present.replay.framing import Framing
from referee.present.replay.marks import card_marks, hand_marks
from referee.present.replay.photo_finish import photo_finish
from referee.present.views.shapes import Area, Drawing, Plain, Point, Still
from referee.present.words import Names
from referee.rules.phrases import LETTERS
from referee.store.clips import Clip

_SHOWS_BY_S = 1.0  # a card that has been laid is out from under the hand by then
_TEXT_SHARE = 28  # of the picture's longer side: 14 points on a phone
_FINISH_PX = 1280


class Replay:
    """Frames are numbered from 0. Step by adding 1 or -1; slow down by advancing the time given to `frame_at`."""

    def __init__(self, call: Call, clip: Clip, setup: Setup) -> None:
        self.call, self.key = call, secrets.token_hex(8)
        self.times: tuple[float, ...] = clip.times
        self.evidence: list[str] = in_words(call, setup.rules, LETTERS)
        self._clip, self._setup, self._called = clip, setup, call.original or call.event
        self._size = clip.size

    def frame_at(self, t: float) -> int:
        """The frame that is showing at that time on the match's clock."""
        return max(bisect_right(self.times, t + 1e-6) - 1, 0)

    @cached_property
    def key_frame(self) -> int:
        """The one that shows the call best."""
        event = self._called
        first = min(self.frame_at(event.t) + 1, len(self.times) - 1)
        if event.type == EventType.STALEMATE:
            return self.frame_at(event.called_at)
        showing = [
            (card.confidence > 0.9, min(self.times[n] - event.t, 0.45), -n)
            for n in range(first, self.frame_at(event.t + _SHOWS_BY_S) + 1)
            for card in self._clip.sightings[n].cards
            if card.card == str(event.card)
        ]
        return -max(showing)[2] if showing else first

    def picture(self, frame: int, *, zoom: bool = False, evidence: bool = True) -> Image:
        """BGR, at the size it was filmed. `zoom` fills it with the piles, or with the rows for a call about those."""
        if not zoom and not evidence:
            return self._clip.picture(frame)
        from referee.present.share.emoji import drawable  # a browser has no Pillow
        from referee.present.share.painter import paint

        framing, names = self._close if zoom else self._whole, drawable(self._setup.names)
        size = max(self._size) / _TEXT_SHARE
        marks = self._marks(frame, framing, size, names, evidence=True) if evidence else ()
        return paint(Drawing(*self._size, (Still(framing.area, self.key, frame, framing.crop), *marks)), [self])

    def photo_finish(self) -> Image | None:
        """For a slap: the frames either side of each contact, over the sound. None for any other call."""
        from referee.present.share.emoji import drawable
        from referee.present.share.painter import paint

        finish = photo_finish(self, drawable(self._setup.names))
        return paint(finish, [self], _FINISH_PX / finish.width) if finish else None

    def _marks(
        self, frame: int, framing: Framing, size: float, names: Names, *, evidence: bool = False
    ) -> tuple[Plain, ...]:
        """The hands in a slap, or else the cards in question. With `evidence`, every card and how sure it is."""
        self._clip._check(frame)
        event, size = self._called, round(size, 1)
        if contacts := event.evidence.contacts:
            return tuple(hand_marks(contacts, self.times[frame], framing, size, names))
        named, cards = {str(card) for card in (event.card, event.on) if card}, self._clip.sightings[frame].cards
        shown = [card for card in cards if evidence or (card.card in named if named else card.card != "back")]
        blamed = named if event.type in (EventType.ILLEGAL, EventType.FOUL) else ()
        return tuple(card_marks(shown, framing, size, blamed, sure=evidence))

    def _overlay(self, frame: int, *, zoomed: bool, evidence: bool) -> Drawing:
        """The marks in the frame's own pixels, at a size to suit the whole frame or the close view."""
        crop = (self._close if zoomed else self._whole).crop
        size, names = max(crop[2:]) / _TEXT_SHARE, self._setup.names
        marks = self._marks(frame, Framing(crop, crop), size, names, evidence=evidence)
        return Drawing(*self._size, marks)

    def _framing(self, room: Area, *, whole_table: bool = False) -> Framing:
        """A close view of the piles, or of all the cards for a call that is not about a pile."""
        event = self._called
        points = [*self._centre, *(point for hand in event.evidence.contacts for point in (hand.wrist, hand.pile))]
        if whole_table or not points or not (event.pile or event.place or event.type == EventType.CHALLENGE):
            points += [corner for marks in self._clip.sightings for card in marks.cards for corner in card.corners]
            return Framing.around(points, self._size, room, 1.15)
        return Framing.around(points, self._size, room)

    @cached_property
    def _centre(self) -> list[Point]:
        return [corner for marks in self._clip.sightings for corner in marks.centre]

    @cached_property
    def _whole(self) -> Framing:
        return Framing((0, 0, *self._size), (0, 0, *self._size))

    @cached_property
    def _close(self) -> Framing:
        return self._framing(self._whole.area)
