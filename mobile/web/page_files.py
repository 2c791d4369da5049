"""The files of the front end, which the phone server serves and the web app's site holds under `page/`."""

import json
from pathlib import Path

from mobile.sound.announcer import BEAT_S
from mobile.sound.chimes import TUNES, chime
from referee.present.views import palette
from referee.present.views.icons import ICONS
from referee.store.clips import as_wav

_PAGE, _ASSETS = Path(__file__).parent / "page", Path(__file__).parents[1] / "app" / "assets"


def page_files() -> dict[str, bytes]:
    """By their paths. The colours, icons and chimes are those of the Kivy app."""
    written = [path for path in sorted(_PAGE.rglob("*")) if path.suffix in (".js", ".css", ".txt")]
    colours = {name: value for name, value in vars(palette).items() if name.isupper() and isinstance(value, str)}
    colours |= {f"PLAYER_{player}": colour for player, colour in palette.PLAYERS.items()}
    properties = "".join(f"--{name.lower().replace('_', '-')}: {colour}; " for name, colour in colours.items())
    kit = {"ICONS": ICONS, "PALETTE": colours, "CHIMES": list(TUNES), "BEAT_S": BEAT_S}
    return {
        **{path.relative_to(_PAGE).as_posix(): path.read_bytes() for path in written},
        **{name: (_ASSETS / name).read_bytes() for name in ("icons.ttf", "icons-LICENSE.txt")},
        **{f"chimes/{name}.wav": as_wav(chime(name)) for name in TUNES},
        "palette.css": f":root {{ {properties}}}\n".encode(),
        "kit.js": "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in kit.items()).encode(),
    }
