"""This folder's files, and those that give them the colours and icons of the Kivy app."""

import json
from pathlib import Path

from referee.present.views import palette
from referee.present.views.icons import ICONS


def player_files() -> dict[str, bytes]:
    """By their paths."""
    colours = {name: value for name, value in vars(palette).items() if name.isupper() and isinstance(value, str)}
    colours |= {f"PLAYER_{player}": colour for player, colour in palette.PLAYERS.items()}
    properties = "".join(f"--{name.lower().replace('_', '-')}: {colour}; " for name, colour in colours.items())
    return {
        **files_in(Path(__file__).parent),
        "palette.css": f":root, .player {{ {properties}}}\n".encode(),
        "kit.js": module_of(ICONS=ICONS, PALETTE=colours),
    }


def files_in(folder: Path) -> dict[str, bytes]:
    """Those that a browser needs, by their paths within it."""
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in (".js", ".css", ".html", ".ttf", ".txt")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def module_of(**constants: object) -> bytes:
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items()).encode()
