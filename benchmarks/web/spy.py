"""Runs in the browser beside the referee, and notes what it sees and calls."""

from typing import Any, NamedTuple

from referee.capture.arrays import Image
from referee.pipeline import Moment
from referee.present.json_lines import event_line
from referee.session.refereeing import Refereeing

FPS = 30
BITS, DOT = 16, 4  # a camera's frame carries its number in a row of dots, so that its true time is known


def stamp(picture: Image, number: int) -> None:
    """Each bit is a light dot and a dark one, so that a still table stays as bright from frame to frame."""
    for bit in range(BITS):
        for side in (0, 1):
            picture[:DOT, (2 * bit + side) * DOT :][:, :DOT] = 255 * (number >> bit & 1 ^ side)


def _number_on(picture: Image) -> int:
    return sum((level > 127) << bit for bit, level in enumerate(picture[1, 1 : BITS * 2 * DOT : 2 * DOT, 1].tolist()))


class Seen(NamedTuple):
    t: float  # on the match's clock
    number: int
    is_look: bool
    searched: int  # the frames in which cards were read: this one, and any since the look before
    passed: int  # the frames just before it that were passed over, since the picture was at rest


class Spy:
    def __init__(self, driver: Any) -> None:
        self.calls: list[dict[str, Any]] = []
        self.frames: list[Seen] = []
        self._fresh: tuple[Image, float, int] | None = None
        self._stamps = 0
        # Only a benchmark needs to see every frame.
        publish, evened = Refereeing._publish, driver._ticks.evened  # noqa: SLF001

        def noting(session: Refereeing, moment: Moment, watched_s: float) -> None:
            self._note(moment)
            publish(session, moment, watched_s)

        def counting(stamp: float) -> float:
            self._stamps += 1
            return float(evened(stamp))

        Refereeing._publish, driver._ticks.evened = noting, counting  # type: ignore[method-assign, assignment]  # noqa: SLF001
        driver.desk.on_call.append(lambda _, call: self.calls.append(event_line(call.event)))

    def _note(self, moment: Moment) -> None:
        t, picture, look = moment.frame.t, moment.frame.picture, moment.detections.look
        if self._fresh is None or picture is not self._fresh[0]:  # a repeat bears an old number
            self._fresh = picture, t, _number_on(picture)
        number = self._fresh[2] + round((t - self._fresh[1]) * FPS)
        searched = 1 + bool(look.skipped) if look else 0
        self.frames.append(Seen(t, number, bool(look), searched, max(self._stamps - 1, 0)))
        self._stamps = 0
