"""The computer's microphone, where there is one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from referee.capture.arrays import Array
from referee.capture.feed import Feed
from referee.capture.frames import SAMPLE_RATE, Sound

_BLOCK = SAMPLE_RATE // 50
_ADRIFT_S = 0.06


@contextmanager
def listening(feed: Feed) -> Iterator[None]:
    """Sound is optional, so having no microphone, no permission or no PortAudio is no error."""
    due = float("-inf")

    def hear(samples: Array, count: int, *_: Any) -> None:
        # Counting samples times two knocks to the millisecond. The callback's own clock only catches a skip.
        nonlocal due
        began = feed.now() - count / SAMPLE_RATE
        due = began if abs(began - due) > _ADRIFT_S else due
        feed.hear(Sound(due, samples[:, 0].copy()))
        due += count / SAMPLE_RATE

    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import sounddevice

            with suppress(sounddevice.PortAudioError):
                stack.enter_context(
                    sounddevice.InputStream(SAMPLE_RATE, _BLOCK, channels=1, latency="low", callback=hear)
                )
        yield
