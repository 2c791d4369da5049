"""`spit-referee phone` with Chromium for its camera. It shows a dealt table and hears a hum, so nothing is hurried."""

import json
import re
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web.app import phone
from referee.capture.frames import SAMPLE_RATE, Sound
from tests.phone.browser import dealt_table
from tests.phone.pages import tap, until

HUM = Sound(0, np.sin(np.arange(120 * SAMPLE_RATE) / 8).astype(np.float32) / 4)


def test_the_command_referees_what_the_phone_sees_and_replays_a_challenge_with_its_sound(tmp_path, store):
    write_camera([replace(dealt_table(), sound=(HUM,))], tmp_path, slowed=3)
    flags = "--use-fake-ui-for-media-stream", "--ignore-certificate-errors", *camera_flags(tmp_path)
    command = [sys.executable, "-m", "referee", "phone", "--host", "127.0.0.1", "--port", "0", "--json"]
    requests, pipes = [], {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--name-b", "<i>Ben</i>"], text=True, **pipes) as referee:
        try:
            url = json.loads(referee.stdout.readline())["url"]
            with sync_playwright() as playwright, phone(playwright, tmp_path / "profile", *flags) as context:
                (page := context.pages[0]).on("request", lambda request: requests.append(request.url))
                page.goto(url)
                tap(page, "Be the camera")
                page.wait_for_selector("text=<i>Ben</i>", state="attached")
                page.wait_for_selector(".banner", state="attached")
                first = json.loads(referee.stdout.readline())
                with page.expect_response(re.compile("/media/sound/")) as sound:
                    tap(page, "Challenge")
                assert sound.value.ok
                until(page, store.matches)
        finally:
            referee.send_signal(signal.SIGINT)
        _, messages = referee.communicate()
    assert first["kind"] == "found_table"
    assert (referee.returncode, url in messages, "Traceback" in messages) == (0, True, False)
    assert messages.endswith("`spit-referee matches show 1`.\n")
    assert all(request.startswith((url, "data:", "blob:")) for request in requests)
    assert not any("/frames?" in request for request in requests)
    challenge = next(call for call in store.match(1).state().calls if call.event.type == "challenge")
    assert np.abs(store.match(1).footage(challenge.number).clip.sound.samples).max() > 0.05
