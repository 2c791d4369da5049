"""For how long the banner and the toast stay."""

from dataclasses import replace

from referee.present.announcements import Announcement, Kind
from referee.present.views import palette
from referee.present.views.window import Banner, Toast, Window

_BEAT_S = 0.9
_COUNTING = Banner(0, Announcement(Kind.READY, "", "", ""), "ready", palette.BLUE, palette.INK, _BEAT_S)


class Showing:
    """Each shows once, though the window goes on holding it."""

    def __init__(self) -> None:
        self.banner: Banner | None = None
        self.toast: Toast | None = None
        self._given: Banner | None = None
        self._toast_number: int | None = None
        self._banner_until = self._toast_until = 0.0

    def follow(self, window: Window, now: float, *, is_counting: bool) -> None:
        if window.banner != self._given:
            self.banner = self._given = window.banner
            self._banner_until = now + window.banner.seconds if window.banner else 0
        if self.banner and now > self._banner_until and not (is_counting and self.banner.said.countdown):
            self.banner = None
        if window.toast and window.toast.number != self._toast_number:
            self.toast, self._toast_number = window.toast, window.toast.number
            self._toast_until = now + window.toast.seconds
        if window.toast is None or now > self._toast_until:
            self.toast = None

    def beat(self, word: str, now: float) -> None:
        """A word of the countdown takes the banner's place, in its colours if the countdown is its own."""
        banner = self._given if self._given and self._given.said.countdown else _COUNTING
        said = replace(banner.said, headline=word, detail="", countdown=(word,))
        self.banner, self._banner_until = replace(banner, said=said), now + _BEAT_S

    def stop_counting(self) -> None:
        if self.banner and self.banner.said.countdown:
            self.dismiss()

    def dismiss(self) -> None:
        self.banner = None
