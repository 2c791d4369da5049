"""Referees a video as another camera might have seen it.

It stands in for `spit-referee` in a scorer's `--command`, since a result that holds only for the very frames that
guided the work says little about other games.
"""

import subprocess
import sys
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import cv2
import numpy as np
import typer

from referee import Game
from referee.capture.frames import Frame
from referee.capture.video import VideoFile
from referee.pipeline import observe_frames
from referee.store.observations_file import SUFFIX, write_observations

CONTEXT_SETTINGS = {"allow_interspersed_args": False}  # the flags after `watch` are its own


@dataclass(frozen=True)
class Change:
    skip: int = 0
    zoom: float = 1
    turn: float = 0
    gamma: float = 1
    quarters: int = 0  # turns of the whole picture, clockwise
    enlarge: float = 1
    mirror: bool = False


class Disturbed(VideoFile):
    def __init__(self, path: Path, change: Change) -> None:
        super().__init__(path)
        self._change = change

    def frames(self) -> Generator[Frame, None, None]:
        change = self._change
        curve = (255 * np.linspace(0, 1, 256) ** change.gamma).round().astype(np.uint8)
        for frame in islice(super().frames(), change.skip, None):
            height, width = frame.picture.shape[:2]
            warp = cv2.getRotationMatrix2D((width / 2, height / 2), change.turn, change.zoom)
            picture = cv2.warpAffine(frame.picture, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
            picture = np.rot90(cv2.resize(picture, None, fx=change.enlarge, fy=change.enlarge), -change.quarters)
            yield replace(frame, picture=cv2.LUT(picture[:, :: -1 if change.mirror else 1].copy(), curve))


def measure(
    command: Annotated[list[str], typer.Argument(help="`watch`, the video, and any flags of `watch`.")],
    skip: Annotated[int, typer.Option(min=0, help="Frames to leave out. With 1, the other half are looked at.")] = 0,
    zoom: Annotated[float, typer.Option(min=0.5, max=2)] = 1,
    turn: Annotated[float, typer.Option(help="In degrees.")] = 0,
    gamma: Annotated[float, typer.Option(min=0.3, max=3, help="Above 1 is darker.")] = 1,
) -> None:
    watch, video, *flags = command
    game = Game(flags[flags.index("--game") + 1]) if "--game" in flags else Game.SPIT
    cv2.setNumThreads(1)
    with TemporaryDirectory() as folder:
        seen, source = Path(folder, f"seen{SUFFIX}"), Disturbed(Path(video), Change(skip, zoom, turn, gamma))
        write_observations(seen, game, (moment.observation for moment in observe_frames(source, game)))
        raise typer.Exit(subprocess.call([sys.executable, "-m", "referee", watch, seen, *flags]))
