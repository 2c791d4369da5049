"""Sizes, fonts, and the colour of each tone."""

from pathlib import Path

from kivy import kivy_data_dir
from kivy.core.window import Window
from kivy.metrics import dp

import referee.present.web
from referee.present.views import palette
from referee.present.views.blocks import Tone
from referee.rules.cards import Player

TONES: dict[Tone, str] = {
    "plain": palette.INK,
    "soft": palette.SOFT,
    "good": palette.GREEN,
    "warn": palette.GOLD,
    "bad": palette.ROSE,
    "A": palette.PLAYERS[Player.A],
    "B": palette.PLAYERS[Player.B],
}
TOUCH = 48  # the least that a finger needs
ICON_FONT = str(Path(referee.present.web.__file__).with_name("icons.ttf"))
SUIT_FONT = str(Path(kivy_data_dir, "fonts", "DejaVuSans.ttf"))


def room() -> tuple[float, float]:
    """The window's size, in points."""
    width, height = Window.size
    return width / dp(1), height / dp(1)


def is_cramped() -> bool:
    """A phone, either way up."""
    return min(room()) < 540


def is_upright() -> bool:
    width, height = room()
    return height > width * 1.2


def shape() -> tuple[bool, bool, float]:
    """All that a block's look may depend on, apart from its width."""
    return is_cramped(), is_upright(), room()[1]


def sized(tablet: float, phone: float) -> float:
    """From points, in pixels."""
    return float(dp(phone if is_cramped() else tablet))
