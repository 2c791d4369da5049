"""Joins the stages: capture, vision, tracking, judging."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from referee.capture.camera import Camera
from referee.capture.frames import Frame, Source
from referee.capture.video import VideoFile
from referee.judging.events import Event
from referee.judging.umpires import Umpire
from referee.tracking.views import TableView
from referee.vision.watcher import Watcher


@dataclass(frozen=True)
class Moment:
    frame: Frame
    table: TableView | None  # None while no round is being followed
    calls: list[Event]
    cards_in_view: bool
    watched_s: float  # since the source began


def open_source(source: Path | int) -> Source:
    return Camera(source) if isinstance(source, int) else VideoFile(source)


def referee_frames(source: Source, umpire: Umpire) -> Generator[Moment, None, None]:
    watcher = Watcher()
    with closing(source.frames()) as frames:
        for frame in frames:
            sight = watcher.see(frame)
            calls = umpire.judge(sight)
            yield Moment(frame, umpire.view, calls, bool(sight.look and sight.look.shows_cards), frame.t - source.start)
