"""One call's clip, frame by frame."""

import secrets
from bisect import bisect_right
from functools import cached_property

import cv2
import numpy as np

from referee._arrays import Image
from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.match.log import Setup
from referee.match.state import Call
from referee.match.store.clips import Clip
from referee.present.replay import drawing, evidence
from referee.present.replay.photo_finish import photo_finish

_SHOWS_BY_S = 1.0  # a card that has been laid is out from under the hand by then


class Replay:
    """Frames are numbered from 0. Step by adding 1 or -1; slow down by advancing the time given to `frame_at`."""

    def __init__(self, call: Call, clip: Clip, setup: Setup) -> None:
        self.call, self.key = call, secrets.token_hex(8)
        self.times: tuple[float, ...] = clip.times
        self.evidence: list[str] = evidence.in_words(call, setup.rules)
        self._clip, self._setup, self._called = clip, setup, call.original or call.event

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
        if frame not in range(len(self.times)):
            raise RefereeError(f"There is no frame {frame}: this clip has frames 0 to {len(self.times) - 1}.")
        picture = np.asarray(cv2.imdecode(np.frombuffer(self._clip.jpegs[frame], np.uint8), cv2.IMREAD_COLOR))
        left, top, scale = self._zoom if zoom else (0.0, 0.0, 1.0)
        warp = np.array([(scale, 0, -left * scale), (0, scale, -top * scale), (0, 0, 1)])
        if zoom:
            picture = cv2.warpAffine(picture, warp[:2], self._size, flags=cv2.INTER_CUBIC)
        for mark in self._marks(frame) if evidence else ():
            drawing.draw_mark(picture, mark, warp)
        return picture

    def photo_finish(self) -> Image | None:
        """For a slap: the frames either side of each contact, over the sound. None for any other call."""
        if not self._called.evidence.contacts:
            return None
        return photo_finish(self._called, self._clip, lambda frame: self.picture(frame, zoom=True))

    def _at_a_glance(self) -> Image:
        """The one picture that best settles it. An illegal card hides the card it fell on, so that is shown too."""
        if (finish := self.photo_finish()) is not None:
            return finish
        event, after = self._called, self.picture(self.key_frame, zoom=True)
        earlier = range(self.frame_at(event.t - 0.25) + 1) if event.on else ()
        showing = [n for n in earlier if any(c.card == str(event.on) for c in self._clip.sightings[n].cards)]
        if not showing:
            return after
        before = self.picture(showing[-1], zoom=True)
        for picture, when in ((before, "Before"), (after, "After")):
            drawing.label(picture, when, (0, 0), (32, 28, 26), max(self._size) // 32)
        return np.hstack([before, np.zeros_like(after[:, :8]), after])

    def _marks(self, frame: int) -> list[drawing.Mark]:
        event, t = self._called, self.times[frame]
        if contacts := event.evidence.contacts:
            near = [contact for contact in contacts if -0.25 < t - contact.t < 0.6]
            return [drawing.hand_mark(contact, down=t >= contact.t) for contact in near]
        blamed = {str(card) for card in (event.card, event.on) if card}
        return [
            drawing.card_mark(card, sure=True, in_question=card.card in blamed)
            for card in self._clip.sightings[frame].cards
        ]

    @cached_property
    def _size(self) -> tuple[int, int]:
        height, across = np.asarray(cv2.imdecode(np.frombuffer(self._clip.jpegs[0], np.uint8), 0)).shape
        return across, height

    @cached_property
    def _zoom(self) -> tuple[float, float, float]:
        """The left, top and scale of the close view."""
        event, sightings, size = self._called, self._clip.sightings, np.array(self._size)
        points = [corner for sighting in sightings for corner in sighting.centre]
        points += [point for contact in event.evidence.contacts for point in (contact.wrist, contact.pile)]
        if not points or not (event.pile or event.place or event.type == EventType.CHALLENGE):
            points += [corner for sighting in sightings for card in sighting.cards for corner in card.corners]
        if not points:
            return 0, 0, 1
        low, high = np.min(points, axis=0), np.max(points, axis=0)
        scale = float(np.clip((size / np.maximum((high - low) * 1.35, 1)).min(), 1, 4))
        left, top = np.clip((low + high - size / scale) / 2, 0, size - size / scale).tolist()
        return left, top, scale
