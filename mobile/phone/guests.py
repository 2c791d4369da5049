"""The phones that have joined. Each has a `Companion` of its own, which outlasts a reload of its page."""

import logging
import time

from referee.errors import RefereeError
from referee.present.companion import Companion
from referee.present.viewer import Client
from referee.present.wire import Wire
from referee.session.desk import Desk

MOST_PHONES = 12
_AWAY_S, _FORGOTTEN_S = 6.0, 1800.0
STOPPED = "This link has expired. The computer has stopped sharing. Scan its new code to join again."
_CROWDED = f"Too many phones have joined. Up to {MOST_PHONES} can: close the page on one, and reload this one."


class UnknownError(Exception):
    """The phone must join, or join again."""


class EndedError(RefereeError):
    """This page can go no further. The first sentence is the headline."""


class Guest:
    def __init__(self, desk: Desk, page: str, is_muted: bool, is_owner: bool) -> None:
        self.wire = Wire(Companion(desk, Client(is_remote=True, paints=is_owner), is_guest=not is_owner))
        self.viewer = self.wire.companion.viewer
        self.viewer.is_muted = is_muted
        self.page, self.seen = page, time.monotonic()
        self._count = 0  # of the pieces of news that have been made for it

    def news(self, after: str) -> tuple[int, str | None]:
        """`after` is the count that came with the last news that the page received."""
        if after != str(self._count):
            self.wire.start_again()
        news = self.wire.news()
        self._count += news is not None
        return self._count, news


class Guests:
    """Those that came by one link: the owner's, or that of a scoreboard.

    Every method waits for the desk's lock, so the thread that receives the pictures must call none.
    """

    def __init__(self, desk: Desk, *, are_owners: bool) -> None:
        self._desk, self._are_owners, self._is_closed = desk, are_owners, False
        self._by_phone: dict[str, Guest] = {}

    def join(self, phone: str, page: str, is_muted: bool) -> bool:
        """True if it is the camera, whose page has been reloaded."""
        with self._desk.lock:
            self._check_open()
            if guest := self._by_phone.get(phone):
                guest.page, guest.seen, guest.viewer.toast = page, time.monotonic(), None
                return guest.viewer.is_camera
            if len(self._by_phone) >= MOST_PHONES:
                quietest = min(self._by_phone, key=lambda name: self._by_phone[name].seen)
                if time.monotonic() - self._by_phone[quietest].seen < _AWAY_S:
                    raise EndedError(_CROWDED)
                self._forget(quietest)
            self._by_phone[phone] = Guest(self._desk, page, is_muted, self._are_owners)
            return False

    def news(self, phone: str, page: str, after: str) -> tuple[int, str | None]:
        with self._desk.lock:
            return self._guest(phone, page).news(after)

    def receive(self, phone: str, page: str, message: str) -> None:
        with self._desk.lock:
            self._guest(phone, page).wire.receive(message)

    def media(self, phone: str, page: str, path: str) -> tuple[bytes, str]:
        with self._desk.lock:
            wire = self._guest(phone, page).wire
        return wire.media(path)

    def refuse_camera(self, phone: str, page: str, why: str) -> None:
        """It is told why, and asked again what it is to be."""
        with self._desk.lock:
            guest = self._by_phone.get(phone)
            if guest and guest.page == page and guest.viewer.is_camera:
                guest.viewer.is_camera = guest.viewer.has_role = False
                guest.viewer.tell(why, "no_camera")

    def look_after(self) -> None:
        """A phone that is asleep keeps up with the match, and is not told every call at once when it wakes."""
        with self._desk.lock:
            for phone, guest in list(self._by_phone.items()):
                away = time.monotonic() - guest.seen
                try:
                    if away > _FORGOTTEN_S:
                        self._forget(phone)
                    elif away > _AWAY_S:
                        guest.wire.start_again()
                except Exception:  # the other phones must still be served
                    logging.getLogger(__name__).exception("A phone's screen failed")
                    self._by_phone.pop(phone, None)

    def close(self) -> None:
        with self._desk.lock:
            self._is_closed = True
            for phone in list(self._by_phone):
                self._forget(phone)

    def _check_open(self) -> None:
        if self._is_closed:
            raise EndedError(STOPPED)

    def _guest(self, phone: str, page: str) -> Guest:
        self._check_open()
        if (guest := self._by_phone.get(phone)) is None:
            raise UnknownError
        if guest.page != page:
            raise EndedError("The referee is open in another tab. Use that one, or reload this one.")
        guest.seen = time.monotonic()
        return guest

    def _forget(self, phone: str) -> None:
        self._by_phone.pop(phone).wire.companion.close()
