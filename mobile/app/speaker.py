"""Plays the chimes through Kivy. With no sound device they are simply not heard."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kivy.core.audio import SoundLoader

from mobile.sound.chimes import TUNES, chime
from referee.match.store.clips import as_wav


class Speaker:
    def __init__(self, scratch: Path | None = None) -> None:
        self._sounds: dict[str, Any] = {}
        with suppress(OSError), TemporaryDirectory(dir=scratch) as folder:  # Kivy loads sounds only from files
            for name in TUNES:
                path = Path(folder, f"{name}.wav")
                path.write_bytes(as_wav(chime(name)))
                sound = SoundLoader.load(str(path))
                if sound is None or not sound.length:
                    break
                self._sounds[name] = sound

    def play(self, name: str) -> None:
        if sound := self._sounds.get(name):
            sound.play()
