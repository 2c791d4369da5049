"""Joins the stages: capture, vision, tracking, judging.

    Frame -> Watcher -> Detections -> Tracker -> Observation -> Umpire -> Event

`Observer` and `Umpire` are the stepped core. They start no thread, open no file and run no network. The functions
below drive them from a source, with the networks on the same thread.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import cv2

from referee.bundled import DEMO_CLIP, DEMO_SOUND
from referee.capture.camera import Camera
from referee.capture.frames import Frame, Source
from referee.capture.opencv_video import OpenCvVideo
from referee.judging.events import Event
from referee.judging.umpire import Umpire
from referee.judging.view import TableView
from referee.rules.house import Game
from referee.tracking.layout import Finding, california_layout, speed_layout, spit_layout
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker
from referee.tracking.zones import Zones
from referee.vision.detections import Detections
from referee.vision.mirror import Mirror
from referee.vision.runtimes import Networks
from referee.vision.steps import Steps
from referee.vision.watcher import Watcher

LAYOUTS: dict[Game, Finding] = {Game.SPIT: spit_layout, Game.SPEED: speed_layout, Game.CALIFORNIA: california_layout}


@dataclass(frozen=True)
class Moment:
    frame: Frame
    detections: Detections
    observation: Observation
    is_mirrored: bool  # and has been turned back
    watched_s: float = 0  # since the source began
    table: TableView | None = None  # None while no round is being followed
    calls: tuple[Event, ...] = ()

    @property
    def cards_in_view(self) -> bool:
        return bool(self.detections.look and self.detections.look.shows_cards)


def open_source(source: str | PathLike[str] | int | Source, *, microphone: bool = False) -> Source:
    if isinstance(source, int):
        return Camera(source, microphone=microphone)
    if not isinstance(source, str | PathLike):
        return source
    if find_spec("av") is None:
        return OpenCvVideo(Path(source), DEMO_SOUND if Path(source) == DEMO_CLIP else None)
    from referee.capture.video import VideoFile

    return VideoFile(Path(source))


class Observer:
    """Vision and tracking, one frame at a time."""

    def __init__(self, game: Game) -> None:
        self.zones: Zones | None = None  # dragged into place by the players
        self._find, self._mirror = LAYOUTS[game], Mirror()
        self._watcher, self._tracker = Watcher(), Tracker(self._find)

    def observe(self, frame: Frame, motion_since: float | None) -> Steps[Moment]:
        upright = self._turned_back(frame)
        detections = yield from self._watcher.see(upright)
        if detections.look and self._mirror.watch(detections.look):  # it starts again, with this very frame
            arms = self._tracker.recent.mirrored(frame.picture.shape[1])
            self._watcher, self._tracker, upright = Watcher(), Tracker(self._find, arms), self._turned_back(frame)
            detections = yield from self._watcher.see(upright)
        self._tracker.seating.zones = self.zones
        return Moment(upright, detections, self._tracker.track(detections, motion_since), self._mirror.is_mirrored)

    def _turned_back(self, frame: Frame) -> Frame:
        is_mirrored = self._mirror.is_mirrored
        if not is_mirrored and not frame.jpeg_is_flipped:
            return frame
        picture = cv2.flip(frame.picture, 1) if is_mirrored else frame.picture
        jpeg = frame.jpeg if frame.jpeg_is_flipped == is_mirrored else None
        return replace(frame, picture=picture, jpeg=jpeg, jpeg_is_flipped=False)


def see_frames(
    source: Source, observer: Observer, motion_since: Callable[[], float | None] = lambda: None
) -> Generator[Moment, None, None]:
    """Capture, vision and tracking."""
    networks = Networks()
    with closing(source.frames()) as frames:
        for frame in frames:
            moment = networks.run(observer.observe(frame, motion_since()))
            yield replace(moment, watched_s=frame.t - source.start)


def observe_frames(source: Source, game: Game) -> Generator[Moment, None, None]:
    """With no umpire to say when the forearms' motion is needed, all of it is measured."""
    return see_frames(source, Observer(game), lambda: float("-inf"))


def referee_frames(source: Source, umpire: Umpire, observer: Observer | None = None) -> Generator[Moment, None, None]:
    with closing(see_frames(source, observer or Observer(umpire.rules.game), lambda: umpire.motion_since)) as moments:
        for moment in moments:
            calls = tuple(umpire.judge(moment.observation))
            yield replace(moment, table=umpire.view, calls=calls)
