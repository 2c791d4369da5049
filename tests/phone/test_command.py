"""`spit-referee phone` with Chromium for its camera. That waits for nobody, so this runs alone."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, phone
from tests.phone.pages import button, cut, tap
from tests.phone.slow_motion import SLOWED

pytestmark = pytest.mark.alone
ROOT, FROM_S = Path(__file__).parents[2], 26.0


def verdicts(calls):
    judged = (call for call in calls if call["type"] in ("illegal", "foul", "slap"))
    return [(call["type"], call["player"], call.get("card"), call.get("on")) for call in judged]


def test_the_command_makes_the_calls_of_the_demo_and_replays_the_slap_with_its_sound(tmp_path, store):
    truth = map(json.loads, (ROOT / "tests" / "demo.jsonl").read_text().splitlines())
    expected = verdicts(call for call in truth if call["t"] > FROM_S)
    assert [kind for kind, *_ in expected] == ["illegal", "slap"]
    command = [sys.executable, "-m", "tests.phone.slow_motion", "phone", "--host", "127.0.0.1", "--port", "0", "--json"]
    requests, pipes = [], {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--name-b", "<i>Ben</i>"], cwd=ROOT, text=True, **pipes) as referee:
        try:
            url = json.loads(referee.stdout.readline())["url"]
            with chromium(cut(tmp_path / "round.mp4", FROM_S), SLOWED) as browser:
                page = phone(browser)
                page.on("request", lambda request: requests.append(request.url))
                page.goto(url)
                tap(page, "Be the camera")
                page.wait_for_selector(".banner[data-kind=foul] >> text=<i>Ben</i>", state="attached")
                with page.expect_response(re.compile("/media/sound/")) as sound:
                    tap(page, "Replay slap")
                assert sound.value.ok
                tap(page, "Photo finish")
                expect(button(page, "Video")).to_be_visible()
        finally:
            referee.send_signal(signal.SIGINT)
        printed, messages = referee.communicate()
    assert verdicts(map(json.loads, printed.splitlines())) == expected
    assert (referee.returncode, url in messages, "Traceback" in messages) == (0, True, False)
    assert messages.endswith("`spit-referee matches show 1`.\n")
    assert all(request.startswith((url, "data:", "blob:")) for request in requests)
    assert not any("/frames?" in request for request in requests)
    slap = next(call for call in store.match(1).state().calls if call.event.type == "slap")
    assert np.abs(store.match(1).replay(slap.number)._clip.sound.samples).max() > 0.05
