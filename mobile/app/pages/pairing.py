"""The QR code that a phone scans."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.sources import Own
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import column, row, side_by_side, sized
from mobile.app.widgets.controls import Action, Look, PushButton
from mobile.app.widgets.picture import Picture
from mobile.app.widgets.text import Text
from mobile.phone.instructions import NO_PHONE_YET, STEPS, WARNING, WAYS_PAST
from referee.errors import RefereeError

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class Pairing(Sheet):
    """With no `paired`, it only invites a scoreboard, and the camera stays as it is."""

    widest = 860

    def __init__(self, app: RefereeApp, paired: Action | None = None) -> None:
        super().__init__(app)
        self._paired = paired
        self._trouble: str | None = None
        self._is_unreached = False

    def enter(self) -> None:
        try:
            self.app.sources.serve_phones(self.app.store.folder).follow(self.app.session)
        except RefereeError as error:
            self._trouble = str(error)

    def build(self) -> Widget:
        server = self.app.sources.phones
        if server is None:
            return self.carded("Use a phone", Text(self._trouble or "", 17))
        code = sized(Picture(), 220 if theme.is_cramped() else 320)
        dark = np.array(server.code(), np.uint8).repeat(8, axis=0).repeat(8, axis=1)
        code.show(np.dstack([255 - 255 * dark] * 3))
        steps = [Text(f"{number}. {step}", 17) for number, step in enumerate(STEPS, start=1)]
        ways = [column(Text(system, bold=True), Text(way, 15, theme.SOFT), gap=0) for system, way in WAYS_PAST]
        advice = Text(NO_PHONE_YET, 15, theme.ROSE) if self._is_unreached else None
        words = column(advice, *steps, Text(WARNING, 15, theme.GOLD), *ways, gap=10)
        scan = column(code, Text(server.url, 13, theme.SOFT, align="center"), gap=6)
        scan.size_hint_x = 0.75 if theme.shape() == Shape.WIDE else 1
        stop = (
            PushButton("Stop sharing", self._stop, "close")
            if self._paired or self.app.sources.chosen != Own.PHONE
            else None
        )
        footer = row(stop, PushButton("Done", self.back, look=Look.PRIMARY))
        return self.carded(
            "Use a phone", side_by_side(scan, words, stacked=theme.shape() != Shape.WIDE, gap=20), footer=footer
        )

    def tick(self, seconds: float) -> None:
        sources = self.app.sources
        if sources.phones and sources.phones.is_unreached != self._is_unreached:
            self._is_unreached = not self._is_unreached
            self.rebuild()
        if self._paired and sources.phones and sources.phones.has_camera and sources.chosen != Own.PHONE:
            sources.choose(Own.PHONE)
            self.back()
            self._paired()

    def _stop(self) -> None:
        was_the_camera = self.app.sources.chosen == Own.PHONE
        self.app.sources.stop_serving()
        self.back()
        if was_the_camera and self._paired:
            self._paired()
