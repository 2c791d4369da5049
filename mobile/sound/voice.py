"""The system's own voice, on a computer. Where there is none, nothing is said."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import Any, Protocol

# Each reads its words from standard input, so a name can never pass for an option.
_PROGRAMS = (
    ("say",),
    ("espeak-ng", "--stdin", "-s", "190"),
    ("espeak", "--stdin", "-s", "190"),
    ("spd-say", "--wait", "--pipe-mode"),
)
_AT_ONCE_AS_TEXT = 1 | 2 | 16  # SVSFlagsAsync, SVSFPurgeBeforeSpeak and SVSFIsNotXML


class Voice(Protocol):
    def say(self, words: str) -> None:
        """Cuts off whatever was being said."""

    def stop(self) -> None: ...

    def is_speaking(self) -> bool: ...


def system_voice() -> "ProgramVoice | WindowsVoice":
    return WindowsVoice() if sys.platform == "win32" else ProgramVoice()


class WindowsVoice:
    """SAPI, within this process. Starting a program for each word takes longer than a beat of the countdown."""

    def __init__(self) -> None:
        from comtypes import COMError
        from comtypes.client import CreateObject

        self._errors = (COMError, OSError)  # no voice is installed, or there is no loudspeaker
        self._engine: Any = None
        with suppress(*self._errors):
            self._engine = CreateObject("SAPI.SpVoice", dynamic=True)
        self.has_failed = self._engine is None

    def say(self, words: str) -> None:
        if self._engine is not None:
            try:
                self._engine.Speak(words, _AT_ONCE_AS_TEXT)
            except self._errors:
                self.has_failed = True

    def stop(self) -> None:
        self.say("")

    def is_speaking(self) -> bool:
        with suppress(*self._errors):
            return self._engine is not None and not self._engine.WaitUntilDone(0)
        return False


class ProgramVoice:
    def __init__(self) -> None:
        self._command = next((command for command in _PROGRAMS if shutil.which(command[0])), None)
        self._speaking: subprocess.Popen[bytes] | None = None

    @property
    def has_failed(self) -> bool:
        """To say the latest words."""
        return self._speaking is None or bool(self._speaking.poll())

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
