"""The one phone that is the camera. Its times are put on the feed's clock, and its frames into the feed."""

import cv2

from mobile.phone.messages import OWN_SOUND, PICTURE, SOUND, Part, RefusedError, parts
from referee.capture.arrays import Image
from referee.capture.feed import Feed
from referee.capture.frames import Sound

GONE_S = 3.0  # after this long with no picture, another phone may be the camera
_QUIET_S = 1.5
_AHEAD_S, _STALE_S = 2.0, 1.0
_WAITING = 'Open the link on the phone, and choose "Be the camera".'
_STOPPED = "The phone has stopped sending. Check its Wi-Fi, and keep its page on screen."
_RELOADED = "The phone's page has been reloaded."


class TakenError(Exception):
    """Another phone is the camera."""


class Uplink:
    """For one thread."""

    def __init__(self, feed: Feed) -> None:
        self.feed, feed.trouble = feed, _WAITING
        self.offset: float | None = None  # from the phone's clock to the feed's
        self._phone = self._page = ""
        self._heard = self._fresh = self._placed = float("-inf")  # on the feed's clock
        self._latest = dict.fromkeys((PICTURE, SOUND), float("-inf"))  # on the phone's
        self._size: tuple[int, int] | None = None

    @property
    def is_sending(self) -> bool:
        return self.feed.now() - self._fresh < _QUIET_S

    def watch(self) -> None:
        if not self.is_sending and self._size:
            self.feed.trouble = _STOPPED

    def interrupt(self, phone: str) -> None:
        """Its page has been reloaded. The players are told at once, and not when its pictures are missed."""
        if phone == self._phone and self._size:
            self.feed.trouble = _RELOADED

    def claim(self, phone: str, page: str) -> None:
        """`phone` outlasts a reload. `page` does not, and nor does the clock that goes with it."""
        if phone != self._phone and self.feed.now() - self._heard < GONE_S:
            raise TakenError
        if (phone, page) != (self._phone, self._page):
            self.offset, self._latest = None, dict.fromkeys(self._latest, float("-inf"))
        self._phone, self._page, self._heard = phone, page, self.feed.now()

    def receive(self, phone: str, page: str, message: bytes) -> None:
        """A message that is refused leaves no trace."""
        if (phone, page) != (self._phone, self._page):
            raise TakenError
        found, now = parts(message), self.feed.now()
        newest = max(part.t for part in found)
        # A phone's clock stands still while it sleeps, so one that stays behind is set again.
        is_adrift = self.offset is None or (now - self._fresh > GONE_S and abs(newest + self.offset - now) > _STALE_S)
        offset = now - newest if is_adrift or self.offset is None else self.offset
        latest = self._in_order(found)
        if newest + offset > now + _AHEAD_S:
            raise RefusedError("a time lies in the future")
        fresh = [part for part in found if part.t + offset > now - _STALE_S]
        pictures = [(part.t + offset, part.picture()) for part in fresh if part.kind == PICTURE]
        sounds = [Sound(p.t + offset, p.samples(), bool(p.flags & OWN_SOUND)) for p in fresh if p.kind == SOUND]
        self.offset, self._latest, self._heard = offset, latest, now
        for sound in sounds:
            self.feed.hear(sound)
        for t, picture in pictures:
            if t > self._placed:
                self._placed, self._fresh = t, now
                self.feed.put(t, self._steady(picture))

    def _in_order(self, found: list[Part]) -> dict[int, float]:
        latest = dict(self._latest)
        for part in found:
            if part.t <= latest[part.kind]:
                raise RefusedError("a part is out of order")
            latest[part.kind] = part.t
        return latest

    def _steady(self, picture: Image) -> Image:
        """On slow Wi-Fi the phone sends smaller pictures. They are enlarged again, so no card seems to move."""
        height, width = picture.shape[:2]
        size = self._size
        if size is None or abs(width / height - size[0] / size[1]) > 0.02 or width > size[0]:
            size = self._size = width, height
        return picture if size == (width, height) else cv2.resize(picture, size)
