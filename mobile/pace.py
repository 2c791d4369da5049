"""How often the camera's picture is drawn. On a slow screen it gives way to the referee, touches and banners."""

_SLOW_S = 0.04  # for one frame
_LONGEST_REST_S = 0.1


class Pace:
    def __init__(self) -> None:
        self._drawing_since: float | None = None
        self._rests_until = float("-inf")

    def is_due(self, now: float, *, is_new: bool) -> bool:
        """Asked once a frame. After a picture that was slow to draw, it rests for as long again."""
        if self._drawing_since is not None and (took := now - self._drawing_since) > _SLOW_S:
            self._rests_until = now + min(took, _LONGEST_REST_S)
        is_due = is_new and now >= self._rests_until
        self._drawing_since = now if is_due else None
        return is_due
