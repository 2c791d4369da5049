"""The time to open the screens that read every match, in a store of thousands."""

import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from referee import watch
from referee.bundled import DEMO_CLIP
from referee.errors import RefereeError
from referee.match.corrections import EndMatch
from referee.match.log import Setup, Sitting
from referee.present.companion import Companion
from referee.present.viewer import Client
from referee.present.views.commands import command
from referee.rules.cards import Player
from referee.rules.house import Rules
from referee.session.desk import Desk
from referee.session.host import Host
from referee.session.stream import Origin
from referee.store import logs
from referee.store.saved import Store
from referee.store.summaries import parsed

_PLAYERS = 12


class _Host(Host):
    """Background jobs are done at once, so that they are timed too."""

    def camera(self, number: int | None, *, rear: bool, microphone: bool) -> Origin:
        raise RefereeError("There is no camera.")

    def close_camera(self) -> None:
        pass

    def video(self, path: Path, *, hurried: bool = False) -> Origin:
        raise RefereeError("There is no video.")

    def in_background(self, job: Callable[[], None]) -> None:
        job()


def fill(store: Store, matches: int) -> None:
    """Each has the demo's calls."""
    calls = list(watch(DEMO_CLIP))
    with store.database.writing() as writer:
        for n in range(matches):
            names = {Player.A: f"Left {n % _PLAYERS}", Player.B: f"Right {n // _PLAYERS % _PLAYERS}"}
            started = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=n)
            number = logs.add_match(writer, Setup(Rules(), names, None, started.isoformat()))
            logs.add_entries(writer, number, [Sitting(None, 0, 0), *calls, EndMatch(calls[-1].called_at)])


def opening(folder: Path, screen: str | None) -> float:
    """Seconds to Home from a fresh start, or from there to that screen with nothing held in memory."""
    parsed.cache_clear()
    began = time.perf_counter()
    companion = Companion(Desk(_Host(), Store(folder)), Client())
    companion.window()
    if screen:
        parsed.cache_clear()
        began = time.perf_counter()
        companion.do(command(screen))
        companion.window()
    return time.perf_counter() - began


def measure(matches: int = 5000) -> None:
    with tempfile.TemporaryDirectory() as name:
        fill(Store(name), matches)
        print(f"{Store(name).used_mb:.0f} MB of logs")
        print(f"Summing up every log, once after an update: {opening(Path(name), None):.1f} s")
        for screen in (None, "rivals", "history", "storage"):
            times = [opening(Path(name), screen) for _ in range(5)]
            print(f"{screen or 'home'}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")
