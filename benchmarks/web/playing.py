"""Plays a video to the app: as its camera, or from the gallery."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.web import spy
from benchmarks.web.app import choose, python, tap, until
from benchmarks.web.camera import AFTER_S, FPS, SETTING_UP_S
from referee.capture.video import VideoFile
from referee.rules.house import Rules
from referee.store.rules_file import as_toml

_MOVES_S = 0.3  # before it lands
_PREPARE = """
from dataclasses import replace
from pathlib import Path
from referee.store.rules_file import load_rules
from referee.session.plan import Plan
if "spy" not in globals():
    exec(given["spy"], globals())
    spy = Spy(driver)
spy.calls.clear(), spy.frames.clear()
Path("/rules.toml").write_text(given["rules"])
Plan.as_set = lambda _, plan=Plan(load_rules(Path("/rules.toml")), cards=given["cards"] or None): plan
driver.desk.settings.has_seen_guide = True
None"""


@dataclass(frozen=True)
class Played:
    calls: list[dict[str, Any]]  # on the video's clock
    fps: float  # of frames that were judged, or found to be at rest
    looks: float  # at the whole table, each second
    moving: tuple[float, float]  # each second while a card truly moves: looks, and all frames in which cards were read
    gap_s: float  # the longest between two frames that were judged
    has_said_so: bool  # that it reads less often

    def __str__(self) -> str:
        said = ", and it said that it was reading less often" * self.has_said_so
        rates = f"{self.fps:.1f} frames and {self.looks:.1f} looks a second, with gaps of {self.gap_s:.2f} s at most"
        moving = "While cards moved there were {:.1f} looks a second, and cards were read in {:.1f} frames"
        return f"{rates}{said}. {moving.format(*self.moving)}"


def landings(video: Path) -> list[float]:
    """When each card truly came down, by the events in the file beside it."""
    return [event["t"] for event in _truth_of(video) if "card" in event]


def terms_of(video: Path) -> tuple[str, int | None]:
    """Its rules file, and the cards that A starts with."""
    setup = _truth_of(video)[0]
    flags, cards = setup.get("flags", []), None
    if "--cards" in flags:
        at = flags.index("--cards")
        flags, cards = flags[:at] + flags[at + 2 :], int(flags[at + 1])
    return subprocess.check_output([sys.executable, "-m", "referee", "rules", "--toml", *flags], text=True), cards


def _truth_of(video: Path) -> list[dict[str, Any]]:
    if not (path := video.with_suffix(".jsonl")).exists():
        raise SystemExit(f"{path} is missing. It holds the video's true events.")
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def prepare(page: Page, rules: str | None = None, cards: int | None = None) -> None:
    """`rules` is the text of a rules file."""
    rules = rules or as_toml(Rules())
    python(page, _PREPARE, {"spy": Path(spy.__file__).read_text("utf-8"), "rules": rules, "cards": cards})


def go_home(page: Page) -> None:
    python(page, "driver.desk.put_away(), driver.wire.companion.viewer.go_home()")


def start(page: Page) -> None:
    tap(page, "Play", "Next: the camera")
    until(page, "driver.desk.session and driver.desk.session.snapshot.picture is not None")
    python(page, "driver.host.close_camera()")  # so that Start plays the file from its beginning
    page.wait_for_function("() => !document.querySelector('video')", polling=100)
    tap(page, "Start")
    until(page, "spy.frames")


def to_the_end(page: Page, video: Path) -> Played:
    """After `start`."""
    first, seconds, has_said_so = SETTING_UP_S * FPS, VideoFile(video).duration or 0, False
    while python(page, "max(seen.number for seen in spy.frames[-99:])") < first + int((seconds + AFTER_S) * FPS):
        if failure := python(
            page, "driver.desk.session.snapshot.failure if driver.desk.session else 'It has stopped.'"
        ):
            raise SystemExit(failure)
        page.wait_for_timeout(1000)
        has_said_so |= "Reading less often" in page.inner_text("body")
    calls, frames = python(page, "[spy.calls, spy.frames]")
    clock, numbers, looked, searched, passed = np.array(frames).T
    if numbers[0] > first:
        raise SystemExit("The play had begun before the first frame was judged. Try again on a quieter machine.")
    times = (numbers - first) / FPS
    for call in calls:
        call |= {key: round(float(np.interp(call[key], clock, times)), 3) for key in ("t", "called_at")}
    during = (times >= 0) & (times < seconds)
    gap_s = np.diff(times[during]).max()
    took = float(np.ptp(clock[during])) + 1 / FPS
    fps = (len(set(numbers[during])) + passed[during].sum()) / took
    # By the camera's frames, so that one which was lost counts against the rates.
    in_motion = {round(t * FPS) + first - ago for t in landings(video) for ago in range(round(_MOVES_S * FPS))}
    read = {*numbers[searched > 0], *numbers[:-1][searched[1:] > 1]}
    looks, reads = (FPS * len(in_motion & some) / len(in_motion) for some in (set(numbers[looked > 0]), read))
    return Played(calls, fps, looked[during].sum() / took, (looks, reads), gap_s, has_said_so)


def judge(page: Page, video: Path) -> list[dict[str, Any]]:
    choose(page, "Judge a video", video)
    tap(page, "Judge it")
    until(page, "spy.frames and not driver.desk.session", patience_s=3600)
    return list(python(page, "spy.calls"))


def gist(call: dict[str, Any]) -> str:
    """Without its times."""
    return " ".join(str(call[key]) for key in ("type", "kind", "player", "card", "pile", "cards") if key in call)
