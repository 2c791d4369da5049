"""Plays one clip: scrub, step, slow motion, zoom, sound and the photo finish."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets.controls import RADIUS, ButtonPart
from mobile.app.widgets.groups import Holder
from mobile.app.widgets.part import Part
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.shapes import paint
from mobile.app.widgets.text import Paragraph
from mobile.app.widgets.textures import cropped, fitted, uploaded
from referee.errors import RefereeError
from referee.present.views import palette
from referee.present.views.blocks import Button, Clip
from referee.present.views.commands import Command, command
from referee.present.views.shapes import Area

_KNOB = 13  # its radius
_KEYS = {32: "play", 276: "earlier", 275: "later", ord("s"): "speed", ord("z"): "zoom", ord("f"): "finish"}


class Scrubber(Part[tuple[float, float]]):
    """Its block is how far along the knob is, and the notch for the call."""

    def draw(self, pen: Pen, width: float, height: float) -> None:
        (part, notch), length, y = self.block, width - 2 * _KNOB, height / 2
        pen.patch((_KNOB, y - 3, length, 6), palette.LINE, 3)
        pen.patch((_KNOB, y - 3, length * part, 6), palette.GOLD, 3)
        pen.patch((_KNOB + length * notch - 2, y - 18, 4, 36), palette.INK, 2)
        pen.disc((_KNOB + length * part, y), _KNOB, palette.GOLD)

    def on_touch_down(self, touch: Any) -> bool:
        if is_touched := self.is_touched(touch):
            touch.grab(self)
            self._send("seek", touch)
        return is_touched

    def on_touch_move(self, touch: Any) -> bool:
        return touch.grab_current is self and self._send("seek", touch)

    def on_touch_up(self, touch: Any) -> bool:
        return touch.grab_current is self and self._send("settle", touch)

    def _send(self, name: str, touch: Any) -> bool:
        part = (self.local(touch)[0] - _KNOB) / (self.area[2] - 2 * _KNOB)
        self.link.send(command(name, min(max(part, 0), 1)), None)
        return True


class Player(Holder[Clip]):
    t: float
    _speed: int

    def build(self) -> None:
        super().build()
        self._outer, self.link = self.link, replace(self.link, send=self._obey)
        self._scrubber, self._texture = Scrubber((0, 0), self.link), None
        self.add_widget(self._scrubber)
        self._ticked: float | None = None
        self._start()

    def show(self, block: Clip) -> None:
        before, self.block = self.block, block
        if block.times != before.times:
            self.stop()
            self._start()
        self.shows_finish &= block.finish is not None

    @property
    def frame(self) -> int:
        return max(bisect_right(self.block.times, self.t + 1e-6) - 1, 0)

    def state(self) -> object:
        return self.frame, self.is_zoomed, self.shows_finish

    def height_for(self, width: float) -> float:
        """With room for the photo finish too, so that the controls keep still."""
        shapes = [self.block.size, *([(finish.width, finish.height)] if (finish := self.block.finish) else [])]
        return max(width * down / across for across, down in shapes) + theme.TOUCH + _tools()

    def arrange(self, area: Area) -> None:
        left, top, width, height = area
        self._scrubber.show((self._part(self.t), self._part(self.block.call_t)))
        self._scrubber.place((left, top + height - _tools() - theme.TOUCH, width, theme.TOUCH))
        self.hold(self._buttons())
        tools: list[ButtonPart] = self.held
        gap = theme.sized(8, 4)
        shares = [1.3 if tool.block.command.name == "finish" else 1 for tool in tools]  # its label is the longest
        unit = (width - gap * (len(tools) - 1)) / sum(shares)
        for tool, share in zip(tools, shares, strict=True):
            tool.is_stacked = True
            tool.place((left, top + height - _tools(), unit * share, _tools()))
            left += unit * share + gap

    def tick(self, now: float) -> None:
        if self.is_playing:
            before, last = self.frame, self.block.times[-1]
            self.t = min(self.t + (now - (self._ticked or now)) * self.block.speeds[self._speed][1], last)
            self._ticked = now
            if self.t >= last:
                self.pause()
            elif self.frame != before:
                self.place(self.area)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        clip, media, height = self.block, self.link.companion.media, height - theme.TOUCH - _tools()
        if self.shows_finish and clip.finish:
            area = fitted((clip.finish.width, clip.finish.height), width, height)
            paint(pen.within(area[:2], area[2] / clip.finish.width), clip.finish, media)
            return
        crop = clip.zoom if self.is_zoomed else (0, 0, *clip.size)
        area = fitted(crop[2:], width, height)
        try:
            image, marks = media.picture(clip.key, self.frame), media.marks(clip.key, self.frame, zoomed=self.is_zoomed)
        except RefereeError as error:
            pen.patch(area, palette.PANEL, RADIUS)
            why = Paragraph(str(error), 16, area[2] - 32, align="center")
            pen.paragraph(why, area[0] + 16, (height - why.height) / 2, palette.SOFT)
            return
        self._texture, scale = uploaded(cropped(image, crop), dp(area[2]), self._texture), area[2] / crop[2]
        pen.picture(self._texture, area)
        with pen.clipped(area):
            paint(pen.within((area[0] - crop[0] * scale, area[1] - crop[1] * scale), scale), marks, media, dp(11))

    def press(self, key: int) -> bool:
        """False for a key that means nothing here."""
        if name := _KEYS.get(key):
            self._obey(Command(name), None)
        return name is not None

    def pause(self) -> None:
        if self.is_playing:
            self._rest_at(self.t)
            self.place(self.area)

    def stop(self) -> None:
        """As `pause`, but the screen is not told."""
        self.is_playing = False
        self.link.speaker.stop_replay()

    def _start(self) -> None:
        self.t, self._speed = self.block.times[self.block.key_frame], 0
        self.is_playing = self.is_zoomed = self.shows_finish = self._has_moved = False

    def _buttons(self) -> list[Button]:
        clip, labels = self.block, self.block.labels
        play = "pause" if self.is_playing else "play"
        zoom = Button(labels["unzoom" if self.is_zoomed else "zoom"], Command("zoom"), "zoom")
        finish = Button(labels["video" if self.shows_finish else "finish"], Command("finish"), "photo_finish")
        switches = [(zoom, self.is_zoomed), *[(finish, self.shows_finish)] * bool(clip.finish)]
        return [
            Button(labels["earlier"], Command("earlier"), "left"),
            Button(labels[play], Command("play"), play),
            Button(labels["later"], Command("later"), "right"),
            Button(clip.speeds[self._speed][0], Command("speed"), "slow"),
            *(replace(button, look="chosen") if is_on else button for button, is_on in switches),
        ]

    def _obey(self, order: Command, _: object) -> None:
        times = self.block.times
        match order.name, order.args:
            case "seek", (float(part) | int(part),):
                self.stop()
                self.t, self.shows_finish = times[0] + part * (times[-1] - times[0]), False
            case "settle", _:
                self._rest_at(self.t)
            case (("earlier" | "later") as way, _):
                self._rest_at(times[min(max(self.frame + (1 if way == "later" else -1), 0), len(times) - 1)])
            case "play", _:
                goes_on = self._has_moved and self.t < times[-1]  # it opens on the call, which is near its end
                self._rest_at(self.t) if self.is_playing else self._play(self.t if goes_on else times[0])
            case "speed", _:
                self._speed = (self._speed + 1) % len(self.block.speeds)
                if self.is_playing:
                    self._play(self.t)
            case "zoom", _:
                self.is_zoomed, self.shows_finish = not self.is_zoomed, False
            case "finish", _ if self.block.finish:
                self.pause()
                self.shows_finish = not self.shows_finish
        self.place(self.area)

    def _play(self, t: float) -> None:
        """Slow motion is silent."""
        self.stop()
        clip = self.block
        if clip.has_sound and clip.speeds[self._speed][1] == 1:
            with suppress(RefereeError):  # the picture says why
                if sound := self.link.companion.media.sound(clip.key):
                    self.link.speaker.replay(sound, t - clip.times[0])
        self.t, self.shows_finish, self._ticked = t, False, None
        self.is_playing = self._has_moved = True

    def _rest_at(self, t: float) -> None:
        self.stop()
        self.t, self.shows_finish, self._has_moved = t, False, True
        if self.block.paused:
            self._outer.send(self.block.paused, self.block.times[self.frame])

    def _part(self, t: float) -> float:
        first, last = self.block.times[0], self.block.times[-1]
        return min(max((t - first) / max(last - first, 1e-6), 0), 1)


def _tools() -> float:
    return theme.sized(60, 52)
