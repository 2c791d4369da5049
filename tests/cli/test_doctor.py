import json
import shutil
import socket
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from referee.capture.camera import Camera
from referee.capture.frames import Frame
from referee.cli import checkups
from tests.cli.commands import run


def test_it_reports_on_everything_and_names_no_folder_player_or_computer(saved_demo, store):
    (store.folder / "matches.sqlite").write_text("not a database, so its error names the folder")
    done = run("doctor", "--camera", 77, "--json")
    found = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, list(found)) == (0, ["camera", "microphone", "speech", "disk", "refereeing", "sleep"])
    assert "no camera 77" in found["camera"]["limits"][0]
    assert "not saved" in found["disk"]["limits"][0]
    assert "broken" not in str(found["refereeing"])
    private = (str(store.folder), f"{Path.home()}/", f" {socket.gethostname()} ", "Zo")
    assert [words for words in private if words in done.stdout + done.stderr] == []


@pytest.mark.parametrize(
    ("fps", "height", "shade", "limits"),
    [(30, 720, 120, []), (10, 720, 120, ["few frames"]), (4, 480, 9, ["few frames", "jumps", "small", "dark"])],
)
def test_the_cameras_rate_is_the_one_at_which_its_pictures_come(monkeypatch, fps, height, shade, limits):
    picture = np.full((height, 1280, 3), shade, np.uint8)
    monkeypatch.setattr(Camera, "frames", lambda _: (Frame(n / fps, picture) for n in count()))
    finding = checkups.camera(0)
    assert f"1280 x {height} at {fps} frames a second" in finding.found
    assert all(words in limit for words, limit in zip(limits, finding.limits, strict=True))


@pytest.mark.parametrize(
    ("level", "found", "limits"),
    [(None, "None was heard", 1), (0, "only silence", 1), (0.01, "-40 dB", 0), (1, " 0 dB", 1)],
)
def test_a_missing_muted_or_drowned_microphone_is_told_from_one_that_works(monkeypatch, level, found, limits):
    def stream(rate, block, channels, latency, callback):
        callback(np.full((block, channels), level, np.float32), block)
        return ExitStack()

    library = None if level is None else SimpleNamespace(InputStream=stream, PortAudioError=RuntimeError)
    monkeypatch.setitem(sys.modules, "sounddevice", library)
    monkeypatch.setattr(checkups, "_LISTENS_S", 0)
    finding = checkups.microphone()
    assert (found in finding.found, len(finding.limits)) == (True, limits)


@pytest.mark.parametrize(("status", "works"), [(None, False), (1, False), (0, True)])
def test_a_voice_that_is_missing_or_fails_is_reported(monkeypatch, tmp_path, status, works):
    monkeypatch.setenv("PATH", str(tmp_path))
    if status is not None:
        (tmp_path / "say").write_text(f"#!/bin/sh\nread words; exit {status}")
        (tmp_path / "say").chmod(0o700)
    assert ("No voice" not in checkups.speech().found) == works


def test_a_nearly_full_disk_is_reported_and_nothing_is_left_on_it(monkeypatch, tmp_path):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000_000))
    assert "about 7 rounds" in checkups.disk().limits[0]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("seconds", "words"), [(1, []), (3, ["little to spare"]), (9, ["less often"])])
def test_a_slow_computer_is_told_what_that_costs(monkeypatch, seconds, words):
    monkeypatch.setattr(checkups, "time", SimpleNamespace(perf_counter=count(0, seconds).__next__))
    monkeypatch.setattr(checkups, "_DEMO_FRAMES", 120)
    finding = checkups.refereeing()
    assert f"at {120 / seconds:.0f} frames a second" in finding.found
    assert all(some in limit for some, limit in zip(words, finding.limits, strict=True))
