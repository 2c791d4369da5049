"""Bands of text above and below an exported picture."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from PIL import Image as Canvas
from PIL import ImageDraw, ImageFont

from referee._arrays import Image
from referee.match.log import Setup
from referee.present.share.fonts import can_draw, drawable, main_font, runs
from referee.present.words import spelled_out
from referee.rules.cards import Player

_PAPER, _INK, _SOFT = (26, 28, 32), (245, 245, 245), (185, 190, 200)


def players(setup: Setup) -> list[str]:
    """In pieces, so that a name written from the right keeps its place. One with no font is left out, not boxed."""
    names = {player: name if can_draw(name := setup.names.get(player, "")) else "" for player in Player}
    return [
        names[Player.A],
        " (A)" if names[Player.A] else "A",
        "  v  ",
        names[Player.B],
        " (B)" if names[Player.B] else "B",
    ]


def named(text: str, setup: Setup) -> str:
    """Marks around a name that is written from the right keep the sentence running from the left."""
    names = {
        player: f"\u200e{name}\u200e" if any(unicodedata.bidirectional(c) in ("R", "AL") for c in name) else name
        for player, name in drawable(setup.names).items()
    }
    return spelled_out(text, names)


def heading(width: int, pieces: Sequence[str], note: str) -> Image:
    size = max(width // 52, 12)
    band = Canvas.new("RGB", (width, size * 2), _PAPER)
    draw, x = ImageDraw.Draw(band), size * 0.6
    parts = [run for piece in pieces for run in runs(piece)]
    small = ImageFont.truetype(main_font(), size * 0.8)
    room = width - size * 2 - draw.textlength(note, small)
    fit = min(1, room / sum(draw.textlength(text, ImageFont.truetype(path, size)) for text, path in parts))
    for text, path in parts:
        font = ImageFont.truetype(path, max(size * fit, 4))
        draw.text((x, size * 1.35), text, _INK, font, anchor="ls")
        x += draw.textlength(text, font)
    draw.text((width - size * 0.6, size * 1.35), note, _SOFT, small, anchor="rs")
    return _as_picture(band)


def footing(width: int, call: str, evidence: Sequence[str]) -> Image:
    size, lines = max(width // 52, 12), []
    for text, scale, ink in [(call, 1.0, _INK), *((line, 0.75, _SOFT) for line in evidence)]:
        lines += [(line, size * scale, ink) for line in _wrapped(text, size * scale, width - size * 1.2)]
    band = Canvas.new("RGB", (width, round(sum(px * 1.35 for _, px, _ in lines) + size) // 2 * 2), _PAPER)
    draw, y = ImageDraw.Draw(band), size * 0.3
    for line, px, ink in lines:
        x, y = size * 0.6, y + px * 1.35
        for text, path in runs(line):
            font = ImageFont.truetype(path, px)
            draw.text((x, y - px * 0.2), text, ink, font, anchor="ls")
            x += draw.textlength(text, font)
    return _as_picture(band)


def _wrapped(text: str, px: float, room: float) -> list[str]:
    """By measure, since a name's letters may be twice as wide as English ones."""
    lines: list[str] = []
    used, space = 0.0, ImageFont.truetype(main_font(), px).getlength(" ")
    for word in text.split():
        length = sum(ImageFont.truetype(path, px).getlength(part) for part, path in runs(word))
        if length > room and len(word) > 1:
            half = len(word) // 2
            lines, used = [*lines, *_wrapped(word[:half], px, room), *_wrapped(word[half:], px, room)], room
        elif lines and used + space + length <= room:
            lines[-1], used = f"{lines[-1]} {word}", used + space + length
        else:
            lines, used = [*lines, word], length
    return lines


def _as_picture(band: Canvas.Image) -> Image:
    return np.ascontiguousarray(np.asarray(band)[..., ::-1])
