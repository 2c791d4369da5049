"""Run by `tests/android/run`, in an environment that has no pytest."""

import json
import os
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import cv2

from mobile import launch
from referee import watch
from referee.bundled import DEMO_CLIP
from referee.present.json_lines import call_line
from referee.present.screens.camera_setup import CameraSetup
from referee.store import match_file
from referee.vision import runtimes
from tests.android import java
from tests.app.tablet import Tablet


def gist(call):
    """Android runs other copies of the networks, so times and chances are not compared."""
    return [call.get(key) for key in ("type", "kind", "player", "card", "pile", "on", "cards")]


def remembering(load):
    """The demo is refereed twice, and a network gives the same answer to the same picture."""
    answers = {}

    def load_remembering(path):
        run = load(path)

        def answer(picture):
            if (key := (path, picture.shape, hash(picture.tobytes()))) not in answers:
                answers[key] = run(picture)
            return answers[key].copy()

        return answer

    return load_remembering


runtimes.with_opencv = remembering(runtimes.with_opencv)
assert cv2.__version__.startswith("4.12.")
assert not [name for name in ("av", "PIL", "jinja2", "aiohttp", "typer", "onnxruntime", "datasets") if find_spec(name)]
assert launch.__file__.endswith(".pyc")
android = java.Tablet(cv2.VideoCapture(str(DEMO_CLIP)).read()[1])
android.install()
CameraSetup.starts_by_itself = False  # the camera shows a dealt table
started = []
launch.run = lambda host: started.append(Tablet(host))
runpy.run_module("main")
[tablet] = started
assert tablet.says("Watch a demo") and not tablet.says("Use a phone") and not tablet.says("Judge a video")

# The camera waits for its permission, stays upright, and is let go while the app is away.
tablet.tap("Play")
tablet.tap("Next")
assert android.asking and not android.open_cameras
android.asking.pop()([], [])
tablet.wait_for("may not use the camera")
tablet.tap("Back")
tablet.tap("Next")
assert tablet.app.on_pause() is True
android.is_allowed = True
android.asking.pop()(["android.permission.CAMERA"], [True])
tablet.app.on_resume()
tablet.wait(lambda: tablet.name == "Guide")
tablet.tap("Got it")
tablet.wait_for("I can read the whole table")
assert android.open_cameras == [1]
tablet.app.on_pause()
tablet.wait(lambda: not android.open_cameras)
tablet.app.on_resume()
tablet.wait(lambda: android.open_cameras == [1])
tablet.tap("Front camera")
assert tablet.says("The demo clip") and not tablet.says("A video file")
tablet.tap("Rear camera")
android.quarter_turns = 1
tablet.turn("tall")
tablet.wait(lambda: android.open_cameras == [0])
tablet.wait(
    lambda: (seen := tablet.desk.session.snapshot.picture) is not None and seen.tolist() == android.scene.tolist()
)

# A recording is of stills, since there is no encoder.
tablet.tap("Record this match")
tablet.tap("Start")
tablet.wait(lambda: tablet.offers("● REC") and tablet.desk.session.live.now > 1)
tablet.desk.put_away()
tablet.viewer.go_home()
sent = Path(os.environ["ANDROID_PRIVATE"], "sent.zip")
sent.write_bytes(b"".join(match_file.chunks(tablet.desk.store.match(1), video=True)))
with match_file.received(sent) as match:
    match.copy(match.videos[0], video := sent.with_suffix(".mov"))
assert cv2.VideoCapture(str(video)).read()[1].shape == android.scene.shape
tablet.desk.store.delete(1)

for label in ("Learn to play", "Start the lessons", "Next", "Next"):
    tablet.tap(label)
tablet.wait(lambda: tablet.offers("Yes"))  # the piles lay there already, so it asks
tablet.tap("Yes")
tablet.wait_for("3. Spit!")
tablet.tap("Back")
tablet.tap("Back")

tablet.tap("Watch a demo")
tablet.wait(lambda: tablet.name == "Results" and tablet.desk.session.snapshot.has_ended)
assert "Slap!" in android.spoken or "Player B slapped first." in android.spoken
tablet.tap("Next round")
tablet.tap("Leave")
store = tablet.desk.store
assert store.folder == Path(os.environ["ANDROID_PRIVATE"], "matches")
calls = [gist(call_line(call)) for call in store.matches()[-1].state().calls]
on_a_computer = [gist(json.loads(line)) for line in Path(sys.argv[1]).read_text().splitlines()]
assert sorted(map(str, calls)) == sorted(map(str, on_a_computer)), {*map(str, calls)} ^ {*map(str, on_a_computer)}
# Android decodes and runs the networks in OpenCV, so two calls that fall together may come in the other order.
expected = [gist(call.to_dict()) for call in watch(DEMO_CLIP)]
assert calls == expected, [pair for pair in zip(calls, expected, strict=False) if pair[0] != pair[1]][:3]

tablet.tap("History")
tablet.wait_for("Player A v Player B")
tablet.tap("Player A v Player B")
assert tablet.name == "MatchPage"
tablet.tap("Judge it again")
tablet.tap("Judge it")
tablet.wait_for("are all the same")
tablet.tap("Keep the old")
tablet.tap("Share")
assert not tablet.says("The result card") and not tablet.says("Highlights")
tablet.tap("Help the referee learn")
tablet.tap("Without pictures")
tablet.wait_for("no names, pictures or sound")
tablet.tap("Close")
assert [path.suffix for path in Path(os.environ["ANDROID_PRIVATE"], "shared", "Download").iterdir()] == [".zip"]
tablet.tap("Calls")
tablet.tap("Foul by Player B")
player = tablet.wait(lambda: tablet.stage)
start = player.frame
tablet.tap("Play")
tablet.wait(lambda: player.frame > start)
assert tablet.says("9♦") and tablet.offers("The referee got this wrong")
tablet.tap("Uphold")
tablet.tap("Back")
for name in ("Rivals", "Storage"):
    tablet.tap(name)
    assert tablet.name == name
    tablet.tap("Back")
tablet.close()
print(f"With Android's packages the app made the same {len(calls)} calls, and replayed one.")
