"""Nobody touches the keyboard during a match, so the computer would go to sleep."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def staying_awake() -> Iterator[bool]:
    """Keeps the screen on too. Gives False where the system has no way to ask, as on a bare Linux console."""
    from wakepy import keep  # Android has none, and holds a wake lock of its own

    with keep.presenting(on_fail="pass") as mode:
        yield bool(mode.active)
