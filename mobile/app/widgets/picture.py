"""A camera's picture, and what is drawn over it."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import cv2
from kivy.clock import Clock
from kivy.graphics import Canvas, Color, Rectangle
from kivy.graphics.texture import Texture
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets import drawing
from mobile.app.widgets.drawing import Point
from mobile.pace import Pace
from referee._arrays import Image
from referee.coaching.hints import Hint, Mark
from referee.present.words import Names, who
from referee.session.snapshot import ShownCard, Snapshot

_LONGEST_TAG = 14  # letters of a name


class Picture(Widget):
    """Fits the picture into its box, whole."""

    def __init__(self) -> None:
        super().__init__()
        self.image: Image | None = None
        self.scale, self._corner = 1.0, (0.0, 0.0)
        self._texture: Any = None
        with self.canvas:
            self._shade = Color(1, 1, 1, 0)
            self._shown = Rectangle()
        self.overlay = Canvas()
        self.canvas.add(self.overlay)
        soon = Clock.create_trigger(self.fit, -1)
        self.bind(pos=soon, size=soon)

    def show(self, image: Image | None) -> None:
        if image is None or image is self.image:
            return
        reshaped, self.image = self.image is None or image.shape != self.image.shape, image
        if reshaped:
            self.fit()
        else:
            self._upload(image)

    def fit(self, *_: object) -> None:
        if self.image is None or min(self.size) < 2:
            return
        height, width = self.image.shape[:2]
        self.scale = min(self.width / width, self.height / height)
        size = (width * self.scale, height * self.scale)
        self._corner = (self.center_x - size[0] / 2, self.center_y + size[1] / 2)
        self._shade.a, self._shown.pos, self._shown.size = 1, (self._corner[0], self._corner[1] - size[1]), size
        self._upload(self.image)

    def on_screen(self, point: Sequence[float]) -> Point:
        return self._corner[0] + point[0] * self.scale, self._corner[1] - point[1] * self.scale

    def in_picture(self, point: Sequence[float]) -> Point:
        return (point[0] - self._corner[0]) / self.scale, (self._corner[1] - point[1]) / self.scale

    def _upload(self, image: Image) -> None:
        if (shrink := int(1 / self.scale)) > 1:  # the graphics card would skip pixels, and cards would sparkle
            size = (max(image.shape[1] // shrink, 1), max(image.shape[0] // shrink, 1))
            image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        if self._texture is None or self._texture.size != image.shape[1::-1]:
            self._texture = Texture.create(size=image.shape[1::-1], colorfmt="rgba")  # Android has no BGR
            self._texture.flip_vertical()
            self._shown.texture = self._texture
        self._texture.blit_buffer(cv2.cvtColor(image, cv2.COLOR_BGR2RGBA).ravel(), colorfmt="rgba")
        self.canvas.ask_update()


class TablePicture(Picture):
    """With the cards that have been read, the players' names and any hints."""

    def __init__(self, names: Names, tapped: Callable[[ShownCard], object] | None = None) -> None:
        self.names, self.snapshot, self._tapped = names, Snapshot(), tapped
        self._drawn: object = None
        self._pace = Pace()
        super().__init__()

    def follow(self, snapshot: Snapshot) -> None:
        """To be called every frame."""
        if not self._pace.is_due(time.perf_counter(), is_new=snapshot is not self.snapshot):
            return
        self.snapshot = snapshot
        self.show(snapshot.picture)
        self._draw()

    def fit(self, *_: object) -> None:
        super().fit()
        self._draw()

    def on_touch_down(self, touch: Any) -> bool:
        faces = [card for card in self.snapshot.cards if card.name != "back"]
        if not (self._tapped and faces and self.collide_point(*touch.pos)):
            return False
        card = min(faces, key=lambda card: math.dist(self._middle(card.corners), touch.pos))
        reach = max(math.dist(self.on_screen(card.corners[0]), self._middle(card.corners)), dp(theme.TOUCH / 2))
        if math.dist(self._middle(card.corners), touch.pos) > reach:
            return False
        self._tapped(card)
        return True

    def _middle(self, corners: Sequence[Point]) -> Point:
        return self.on_screen([sum(values) / len(corners) for values in zip(*corners, strict=True)])

    def _draw(self) -> None:
        now = self.snapshot
        cards = [(card.name, [round(n / 3) for n in card.corners[0]]) for card in now.cards]
        drawn = (cards, now.hints, now.seats, dict(self.names), self.scale, self._corner)
        if drawn == self._drawn or self.image is None:
            return
        self._drawn = drawn
        self.overlay.clear()
        with self.overlay:
            for card in now.cards:
                self._card(card, labelled=not now.hints)
            for player, seat in now.seats.items():
                name = who(self.names, player)
                text = name if len(name) <= _LONGEST_TAG else name[: _LONGEST_TAG - 1] + "…"
                drawing.tag(text, self._inside(seat, len(text)), self._px(1.15), theme.PLAYERS[player], theme.DARK_INK)
            for hint in now.hints:
                self._hint(hint)
            for hint in now.hints:
                self._hint_words(hint)

    def _px(self, times: float = 1) -> float:
        return float(dp(11 if theme.is_cramped() else 15) * times)

    def _inside(self, point: Point, letters: int) -> Point:
        (x, y), (left, bottom), (width, height) = self.on_screen(point), self._shown.pos, self._shown.size
        across, down = self._px(letters * 0.4 + 0.8), self._px(1.1)
        return min(max(x, left + across), left + width - across), min(max(y, bottom + down), bottom + height - down)

    def _card(self, card: ShownCard, labelled: bool) -> None:
        points = [self.on_screen(corner) for corner in card.corners]
        colour = {"back": theme.SOFT, "?": theme.GOLD}.get(card.name, theme.GREEN)
        drawing.outline(points, colour, 1 if theme.is_cramped() else 1.3)
        if card.name != "back" and labelled:
            text = card.name if card.name == "?" else card.name[:-1] + drawing.SUIT_SIGNS[card.name[-1]]
            at = (self._middle(card.corners)[0], min(y for _, y in points))
            drawing.tag(text, at, self._px(), theme.NIGHT, theme.INK, theme.SUIT_FONT)

    def _hint(self, hint: Hint) -> None:
        points, colour = [self.on_screen(corner) for corner in hint.at], _colour(hint)
        if hint.mark == Mark.GHOST:
            drawing.outline(points, theme.NIGHT, 2.2)
            drawing.dashes(points, theme.INK)
            return
        drawing.outline(points, colour, 2.5)
        if hint.to:
            if hint.mark == Mark.MOVE:
                drawing.dashes([self.on_screen(corner) for corner in hint.to], colour)
            start, end = complex(*self._middle(hint.at)), complex(*self._middle(hint.to))
            start, end = start + (end - start) * 0.15, end - (end - start) * 0.12
            drawing.arrow((start.real, start.imag), (end.real, end.imag), colour, self._px(0.22))

    def _hint_words(self, hint: Hint) -> None:
        if hint.mark == Mark.DONE:
            drawing.disc(self._middle(hint.at), self._px(), theme.GREEN)
            drawing.icon("check", self._middle(hint.at), self._px(1.5), theme.DARK_INK)
        elif hint.mark == Mark.GHOST:
            drawing.tag(hint.text.split()[0], self._middle(hint.at), self._px(1.2), theme.NIGHT, theme.INK)
        else:
            at = (self._middle(hint.at)[0], min(self.on_screen(corner)[1] for corner in hint.at))
            drawing.tag(hint.text, at, self._px(), _colour(hint), theme.DARK_INK)


def _colour(hint: Hint) -> theme.Colour:
    return {Mark.DONE: theme.GREEN, Mark.MOVE: theme.INK, Mark.TURN_UP: theme.ROSE}.get(hint.mark, theme.GOLD)
