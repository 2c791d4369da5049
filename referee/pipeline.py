"""Joins the stages: capture, vision, tracking, judging.

    Frame -> Watcher -> Detections -> Tracker -> Observation -> Umpire -> Event

`Observer` and `Umpire` are the stepped core. They start no thread, open no file and run no network. The functions
below drive them from a source, with the networks on the same thread.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import cv2

from referee.bundled import sound_of
from referee.capture.camera import Camera
from referee.capture.frames import DecodedAhead, Frame, Source
from referee.capture.opencv_video import OpenCvVideo
from referee.judging.caller import LANDINGS
from referee.judging.events import Event
from referee.judging.learning.learner import learnt
from referee.judging.umpire import Umpire
from referee.judging.umpires import umpire_for
from referee.judging.view import TableView
from referee.rules.house import Game
from referee.tracking.games import Games
from referee.tracking.layout import Finding, california_layout, speed_layout, spit_layout
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker
from referee.tracking.zones import Zones
from referee.vision.detections import Detections
from referee.vision.mirror import Mirror
from referee.vision.runtimes import Networks
from referee.vision.scout import Scout
from referee.vision.steps import Steps
from referee.vision.watcher import Watcher

LAYOUTS: dict[Game, Finding] = {Game.SPIT: spit_layout, Game.SPEED: speed_layout, Game.CALIFORNIA: california_layout}
_IN_PLAY = 2  # cards


@dataclass(frozen=True)
class Moment:
    frame: Frame
    detections: Detections
    observation: Observation
    is_mirrored: bool  # and has been turned back
    watched_s: float = 0  # since the source began
    table: TableView | None = None  # None while no round is being followed
    calls: tuple[Event, ...] = ()
    game: Game = Game.SPIT  # that the table is taken for

    @property
    def cards_in_view(self) -> bool:
        return bool(self.detections.look and self.detections.look.shows_cards)


def open_source(source: str | PathLike[str] | int | Source, *, microphone: bool = False) -> Source:
    if isinstance(source, int):
        return Camera(source, microphone=microphone)
    if not isinstance(source, str | PathLike):
        return source
    if find_spec("av") is None:
        return OpenCvVideo(Path(source), sound_of(Path(source)))
    from referee.capture.video import VideoFile

    return VideoFile(Path(source))


class Observer:
    """Vision and tracking, one frame at a time."""

    def __init__(self, game: Game, *, finds_game: bool = False) -> None:
        """If it `finds_game`, then `game` gives way to whichever is dealt."""
        self.game, self._games, self._laid = game, Games() if finds_game else None, 0
        self.zones: Zones | None = None  # dragged into place by the players
        self.is_followed = False  # by something that needs no layout, as a lone learner's lessons do not
        self._find, self._mirror = LAYOUTS[game], Mirror()
        self._watcher, self._tracker, self._scout = Watcher(), Tracker(self._find), Scout()

    @property
    def tracker(self) -> Tracker:
        """It is replaced if the picture turns out to be mirrored."""
        return self._tracker

    def frames_of(self, source: Source, networks: Networks) -> Generator[Frame, None, None]:
        """To be observed one by one. The thread that decodes a file runs the finder too, while it is ahead."""
        if isinstance(source, DecodedAhead):
            source.on_decoded = lambda frame: networks.run(self._scout.search(frame))
        return source.frames()

    def observe(self, frame: Frame, motion_since: float | None) -> Steps[Moment]:
        upright = self._turned_back(frame)
        scouted = self._scout.take(upright.picture, None if self._mirror.is_mirrored else self._watcher.window)
        detections = yield from self._watcher.see(upright, scouted)
        if detections.look and self._mirror.watch(detections.look):  # it starts again, with this very frame
            arms = self._tracker.recent.mirrored(frame.picture.shape[1])
            self._watcher, self._tracker, upright = Watcher(), Tracker(self._find, arms), self._turned_back(frame)
            detections = yield from self._watcher.see(upright)
        self._tracker.seating.zones = self.zones
        self._mind_the_game(detections)
        observation = self._tracker.track(detections, motion_since)
        self._watcher.is_laid_out = self.is_followed or observation.layout is not None
        return Moment(upright, detections, observation, self._mirror.is_mirrored, game=self.game)

    def hear(self, calls: Iterable[Event]) -> None:
        """Once play has begun, the game is settled."""
        self._laid += sum(call.type in LANDINGS for call in calls)
        self._games = self._games if self._laid < _IN_PLAY else None

    def _mind_the_game(self, detections: Detections) -> None:
        shown = self._games.shown(self._tracker.lying, detections.t) if self._games and detections.look else None
        if shown and shown is not self._find:
            self.game, self._find, self._laid = next(game for game in Game if LAYOUTS[game] is shown), shown, 0
            self._tracker.seating.look_for(self._find)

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
    with closing(observer.frames_of(source, networks)) as frames:
        for frame in frames:
            moment = networks.run(observer.observe(frame, motion_since()))
            yield replace(moment, watched_s=frame.t - source.start)


def observe_frames(source: Source, game: Game) -> Generator[Moment, None, None]:
    """With no umpire to say when the forearms' motion is needed, all of it is measured."""
    return see_frames(source, Observer(game), lambda: float("-inf"))


def referee_frames(source: Source, umpire: Umpire, observer: Observer | None = None) -> Generator[Moment, None, None]:
    """An umpire that may learn the game gives way to another's, if that is dealt."""
    observer = observer or Observer(umpire.rules.game, finds_game="game" in umpire.learner.learns)
    with closing(see_frames(source, observer, lambda: umpire.motion_since)) as moments:
        for moment in moments:
            calls = []
            if moment.game != umpire.rules.game:
                umpire = umpire_for(umpire.rules.with_rule("game", moment.game), None, umpire.learner.learns)
                calls.append(learnt("game", moment.game, moment.frame.t))
            calls += umpire.judge(moment.observation)
            observer.hear(calls)
            yield replace(moment, table=umpire.view, calls=tuple(calls))
