"""The files of the front end, which the phone server serves and the web app's site holds under `page/`."""

import json
from pathlib import Path

from mobile.sound.announcer import BEAT_S
from mobile.sound.chimes import TUNES, chime
from referee.match.store.clips import as_wav
from referee.present.views.icons import ICONS

_PAGE, _ASSETS = Path(__file__).parent / "page", Path(__file__).parents[1] / "app" / "assets"


def page_files() -> dict[str, bytes]:
    """By their paths. The icons and the chimes are those of the Kivy app."""
    written = [path for path in sorted(_PAGE.rglob("*")) if path.suffix in (".js", ".css", ".txt")]
    kit = {"ICONS": ICONS, "CHIMES": list(TUNES), "BEAT_S": BEAT_S}
    return {
        **{path.relative_to(_PAGE).as_posix(): path.read_bytes() for path in written},
        **{name: (_ASSETS / name).read_bytes() for name in ("icons.ttf", "icons-LICENSE.txt")},
        **{f"chimes/{name}.wav": as_wav(chime(name)) for name in TUNES},
        "kit.js": "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in kit.items()).encode(),
    }
