"""A whole match as one picture, sized to be read on a phone."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image as Canvas
from PIL import ImageDraw, ImageFont

from referee._arrays import Image
from referee.judging.events import counted
from referee.match.state import MatchState
from referee.match.statistics import figures
from referee.present.share.counts import Count, labelled_counts
from referee.present.share.fonts import drawable, has_letter, main_font, runs
from referee.present.words import Names, who
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.rules.reference import NAMES

if TYPE_CHECKING:
    from referee.saved import SavedMatch

_WIDTH, _MARGIN, _ROW = 1080, 60, 104
_MIDDLE, _RIGHT = _WIDTH // 2, _WIDTH - _MARGIN
_FINE = 2  # drawn larger and then shrunk, since Pillow does not smooth the edges of shapes
_NIGHT, _PANEL, _LINE, _FELT = "#0c1a1e", "#15292f", "#2b4a54", "#14543f"
_INK, _SOFT, _GOLD = "#f5f8f6", "#b9cdd0", "#ffc94a"
_COLOURS = {Player.A: "#6db6ff", Player.B: "#ff9d5c"}


class Row(NamedTuple):
    title: str
    values: Sequence[float | None]
    form: str = "{:.0f}"

    @property
    def shown(self) -> list[str]:
        return ["\N{EN DASH}" if value is None else self.form.format(value) for value in self.values]


def outcome(state: MatchState, names: Names, game: Game) -> tuple[str, str]:
    """The headline, and the words under it."""
    if not state.winner:
        return "Unfinished", f"Round {state.round}" if game == Game.SPIT else "No winner yet"
    if state.estimate:
        return who(names, state.winner), "seems to have won, by an estimated count"
    return who(names, state.winner), f"won in round {state.round}" if game == Game.SPIT else "won"


def rows(state: MatchState, game: Game) -> list[Row]:
    """A figure that neither player has is left out."""
    both = list(figures(state).values())
    found = [
        Row("Plays", [one.plays for one in both]),
        Row("Plays a minute", [one.plays_a_minute for one in both], "{:.1f}"),
        Row("Fouls", [one.fouls for one in both]),
    ]
    if game == Game.SPIT:
        best = [min(one.reactions_ms) / 1000 if one.reactions_ms else None for one in both]
        found += [Row("Slaps won", [one.slaps_won for one in both]), Row("Quickest slap", best, "{:.2f} s")]
    return [row for row in found if any(value is not None for value in row.values)]


def result_card(match: SavedMatch) -> Image:
    state, names, game = match.state(), drawable(match.names), match.rules.game
    table, counts = rows(state, game), labelled_counts(state)
    has_chart = len(counts) > 2  # two points say no more than the score does
    chart_top = 690 + len(table) * _ROW
    height = chart_top + 400 * has_chart + 90
    pen = _Pen(height)
    pen.box(0, 0, _WIDTH, 350, _FELT, 0)
    pen.text(f"{NAMES[game]}  ·  {match.started.day} {match.started:%B %Y}", _MIDDLE, 76, 38, _SOFT)
    headline, rest = outcome(state, names, game)
    pen.name(headline, _MIDDLE, 182, 116, _GOLD if state.winner else _INK, _RIGHT - _MARGIN)
    pen.text(rest, _MIDDLE, 306, 48, _INK)
    for player, left in zip(Player, (_MARGIN, _MIDDLE + 12), strict=True):
        right, cards = left + _MIDDLE - 12 - _MARGIN, state.cards[player]
        if player == state.winner:
            pen.box(left - 5, 385, right + 5, 665, _GOLD, 33)
        pen.box(left, 390, right, 660, _PANEL, 28)
        pen.name(who(names, player), (left + right) / 2, 456, 54, _COLOURS[player], right - left - 40)
        pen.text(str(cards), (left + right) / 2, 592, 96, _INK, bold=True)
        unit = counted(cards, "card").split()[-1]
        pen.text(f"{unit} left{', estimated' * state.estimate}", (left + right) / 2, 636, 32, _SOFT)
    for number, row in enumerate(table):
        _draw_row(pen, row, 690 + number * _ROW)
    if has_chart:
        _draw_chart(pen, counts, chart_top, "Cards by round" if game == Game.SPIT else "Cards by count")
    pen.text(f"Match {match.number}  ·  Spit Referee", _MIDDLE, height - 36, 30, _SOFT)
    return pen.picture()


def _draw_row(pen: _Pen, row: Row, top: float) -> None:
    pen.text(row.title, _MIDDLE, top + 54, 40, _SOFT)
    most, reach = max(value or 0 for value in row.values), _MIDDLE - _MARGIN - 6
    for player, value, shown, side in zip(Player, row.values, row.shown, (-1, 1), strict=True):
        inner = _MIDDLE + side * 6
        pen.text(shown, inner + side * reach, top + 58, 54, _INK, bold=True, align=(side + 1) / 2)
        for part, colour in ((1.0, _LINE), (value / most if value else 0.0, _COLOURS[player])):
            if part:
                left, right = sorted((inner, inner + side * max(reach * part, 14)))
                pen.box(left, top + 74, right, top + 88, colour, 7)


def _draw_chart(pen: _Pen, counts: list[Count], top: float, title: str) -> None:
    pen.box(_MARGIN, top + 24, _RIGHT, top + 400, _PANEL, 28)
    pen.text(title, _MIDDLE, top + 76, 36, _SOFT)
    most = max(26, *(held for count in counts for held in count.cards.values()))
    xs = np.linspace(_MARGIN + 110, _RIGHT - 60, len(counts)).tolist()

    def y(held: int) -> float:
        return top + 326 - held / most * 216

    for level in (0, most):
        pen.box(xs[0], y(level) - 1, xs[-1], y(level) + 1, _LINE, 0)
        pen.text(str(level), xs[0] - 30, y(level) + 11, 32, _SOFT, align=1)
    for player in Player:
        pen.trace([(x, y(count.cards[player])) for x, count in zip(xs, counts, strict=True)], _COLOURS[player])
    every, last = (len(counts) + 7) // 8, len(counts) - 1
    for number in (*range(0, last - every + 1, every), last):
        pen.text(counts[number].label, xs[number], top + 376, 32, _SOFT)


class _Pen:
    def __init__(self, height: int) -> None:
        self._canvas = Canvas.new("RGB", (_WIDTH * _FINE, height * _FINE), _NIGHT)
        self._draw = ImageDraw.Draw(self._canvas)

    def picture(self) -> Image:
        return np.ascontiguousarray(np.asarray(self._canvas.reduce(_FINE))[..., ::-1])

    def box(self, left: float, top: float, right: float, bottom: float, colour: str, radius: int) -> None:
        corners = [round(edge * _FINE) for edge in (left, top, right, bottom)]
        self._draw.rounded_rectangle(corners, radius * _FINE, colour)

    def trace(self, points: list[tuple[float, float]], colour: str) -> None:
        self._draw.line([(x * _FINE, y * _FINE) for x, y in points], colour, 6 * _FINE)
        for x, y in points:
            self.box(x - 9, y - 9, x + 9, y + 9, colour, 9)

    def text(
        self, text: str, x: float, baseline: float, size: float, colour: str, *, bold: bool = False, align: float = 0.5
    ) -> None:
        """`align` is the part of the text that lies left of `x`."""
        self._write(_in_fonts(text, bold), x, baseline, size, colour, align)

    def name(self, name: str, x: float, middle: float, size: float, colour: str, room: float) -> None:
        """A long one shrinks, and takes two lines sooner than become too small."""
        lines = [name]
        if _length(_in_fonts(name, True), size) * 0.6 > room:
            lines, size = _halves(name), size * 0.66
        parts = [_in_fonts(line, True) for line in lines]
        size *= min(1, room / max(1, *(_length(line, size) for line in parts)))
        for number, line in enumerate(parts):
            self._write(line, x, middle + size * (0.36 + (number - (len(parts) - 1) / 2) * 1.15), size, colour, 0.5)

    def _write(self, parts: list[tuple[str, Path]], x: float, y: float, size: float, colour: str, align: float) -> None:
        x = (x - _length(parts, size) * align) * _FINE
        for text, path in parts:
            font = ImageFont.truetype(path, size * _FINE)
            self._draw.text((x, y * _FINE), text, colour, font, anchor="ls")
            x += font.getlength(text)


def _in_fonts(text: str, bold: bool) -> list[tuple[str, Path]]:
    """In the app's own typeface, if it has every letter."""
    roboto = main_font().with_name("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf")
    return [(text, roboto)] if all(has_letter(roboto, letter) for letter in set(text)) else runs(text)


def _length(parts: list[tuple[str, Path]], size: float) -> float:
    return sum(ImageFont.truetype(path, size * _FINE).getlength(text) for text, path in parts) / _FINE


def _halves(name: str) -> list[str]:
    """Parted after a space or a hyphen, if there is one near the middle."""
    half = len(name) // 2
    breaks = [at + 1 for at, letter in enumerate(name) if letter in " -" and abs(at - half) <= half // 2]
    cut = min(breaks, key=lambda at: abs(at - half), default=half)
    return [name[:cut].strip(), name[cut:].strip()]
