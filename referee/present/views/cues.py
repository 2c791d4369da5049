"""What the loudspeaker is to do. Each cue is handed out once."""

from dataclasses import dataclass

from referee.present.announcements import Announcement


@dataclass(frozen=True)
class Announce:
    """Its chime, its speech and any countdown, whose words the banner shows as they are said."""

    said: Announcement


@dataclass(frozen=True)
class Aside:
    """After what is being said, and in place of an earlier aside that is still waiting."""

    words: str
    chime: str | None = None


@dataclass(frozen=True)
class StopCounting:
    """The players have gone ahead by themselves."""


@dataclass(frozen=True)
class Silence:
    pass


Cue = Announce | Aside | StopCounting | Silence
