"""Plays each announcement in order: its chime, its words, and any countdown."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from mobile.sound import chimes
from mobile.sound.voice import Voice
from referee.present.announcements import Announcement

BEAT_S = 0.65
_LONGEST_S = 12.0  # a voice that hangs must not hold up the next call
_HUSH_S = 0.1


@dataclass(frozen=True)
class _Cue:
    chime: str | None = None
    words: str = ""
    seconds: float = 0  # at least
    is_beat: bool = False
    is_aside: bool = False


class Announcer:
    """`tick` must be called often. `hush` is told for how long the room will be filled with the app's sound."""

    def __init__(
        self, play: Callable[[str], None], voice: Voice, hush: Callable[[float], None], beat: Callable[[str], None]
    ) -> None:
        self.is_muted = False
        self._play, self._voice, self._hush, self._beat = play, voice, hush, beat
        self._cues = deque[_Cue]()
        self._playing: tuple[_Cue, float] | None = None

    @property
    def is_counting(self) -> bool:
        """Words of a countdown are still to come."""
        return any(cue.is_beat for cue in self._cues)

    def announce(self, announcement: Announcement) -> None:
        if not announcement.waits or len(self._cues) > 8:
            self.silence()
        if announcement.quiet_s:
            self._cues.append(_Cue(seconds=announcement.quiet_s))
        self._cues += (
            _Cue(announcement.kind, seconds=chimes.seconds(announcement.kind)),
            _Cue(None, announcement.speech),
        )
        last = len(announcement.countdown) - 1
        self._cues += (
            _Cue(chimes.GO if n == last else chimes.PIP, word, BEAT_S, True)
            for n, word in enumerate(announcement.countdown)
        )

    def say(self, words: str, chime: str | None = None) -> None:
        """After what is being said now, and in place of any earlier aside that is still waiting."""
        self._cues = deque(cue for cue in self._cues if not (cue.is_aside and cue.words))
        self._cues.append(_Cue(chime, words, chimes.seconds(chime) if chime else 0, is_aside=True))

    def stop_counting(self) -> None:
        self._cues = deque(cue for cue in self._cues if not cue.is_beat)

    def silence(self) -> None:
        self._cues.clear()
        self._playing = None
        self._voice.stop()

    def mute(self, muted: bool) -> None:
        self.is_muted = muted
        self._voice.stop()

    def tick(self, now: float) -> None:
        if speaking := self._voice.is_speaking():
            self._hush(_HUSH_S)
        if self._playing:
            cue, since = self._playing
            if now - since < cue.seconds or (speaking and not cue.is_beat and now - since < _LONGEST_S):
                return
        self._playing = (self._cues.popleft(), now) if self._cues else None
        if self._playing:
            self._begin(self._playing[0])

    def _begin(self, cue: _Cue) -> None:
        if cue.is_beat:
            self._beat(cue.words)
        if self.is_muted or not (cue.chime or cue.words):
            return
        self._hush(max(chimes.seconds(cue.chime) if cue.chime else 0, _HUSH_S))
        if cue.chime:
            self._play(cue.chime)
        if cue.words:
            self._voice.say(cue.words)
