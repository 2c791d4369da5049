"""The Kivy app's frame times while it referees, and how soon each banner is up."""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import typer

from benchmarks.display import start_xvfb
from mobile import launch
from mobile.host import Computer
from referee.bundled import DEMO_CLIP
from referee.judging.events import EventType
from referee.match.state import Call
from referee.present.announcements import announce
from referee.session.plan import Plan
from referee.session.session import Session

_TARGET_MS = 100


def measure(video: Annotated[Path, typer.Argument()] = DEMO_CLIP) -> None:
    """On the display if there is one, and otherwise under Xvfb, where the same cores must do the drawing."""
    if not launch.has_display():
        start_xvfb()
    launch.configure()
    from kivy.clock import Clock
    from kivy.core.window import Window
    from kivy.graphics.opengl import glFinish

    from mobile.app.app import RefereeApp

    ticks, drawn, delays = list[float](), list[float](), list[float]()
    decided: dict[str, float] = {}

    def heard(session: Session, call: Call) -> None:
        said = announce(call.event, {}, session.rules)
        if said and call.event.type != EventType.COUNT:
            decided[said.headline] = time.perf_counter()

    def begin(_: float) -> None:
        app.desk.on_call.insert(0, heard)
        app.desk.start(Plan())
        Clock.schedule_interval(tick, 0)

    def tick(_: float) -> None:
        ticks.append(time.perf_counter())
        if (session := app.desk.session) and (session.snapshot.has_ended or session.snapshot.failure):
            app.stop()

    def flip() -> None:
        put_on_screen()
        drawn.append(time.perf_counter())
        if app.scene.banners and (headline := app.scene.banners[0].block.said.headline) in decided:
            glFinish()
            delays.append(time.perf_counter() - decided.pop(headline))

    with TemporaryDirectory() as os.environ["SPIT_REFEREE_DATA"]:
        app, put_on_screen = RefereeApp(Computer(), video), Window.flip
        Window.flip = flip
        Clock.schedule_once(begin, 0.5)
        app.run()
    median, slow, worst = np.percentile(np.diff(ticks[5:]) * 1000, [50, 95, 100])
    print(f"{len(ticks)} frames in {ticks[-1] - ticks[0]:.1f} s, of which {len(drawn)} had something new to draw")
    print(f"Frame time: median {median:.1f} ms, 95th percentile {slow:.1f} ms, worst {worst:.0f} ms")
    median, worst = np.percentile(delays, [50, 100]) * 1000
    print(f"Decision to banner, over {len(delays)} calls: median {median:.0f} ms, worst {worst:.0f} ms")
    if decided or worst >= _TARGET_MS:
        sys.exit(f"Not every banner was up within {_TARGET_MS} ms.")
