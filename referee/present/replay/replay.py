"""One call's clip, frame by frame."""

import secrets
from bisect import bisect_right
from functools import cached_property

from referee.judging.events import EventType
from referee.present.replay.framing import Framing
from referee.present.replay.marks import card_marks, hand_marks
from referee.present.views.shapes import Area, Drawing, Plain, Point
from referee.present.words import Names
from referee.store.footage import Footage

EVIDENCE = "-evidence"  # after a replay's key, it names the same frames with the marks of the evidence view
_SHOWS_BY_S = 1.0  # a card that has been laid is out from under the hand by then
TEXT_SHARE = 28  # of the picture's longer side: 14 points on a phone


class Replay:
    """Frames are numbered from 0. Step by adding 1 or -1; slow down by advancing the time given to `frame_at`."""

    def __init__(self, footage: Footage) -> None:
        call, clip, setup = footage.call, footage.clip, footage.setup
        self.call, self.key = call, secrets.token_hex(8)
        self.times: tuple[float, ...] = clip.times
        self.clip, self.setup, self.called = clip, setup, call.original or call.event
        self.size = clip.size

    def frame_at(self, t: float) -> int:
        """The frame that is showing at that time on the match's clock."""
        return max(bisect_right(self.times, t + 1e-6) - 1, 0)

    @cached_property
    def key_frame(self) -> int:
        """The one that shows the call best."""
        event = self.called
        first = min(self.frame_at(event.t) + 1, len(self.times) - 1)
        if event.type == EventType.STALEMATE:
            return self.frame_at(event.called_at)
        showing = [
            (card.confidence > 0.9, min(self.times[n] - event.t, 0.45), -n)
            for n in range(first, self.frame_at(event.t + _SHOWS_BY_S) + 1)
            for card in self.clip.sightings[n].cards
            if card.card == str(event.card)
        ]
        return -max(showing)[2] if showing else first

    def marks(
        self, frame: int, framing: Framing, size: float, names: Names, *, evidence: bool = False
    ) -> tuple[Plain, ...]:
        """The hands in a slap, or else the cards in question. With `evidence`, every card and how sure it is."""
        self.clip.check(frame)
        event, size = self.called, round(size, 1)
        if contacts := event.evidence.contacts:
            return tuple(hand_marks(contacts, self.times[frame], framing, size, names))
        named, cards = {str(card) for card in (event.card, event.on) if card}, self.clip.sightings[frame].cards
        shown = [card for card in cards if evidence or (card.card in named if named else card.card != "back")]
        blamed = named if event.type in (EventType.ILLEGAL, EventType.FOUL) else ()
        return tuple(card_marks(shown, framing, size, blamed, sure=evidence))

    def overlay(self, frame: int, *, zoomed: bool, evidence: bool) -> Drawing:
        """The marks in the frame's own pixels, at a size to suit the whole frame or the close view."""
        crop = (self.close if zoomed else self.whole).crop
        size, names = max(crop[2:]) / TEXT_SHARE, self.setup.names
        marks = self.marks(frame, Framing(crop, crop), size, names, evidence=evidence)
        return Drawing(*self.size, marks)

    def framing(self, room: Area, *, whole_table: bool = False) -> Framing:
        """A close view of the piles, or of all the cards for a call that is not about a pile."""
        event = self.called
        points = [*self.centre, *(point for hand in event.evidence.contacts for point in (hand.wrist, hand.pile))]
        if whole_table or not points or not (event.pile or event.place or event.type == EventType.CHALLENGE):
            points += [corner for marks in self.clip.sightings for card in marks.cards for corner in card.corners]
            return Framing.around(points, self.size, room, 1.15)
        return Framing.around(points, self.size, room)

    @cached_property
    def centre(self) -> list[Point]:
        return [corner for marks in self.clip.sightings for corner in marks.centre]

    @cached_property
    def whole(self) -> Framing:
        return Framing((0, 0, *self.size), (0, 0, *self.size))

    @cached_property
    def close(self) -> Framing:
        return self.framing(self.whole.area)
