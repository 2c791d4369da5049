"""Plays one clip: scrub, step, slow motion, zoom and the photo finish."""

from functools import partial

from mobile.app import theme
from mobile.app.widgets.boxes import Box, row
from mobile.app.widgets.controls import Look, PushButton, Scrubber
from mobile.app.widgets.picture import Picture
from referee.present.replay.replay import Replay

_FINISH = ("Photo finish", "Photo")  # with room, and without
_SPEEDS = {"Normal": 1.0, "4x slower": 0.25, "10x slower": 0.1}


class Viewing:
    """Where the viewer has got to. It outlives the widgets, which are rebuilt when the tablet is turned."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.t = replay, replay.times[replay.key_frame]
        self.is_playing = self.is_zoomed = False
        self.speed = next(iter(_SPEEDS))
        self.finish = replay.photo_finish()
        self.shows_finish = False

    @property
    def frame(self) -> int:
        return self.replay.frame_at(self.t)


class ClipPlayer(Box):
    def __init__(self, viewing: Viewing) -> None:
        self._viewing, self._picture, self._times = viewing, Picture(), viewing.replay.times
        self._shown: object = None
        self._scrubber = Scrubber(self._part(viewing.replay.call.event.t), self._seek)
        tool = partial(PushButton, height=56 if theme.is_cramped() else 62, stacked=True)
        self._play, self._speed = tool("Play", self._toggle_play, "play"), tool("Speed", self._next_speed, "slow")
        self._zoom, self._finish = (
            tool("Zoom", self._toggle_zoom, "zoom"),
            tool(_FINISH[theme.is_cramped()], self._toggle_finish, "photo_finish"),
        )
        back, on = tool("Earlier", partial(self._step, -1), "left"), tool("Later", partial(self._step, 1), "right")
        self._speed.size_hint_x = 1.3
        tools = row(
            back,
            self._play,
            on,
            self._speed,
            self._zoom,
            None if viewing.finish is None else self._finish,
            gap=4 if theme.is_cramped() else 8,
        )
        super().__init__([self._picture, self._scrubber, tools], vertical=True, gap=2, fills=True)

    def tick(self, seconds: float) -> None:
        viewing = self._viewing
        if viewing.is_playing:
            viewing.t += seconds * _SPEEDS[viewing.speed]
            viewing.is_playing = viewing.t < self._times[-1]
        shown = viewing.frame, viewing.is_zoomed, viewing.shows_finish, viewing.is_playing, viewing.speed
        if shown == self._shown:
            return
        self._shown = shown
        self._picture.show(
            viewing.finish if viewing.shows_finish else viewing.replay.picture(viewing.frame, zoom=viewing.is_zoomed)
        )
        self._scrubber.show(self._part(viewing.t))
        self._play.show(*(("Pause", "pause") if viewing.is_playing else ("Play", "play")))
        self._speed.show(viewing.speed)
        self._zoom.show(
            "Unzoom" if viewing.is_zoomed else "Zoom", look=Look.CHOSEN if viewing.is_zoomed else Look.PLAIN
        )
        self._finish.show(
            "Video" if viewing.shows_finish else _FINISH[theme.is_cramped()],
            look=Look.CHOSEN if viewing.shows_finish else Look.PLAIN,
        )

    def _part(self, t: float) -> float:
        return min(max((t - self._times[0]) / max(self._times[-1] - self._times[0], 1e-6), 0), 1)

    def _go_to(self, t: float) -> None:
        self._viewing.t, self._viewing.is_playing, self._viewing.shows_finish = t, False, False

    def _seek(self, part: float) -> None:
        self._go_to(self._times[0] + part * (self._times[-1] - self._times[0]))

    def _step(self, frames: int) -> None:
        self._go_to(self._times[min(max(self._viewing.frame + frames, 0), len(self._times) - 1)])

    def _toggle_play(self) -> None:
        viewing, playing = self._viewing, self._viewing.is_playing
        self._go_to(viewing.t if playing or viewing.t < self._times[-1] else self._times[0])
        viewing.is_playing = not playing

    def _next_speed(self) -> None:
        names = list(_SPEEDS)
        self._viewing.speed = names[(names.index(self._viewing.speed) + 1) % len(names)]

    def _toggle_zoom(self) -> None:
        self._viewing.is_zoomed, self._viewing.shows_finish = not self._viewing.is_zoomed, False

    def _toggle_finish(self) -> None:
        self._viewing.shows_finish, self._viewing.is_playing = not self._viewing.shows_finish, False
