"""Lays out a whole screen, and a sheet that lies over one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mobile.app import theme
from mobile.app.widgets.bars import Footer, Header
from mobile.app.widgets.blocks import DrawingPart
from mobile.app.widgets.camera import CameraPart
from mobile.app.widgets.groups import GroupPart
from mobile.app.widgets.notices import least_banner
from mobile.app.widgets.part import Part, inset, narrowed
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.player import Player
from mobile.app.widgets.scoreboard import ScoreboardPart
from mobile.app.widgets.scroller import Scroller
from referee.present.views import palette
from referee.present.views.blocks import Block, Camera, Clip, Group, Scoreboard, Text, some
from referee.present.views.commands import Command
from referee.present.views.plain import controls
from referee.present.views.shapes import Area, Drawing
from referee.present.views.window import View

_STAGES: dict[type, type[Part[Any]]] = {
    Camera: CameraPart,
    Clip: Player,
    Scoreboard: ScoreboardPart,
    Drawing: DrawingPart,
}
_WIDEST = (720, 720, 1120, 1400)  # by the number of columns
_NOWHERE: Area = (-1e4, 0, 0, 0)


class _Room:
    """What is left of an area, as strips are taken from its top and its foot."""

    def __init__(self, area: Area) -> None:
        self.left, self.top, self.width, self.height = area

    @property
    def rest(self) -> Area:
        return self.left, self.top, self.width, self.height

    def take(self, height: float, *, foot: bool = False) -> Area:
        strip = self.left, self.top + (self.height - height) * foot, self.width, height
        used = height + theme.sized(12, 8) if height else 0
        self.top, self.height = self.top + used * (not foot), self.height - used
        return strip

    def give(self, part: Part[Any], *, foot: bool = False, widest: float = 1e6) -> None:
        part.place(narrowed(self.take(part.height_for(min(self.width, widest)), foot=foot), widest))


def _as_a_cover(view: View) -> View:
    """The title goes under the picture that the view opens with, and both are large."""
    (picture, *words), *others = view.columns
    assert isinstance(picture, Drawing)
    picture = replace(picture, tallest=round(min(theme.room()[1] * 0.42, theme.sized(330, 190))))
    return replace(view, title="", columns=((picture, Text(view.title, "huge", centred=True), *words), *others))


class _Framed(Part[View]):
    @property
    def opening(self) -> Block | None:
        return next((column[0] for column in self.block.columns[:1] if column), None)

    @property
    def is_cover(self) -> bool:
        """The first screen of all."""
        return self.block.back is None and isinstance(self.opening, Drawing)

    def build(self) -> None:
        view = self.block
        self.header, self.footer = Header(view, self.link), Footer(view.footer, self.link)
        self.columns = Scroller((), self.link)
        for part in (self.header, self.columns, self.footer):
            self.add_widget(part)

    def show(self, block: View) -> None:
        if block.title != self.block.title:  # a round's screen can turn into the result of the match
            self.columns.scroll_to(0)
        self.block = block
        block = _as_a_cover(block) if self.is_cover else block
        self.header.show(block)
        self.columns.show((sum(block.columns, ()),) if block.stage else block.columns, centred=self.is_cover)
        self.footer.show(block.footer)


class Page(_Framed):
    """A banner takes its room from the stage, or from the foot of the columns, so that no control moves."""

    def build(self) -> None:
        self._outer, self.link = self.link, replace(self.link, send=self._send)
        super().build()
        self._top, self._status = GroupPart(Group(()), self.link), GroupPart(Group(()), self.link)
        self.add_widget(self._top)
        self.add_widget(self._status)
        self.stage: Part[Any] | None = None
        self.banner_height: Callable[[float], float] | None = None  # at a given width, while there is one
        self.banner_areas: list[Area] = []  # a second is for the player opposite
        self._stage_needs = 0.0

    def show(self, block: View) -> None:
        super().show(block)
        self._top.show(Group(block.top))
        self._status.show(Group(some(block.status)))
        if self.stage and type(self.stage.block) is type(block.stage):
            self.stage.show(block.stage)
            return
        if self.stage:
            self.fall_silent()
            self.remove_widget(self.stage)
        self.stage = _STAGES[type(block.stage)](block.stage, self._outer) if block.stage else None
        if self.stage:
            self.add_widget(self.stage)

    def fall_silent(self) -> None:
        if isinstance(self.stage, Player):
            self.stage.stop()

    def tick(self, now: float) -> None:
        super().tick(now)
        if isinstance(self.stage, CameraPart) and self.stage.height_for(1) != self._stage_needs:
            self.place(self.area)

    def arrange(self, area: Area) -> None:
        self.banner_areas = []
        area = inset(area, theme.sized(20, 10), theme.sized(16, 8))
        if self.stage is None:
            self._plain(area)
            return
        self._stage_needs = self.stage.height_for(1)
        if area[2] > area[3] and (self.block.columns or theme.is_cramped()):
            self._lying(_Room(area))
        else:
            self._upright(_Room(area), self.stage)

    def _plain(self, area: Area) -> None:
        """The cover, and a page that is only a notice, are in the middle of the window."""
        count = 1 if theme.is_upright() else min(sum(map(bool, self.block.columns)), 3)
        is_notice = isinstance(first := self.opening, Text) and first.centred and len(self.block.columns) == 1
        is_centred = self.is_cover or is_notice
        room = _Room(narrowed(area, 560 if self.is_cover and count == 1 else _WIDEST[count]))
        self._frame(room)
        room.give(self._top)
        room.give(self._status)
        above = max(room.height - self.columns.height_for(room.width), 0) * 0.45 * is_centred
        room.top, room.height = room.top + above, room.height - above
        if self.banner_height:
            self.banner_areas = [room.take(self.banner_height(room.width), foot=True)]
        self.columns.place(room.rest)

    def _frame(self, room: _Room) -> None:
        """A phone on its side is short of height, so there the footer's buttons go beside the title."""
        wide = max(self.footer.least_width(), 220)
        if self.block.footer and theme.room()[1] < 440 and wide <= room.width * 0.55:
            left, top, width, height = room.take(self.footer.height_for(wide))
            self.header.place((left, top, width - wide - 10, height))
            self.footer.place((left + width - wide, top, wide, height))
        else:
            room.give(self.header)
            room.give(self.footer, foot=True, widest=720)

    def _lying(self, room: _Room) -> None:
        """On a phone the title goes beside the stage, which needs all the height that there is."""
        if not theme.is_cramped():
            room.give(self.header)
        wide, gap = min(theme.sized(380, 310), room.width * 0.42), theme.sized(20, 10)
        side = _Room((room.left + room.width - wide, room.top, wide, room.height))
        room.width -= wide + gap
        if theme.is_cramped():
            side.give(self.header)
        side.give(self.footer, foot=True)
        self.columns.place(side.rest)
        self._staged(room)

    def _upright(self, room: _Room, stage: Part[Any]) -> None:
        room.give(self.header)
        room.give(self.footer, foot=True, widest=900)
        if self.block.columns:
            around = _Room(room.rest)
            around.take(self._above_stage(room.width))
            around.take(self._status.height_for(room.width))
            tall = stage.whole_height(room.width) if isinstance(stage, DrawingPart) else stage.height_for(room.width)
            tall = min(1e6 if isinstance(stage, ScoreboardPart) else tall, around.height * 0.68)
            self.columns.place(room.take(around.height - tall - theme.sized(12, 8), foot=True))
        else:
            self.columns.place(_NOWHERE)
        self._staged(room)

    def _staged(self, room: _Room) -> None:
        """The banner stands in for what is above the stage, unless that can be tapped."""
        assert self.stage
        view, height = self.block, self.banner_height(room.width) if self.banner_height else 0
        is_facing = any(isinstance(one, Scoreboard) and one.facing for one in (view.stage, *view.top))
        if height and is_facing:
            self.banner_areas.append(room.take(max(height, self._status.height_for(room.width)), foot=True))
            self._status.place(_NOWHERE)
        else:
            room.give(self._status, foot=True)
        if height and not any(controls(view.top)):
            height = max(height, self._above_stage(room.width))
            self._top.place((_NOWHERE[0], *self._top.area[1:]))
        else:
            strip = room.take(self._above_stage(room.width))
            self._top.place(inset(strip, 0, (strip[3] - self._top.height_for(room.width)) / 2))
        if height:
            self.banner_areas.append(room.take(height))
        self.stage.place(room.rest)

    def _above_stage(self, width: float) -> float:
        """Enough for a banner, so that the live picture keeps still as banners come and go."""
        height = self._top.height_for(width)
        return max(height, least_banner()) if height and isinstance(self.stage, CameraPart) else height

    def _send(self, command: Command, value: object) -> None:
        if isinstance(self.stage, Player):
            self.stage.pause()  # so that the screen knows which moment is meant
        self._outer.send(command, value)


