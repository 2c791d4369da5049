"""One call as a captioned picture or video."""

from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from referee._arrays import Image
from referee.capture.frames import SAMPLE_RATE
from referee.judging.events import EventType, clock
from referee.present.replay.glance import glance
from referee.present.replay.replay import Replay
from referee.present.share import captions
from referee.present.share.files import VideoWriter
from referee.present.share.painter import paint

_SLOWER = 4
_SLOW_BEFORE_S, _SLOW_AFTER_S, _SLOW_CHALLENGE_S = 0.6, 0.6, 3.0
_LINGERS_S = 2.5


def still(replay: Replay) -> Image:
    picture = paint(glance(replay, replay._setup.names), [replay], 1.5)
    above, below = _bands(replay, picture.shape[1], clock(replay.call.event.t))
    return np.vstack([above, picture, below])


def write_video(replay: Replay, path: Path) -> None:
    """At normal speed with its sound; then close up and slow; then a still of the evidence."""
    times, event, sound = replay.times, replay.call.event, replay._clip.sound
    before = _SLOW_CHALLENGE_S if event.type == EventType.CHALLENGE else _SLOW_BEFORE_S
    slow = range(replay.frame_at(event.t - before), replay.frame_at(event.t + _SLOW_AFTER_S) + 1)
    step = (times[-1] - times[0]) / max(len(times) - 1, 1) or 1 / 30
    slow_from = times[-1] - times[0] + step
    still_from = slow_from + (times[slow[-1]] - times[slow[0]] + step) * _SLOWER
    height, width = replay.picture(0, evidence=False).shape[:2]
    with closing(VideoWriter(path, sound=sound is not None)) as writer:
        above, below = _bands(replay, width, "Normal speed")
        for frame, t in enumerate(times):
            writer.write(t - times[0], np.vstack([above, replay.picture(frame), below]))
        above = _bands(replay, width, f"{_SLOWER} times slower")[0]
        for frame in slow:
            t = slow_from + (times[frame] - times[slow[0]]) * _SLOWER
            writer.write(t, np.vstack([above, replay.picture(frame, zoom=True), below]))
        above, last = (
            _bands(replay, width, "The evidence")[0],
            _boxed(paint(glance(replay, replay._setup.names), [replay], 1.5), width, height),
        )
        for t in np.arange(0, _LINGERS_S, 0.25).tolist():
            writer.write(still_from + t, np.vstack([above, last, below]))
        if sound:
            silence = round((still_from + _LINGERS_S) * SAMPLE_RATE) - len(sound.samples)
            writer.write_sound(np.pad(sound.samples, (0, max(silence, 0))))


def _bands(replay: Replay, width: int, note: str) -> tuple[Image, Image]:
    above = captions.heading(width, captions.players(replay._setup), note)
    call, *evidence = (captions.named(text, replay._setup) for text in (str(replay.call), *replay.evidence))
    return above, captions.footing(width, call, evidence)


def _boxed(picture: Image, width: int, height: int) -> Image:
    scale = min(width / picture.shape[1], height / picture.shape[0])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:height, :width]
    left, top = (width - small.shape[1]) // 2, (height - small.shape[0]) // 2
    return np.pad(small, ((top, height - top - small.shape[0]), (left, width - left - small.shape[1]), (0, 0)))
