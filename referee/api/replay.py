"""`Replay`, as programs have it."""

from referee.api.calls import Call
from referee.capture.arrays import Image
from referee.present.replay import replay
from referee.present.replay.evidence import in_words
from referee.present.replay.photo_finish import photo_finish
from referee.present.views.shapes import Drawing, Still
from referee.present.voice import LETTERS
from referee.store.footage import Footage

_FINISH_PX = 1280


class Replay:
    """Frames are numbered from 0. Step by adding 1 or -1; slow down by advancing the time given to `frame_at`."""

    def __init__(self, footage: Footage) -> None:
        self._replay = replay.Replay(footage)
        self.call = Call.of(footage.call)
        self.times: tuple[float, ...] = self._replay.times
        self.evidence: list[str] = in_words(footage.call, footage.setup.rules, LETTERS)

    def frame_at(self, t: float) -> int:
        """The frame that is showing at that time on the match's clock."""
        return self._replay.frame_at(t)

    @property
    def key_frame(self) -> int:
        """The one that shows the call best."""
        return self._replay.key_frame

    def picture(self, frame: int, *, zoom: bool = False, evidence: bool = True) -> Image:
        """BGR, at the size it was filmed. `zoom` fills it with the piles, or with the rows for a call about those."""
        shown = self._replay
        if not zoom and not evidence:
            return shown.clip.picture(frame)
        from referee.present.share.emoji import drawable  # a browser has no Pillow
        from referee.present.share.painter import paint

        framing, names = shown.close if zoom else shown.whole, drawable(shown.setup.names)
        size = max(shown.size) / replay.TEXT_SHARE
        marks = shown.marks(frame, framing, size, names, evidence=True) if evidence else ()
        return paint(Drawing(*shown.size, (Still(framing.area, shown.key, frame, framing.crop), *marks)), [shown])

    def photo_finish(self) -> Image | None:
        """For a slap: the frames either side of each contact, over the sound. None for any other call."""
        from referee.present.share.emoji import drawable
        from referee.present.share.painter import paint

        finish = photo_finish(self._replay, drawable(self._replay.setup.names))
        return paint(finish, [self._replay], _FINISH_PX / finish.width) if finish else None