class Sheet(_Framed):
    """A veil over the window, and a card that keeps off a picture if it can. A tap outside the card closes it."""

    ground = palette.PANEL

    def build(self) -> None:
        super().build()
        self.header.is_sheets = True
        self.avoids: Area | None = None  # the banner
        self.picture: Area | None = None  # which may be what it asks about
        self.card: Area = (0, 0, 0, 0)

    def state(self) -> object:
        return self.card, self.picture is None

    def arrange(self, area: Area) -> None:
        pad, free = theme.sized(20, 14), inset(area, 8, theme.sized(24, 8))
        left, width = self._across(free)
        needed = _Room((0, 0, 0, 0))
        for part in (self.header, self.columns, self.footer):
            needed.take(part.height_for(width - 2 * pad))
        first, last = free[1], free[1] + free[3]
        if self.avoids and self.avoids[1] + self.avoids[3] / 2 < area[3] / 2:
            first = self.avoids[1] + self.avoids[3] + 8
        elif self.avoids:
            last = self.avoids[1] - 8
        height = min(needed.top - theme.sized(12, 8) + pad * 1.5, last - first)
        is_low = theme.is_upright() and (theme.is_cramped() or self.picture is not None)
        top = last - height if is_low else min(max((area[3] - height) / 2, first), last - height)
        self.card = left, top, width, height
        room = _Room((left + pad, self.card[1] + pad / 2, width - 2 * pad, height - pad * 1.5))
        room.give(self.header)
        room.give(self.footer, foot=True)
        self.columns.place(room.rest)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        pen.patch((0, 0, width, height), "#000000b3" if self.picture is None else "#00000066")
        pen.patch(inset(self.card, -1, -1), palette.LINE, 21)
        pen.patch(self.card, self.ground, 20)

    def on_touch_down(self, touch: Any) -> bool:
        (x, y), (left, top, width, height) = self.local(touch), self.card
        if left <= x <= left + width and top <= y <= top + height:
            super().on_touch_down(touch)
        elif self.block.back and not touch.is_mouse_scrolling:
            self.link.send(self.block.back.command, None)
        return True

    def _across(self, free: Area) -> tuple[float, float]:
        """The card's left and width."""
        if theme.is_upright():
            widest = 600
        elif sum(map(bool, self.block.columns)) > 1:
            widest = 880
        elif self.picture and (beside := free[0] + free[2] - self.picture[0] - self.picture[2] - 8) >= 360:
            return free[0] + free[2] - beside, beside
        else:
            widest = round(theme.sized(560, 640))
        return narrowed(free, widest)[::2]
