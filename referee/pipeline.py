"""Joins the stages: capture, vision, tracking, judging."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import cv2

from referee.capture.camera import Camera
from referee.capture.frames import Frame, Source
from referee.capture.opencv_video import OpenCvVideo
from referee.judging.events import Event
from referee.judging.umpires import Umpire
from referee.tracking.views import TableView
from referee.vision.mirror import Mirror
from referee.vision.watcher import Sight, Watcher


@dataclass(frozen=True)
class Moment:
    frame: Frame
    sight: Sight
    watched_s: float  # since the source began
    is_mirrored: bool  # and has been turned back
    table: TableView | None = None  # None while no round is being followed
    calls: tuple[Event, ...] = ()

    @property
    def cards_in_view(self) -> bool:
        return bool(self.sight.look and self.sight.look.shows_cards)


def open_source(source: str | PathLike[str] | int | Source, *, microphone: bool = False) -> Source:
    if isinstance(source, int):
        return Camera(source, microphone=microphone)
    if not isinstance(source, str | PathLike):
        return source
    if find_spec("av") is None:
        return OpenCvVideo(Path(source))
    from referee.capture.video import VideoFile

    return VideoFile(Path(source))


def see_frames(source: Source, offset: float = 0) -> Generator[Moment, None, None]:
    """Capture and vision. `offset` is added to every time."""
    watcher, mirror = Watcher(), Mirror()
    with closing(source.frames()) as frames:
        for captured in frames:
            frame = captured.later(offset)
            frame = replace(frame, picture=cv2.flip(frame.picture, 1)) if mirror.is_mirrored else frame
            sight = watcher.see(frame)
            yield Moment(frame, sight, captured.t - source.start, mirror.is_mirrored)
            if sight.look and mirror.watch(sight.look):
                watcher = Watcher()


def referee_frames(source: Source, umpire: Umpire) -> Generator[Moment, None, None]:
    with closing(see_frames(source)) as moments:
        for moment in moments:
            calls = tuple(umpire.judge(moment.sight))
            yield replace(moment, table=umpire.view, calls=calls)
