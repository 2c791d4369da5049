"""The colours, as #rrggbb or #rrggbbaa."""

from referee.rules.cards import Player

NIGHT, PANEL, RAISED, LINE = "#0c1a1e", "#15292f", "#22404a", "#3a5f6b"
INK, SOFT, DARK_INK, PAPER = "#f5f8f6", "#a9c0c4", "#15201f", "#fffdf7"
GOLD, GREEN, RED, FELT = "#ffc94a", "#3fd68b", "#c92f38", "#14543f"
DEEP_GREEN, BLUE, SLATE, ROSE, SKIN = "#0f7a4b", "#1c5fc0", "#34505b", "#ff9b9b", "#d9a279"
PLAYERS = {Player.A: "#6db6ff", Player.B: "#ff9d5c"}


def faded(colour: str, opacity: float) -> str:
    return f"{colour[:7]}{round(opacity * 255):02x}"
