"""The system's own voice, on a computer. Where there is none, nothing is said."""

import re
import shutil
import subprocess
from contextlib import suppress
from typing import Protocol

_WINDOWS = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; "
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each reads its words from standard input, so a name can never pass for an option.
_PROGRAMS = (
    ("say",),
    ("espeak-ng", "--stdin", "-s", "190"),
    ("espeak", "--stdin", "-s", "190"),
    ("spd-say", "--wait", "--pipe-mode"),
    ("powershell", "-NoProfile", "-Command", _WINDOWS),
)


class Voice(Protocol):
    def say(self, words: str) -> None:
        """Cuts off whatever was being said."""

    def stop(self) -> None: ...

    def is_speaking(self) -> bool: ...


class SystemVoice:
    def __init__(self) -> None:
        self._command = next((command for command in _PROGRAMS if shutil.which(command[0])), None)
        self._speaking: subprocess.Popen[bytes] | None = None

    def say(self, words: str) -> None:
        self.stop()
        if self._command:
            with suppress(OSError):
                quiet = subprocess.DEVNULL
                self._speaking = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
                assert self._speaking.stdin
                with self._speaking.stdin as pipe:
                    # Voices take [[this]], <this> and a leading ! for commands.
                    pipe.write(re.sub(r"[\[\]<>]|^!+", " ", words).encode() + b"\n")

    def stop(self) -> None:
        if self._speaking:
            self._speaking.kill()
            self._speaking.wait()
            self._speaking = None

    def is_speaking(self) -> bool:
        return self._speaking is not None and self._speaking.poll() is None
