"""Plays a video to the app: as its camera, or from the gallery."""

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
    fps: float  # of frames that were judged
    readings: float  # of the cards, each second
    gap_s: float  # the longest between two frames that were judged
    has_said_so: bool  # that it reads less often

    def __str__(self) -> str:
        said = ", and it said that it was reading less often" * self.has_said_so
        rates = f"{self.fps:.1f} frames and {self.readings:.1f} readings a second"
        return f"{rates}, with gaps of {self.gap_s:.2f} s at most{said}"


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
    while python(page, "max(number for _, number, _ in spy.frames[-99:])") < first + int((seconds + AFTER_S) * FPS):
        if failure := python(
            page, "driver.desk.session.snapshot.failure if driver.desk.session else 'It has stopped.'"
        ):
            raise SystemExit(failure)
        page.wait_for_timeout(1000)
        has_said_so |= "Reading less often" in page.inner_text("body")
    calls, frames = python(page, "[spy.calls, spy.frames]")
    clock, numbers, looked = np.array(frames).T
    if numbers[0] > first:
        raise SystemExit("The play had begun before the first frame was judged. Try again on a quieter machine.")
    times = (numbers - first) / FPS
    for call in calls:
        call |= {key: round(float(np.interp(call[key], clock, times)), 3) for key in ("t", "called_at")}
    during = (times >= 0) & (times < seconds)
    gap_s = np.diff(times[during]).max()
    took = float(np.ptp(clock[during])) + 1 / FPS
    return Played(calls, len(set(numbers[during])) / took, looked[during].sum() / took, gap_s, has_said_so)


def judge(page: Page, video: Path) -> list[dict[str, Any]]:
    choose(page, "Judge a video", video)
    tap(page, "Judge it")
    until(page, "spy.frames and not driver.desk.session", patience_s=3600)
    return list(python(page, "spy.calls"))


def gist(call: dict[str, Any]) -> str:
    """Without its times."""
    return " ".join(str(call[key]) for key in ("type", "kind", "player", "card", "pile", "cards") if key in call)
