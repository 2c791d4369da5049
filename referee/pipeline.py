"""Joins the stages: capture, vision, tracking, judging."""

from collections.abc import Callable, Generator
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
from referee.judging.umpire import Umpire
from referee.judging.view import TableView
from referee.tracking.layout import Finding
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker
from referee.tracking.zones import Zones
from referee.vision.mirror import Mirror
from referee.vision.watcher import Sight, Watcher


@dataclass(frozen=True)
class Moment:
    frame: Frame
    sight: Sight
    observation: Observation
    is_mirrored: bool  # and has been turned back
    watched_s: float = 0  # since the source began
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


class Observer:
    """Vision and tracking, one frame at a time."""

    def __init__(self, find: Finding) -> None:
        self.zones: Zones | None = None  # dragged into place by the players
        self._find, self._mirror = find, Mirror()
        self._watcher, self._tracker = Watcher(), Tracker(find)

    def observe(self, frame: Frame, motion_since: float | None) -> Moment:
        is_mirrored = self._mirror.is_mirrored
        frame = replace(frame, picture=cv2.flip(frame.picture, 1)) if is_mirrored else frame
        sight = self._watcher.see(frame)
        self._tracker.seating.zones = self.zones
        moment = Moment(frame, sight, self._tracker.track(sight, motion_since), is_mirrored)
        if sight.look and self._mirror.watch(sight.look):
            self._watcher, self._tracker = Watcher(), Tracker(self._find)
        return moment


def see_frames(
    source: Source, observer: Observer, motion_since: Callable[[], float | None] = lambda: None, offset: float = 0
) -> Generator[Moment, None, None]:
    """Capture, vision and tracking. `offset` is added to every time."""
    with closing(source.frames()) as frames:
        for frame in frames:
            yield replace(observer.observe(frame.later(offset), motion_since()), watched_s=frame.t - source.start)


def referee_frames(source: Source, umpire: Umpire, observer: Observer | None = None) -> Generator[Moment, None, None]:
    with closing(see_frames(source, observer or Observer(umpire.find), lambda: umpire.motion_since)) as moments:
        for moment in moments:
            calls = tuple(umpire.judge(moment.observation))
            yield replace(moment, table=umpire.view, calls=calls)
