"""Colours, sizes and fonts."""

from enum import Enum, auto
from pathlib import Path

from kivy import kivy_data_dir
from kivy.core.window import Window
from kivy.metrics import dp
from kivy.utils import get_color_from_hex

from referee.present.announcements import Kind
from referee.rules.cards import Player

Colour = tuple[float, ...]


def _hex(code: str) -> Colour:
    return tuple(get_color_from_hex(code))


NIGHT, PANEL, RAISED, LINE = map(_hex, ("0c1a1e", "15292f", "22404a", "3a5f6b"))
INK, SOFT, DARK_INK, PAPER = map(_hex, ("f5f8f6", "a9c0c4", "15201f", "fffdf7"))
GOLD, GREEN, RED, FELT = map(_hex, ("ffc94a", "3fd68b", "c92f38", "14543f"))
DEEP_GREEN, BLUE, SLATE, ROSE, SKIN = map(_hex, ("0f7a4b", "1c5fc0", "34505b", "ff9b9b", "d9a279"))
CLEAR = (0.0, 0.0, 0.0, 0.0)
PLAYERS = {Player.A: _hex("6db6ff"), Player.B: _hex("ff9d5c")}

# The icon, the ground and the ink of each kind of banner.
BANNERS = {
    Kind.FOUL: ("foul", RED, INK),
    Kind.TOO_LATE: ("undo", GOLD, DARK_INK),
    Kind.STALEMATE: ("stalemate", GOLD, DARK_INK),
    Kind.READY: ("ready", BLUE, INK),
    Kind.ROUND_END: ("slap", BLUE, INK),
    Kind.SLAP: ("slap", DEEP_GREEN, INK),
    Kind.TOO_CLOSE: ("photo_finish", GOLD, DARK_INK),
    Kind.COUNT: ("info", SLATE, INK),
    Kind.WIN: ("win", DEEP_GREEN, INK),
    Kind.PUT_RIGHT: ("check", DEEP_GREEN, INK),
    Kind.NOTICE: ("info", SLATE, INK),
    Kind.UNSEEN: ("unseen", SLATE, INK),
    Kind.CHALLENGE: ("challenge", BLUE, INK),
}

TOUCH = 48  # dp: the least that a finger needs
ASSETS = Path(__file__).parent / "assets"
ICON_FONT = str(ASSETS / "icons.ttf")
SUIT_FONT = str(Path(kivy_data_dir, "fonts", "DejaVuSans.ttf"))


class Shape(Enum):
    WIDE = auto()
    TALL = auto()
    PHONE = auto()


def shape() -> Shape:
    if Window.width > Window.height and Window.width >= dp(640):
        return Shape.WIDE
    return Shape.TALL if Window.width >= dp(600) else Shape.PHONE


def is_cramped() -> bool:
    """A phone, either way up."""
    return bool(min(Window.size) < dp(600))


def faded(colour: Colour, alpha: float) -> Colour:
    return *colour[:3], alpha
