"""Films a reel as an MP4. A browser films the same shots by itself."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from referee.capture.arrays import Array, Image
from referee.capture.frames import SAMPLE_RATE
from referee.errors import RefereeError
from referee.present.share.files import VideoWriter
from referee.present.share.painter import paint
from referee.present.share.reels import Reel
from referee.present.views.blocks import Shot
from referee.present.views.shapes import Drawing, Still

NO_ENCODER = "This device has no video encoder, so it cannot make a video. You can still share a picture or a web page."
_REPEAT_S = 0.2  # a still picture is written again this often, or some players would cut it short


def film(reel: Reel, path: Path) -> None:
    """Its sound track is there even if it is silent, since some apps take a video without one for an animation."""
    try:
        av.Codec("h264", "w")
    except ValueError:
        raise RefereeError(NO_ENCODER) from None
    start, track = 0.0, np.zeros(round(sum(shot.seconds for shot in reel.shots) * SAMPLE_RATE), np.float32)
    with VideoWriter(path, sound=True) as writer:
        for shot in reel.shots:
            for t, picture in _pictures(shot, reel):
                writer.write(start + t, picture)
            sound, rest = _sound(shot, reel), track[round(start * SAMPLE_RATE) :]
            rest[: len(sound)] = sound[: len(rest)]
            start += shot.seconds
        writer.write_sound(track)


def _pictures(shot: Shot, reel: Reel) -> Iterator[tuple[float, Image]]:
    over = shot.over
    if shot.clip and shot.area:
        for t, frame in shot.frames:
            shapes = Still(shot.area, shot.clip, frame, shot.crop), *over.shapes
            yield t, paint(Drawing(over.width, over.height, shapes), reel.replays)
    else:
        picture = paint(over, reel.replays)
        yield from ((t, picture) for t in np.arange(0, shot.seconds - _REPEAT_S / 2, _REPEAT_S).tolist())


def _sound(shot: Shot, reel: Reel) -> Array:
    sound = next((replay.clip.sound for replay in reel.replays if replay.key == shot.clip), None)
    if sound is None or shot.sound_from is None:
        return np.zeros(0, np.float32)
    return sound.samples[round(shot.sound_from * SAMPLE_RATE) :][: round(shot.seconds * SAMPLE_RATE)]
