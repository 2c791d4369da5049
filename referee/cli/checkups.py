"""What `doctor` measures. No finding holds a path, an address, a name, a picture or a sound."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from tempfile import TemporaryFile

import numpy as np

from mobile.sound.announcer import BEAT_S
from mobile.sound.voice import system_voice
from referee.bundled import DEMO_CLIP
from referee.capture.camera import Camera
from referee.capture.feed import Feed
from referee.capture.frames import SAMPLE_RATE
from referee.capture.microphone import listening
from referee.errors import RefereeError
from referee.judging.umpires import umpire_for
from referee.pipeline import open_source, referee_frames
from referee.rules.house import Rules
from referee.session.awake import staying_awake
from referee.store.saved import Store
from referee.store.shelf import MB

_SETTLES_S, _FILMS_S, _LISTENS_S, _SPEAKS_S = 1.0, 3.0, 1.5, 5.0
_SHORTEST_WORD_S = 0.2
_SMOOTH_FPS, _LONG_GAP_S, _DARK, _SHARP_SIDE = 24, 0.2, 40, 720
_ROUND_MB, _ROOMY_MB, _SLOW_MB_A_S = 15, 500, 4
_DEMO_FRAMES, _NEEDED_FPS = 450, 30
_BY_SIGHT_ALONE = "Slaps will be judged by the picture alone, and early slaps will not be called."


@dataclass(frozen=True)
class Finding:
    check: str
    found: str
    limits: list[str] = field(default_factory=list)  # what it will cost the players, and what to do


def _those(limits: Mapping[str, object]) -> list[str]:
    return [words for words, applies in limits.items() if applies]


def camera(number: int) -> Finding:
    times: list[float] = []
    try:
        with closing(Camera(number).frames()) as frames:
            settled = next(frames).t + _SETTLES_S  # its exposure, and so its rate, takes a moment
            for frame in frames:
                if frame.t >= settled:
                    times.append(frame.t)
                if times and frame.t - times[0] >= _FILMS_S:
                    break
    except RefereeError as error:
        return Finding("camera", "No picture.", [f"{error} A phone can also be the camera."])
    fps, gap, (height, width) = (len(times) - 1) / (times[-1] - times[0]), np.diff(times).max(), frame.picture.shape[:2]
    limits = {
        "With so few frames, quick plays may be missed and close slaps will be too close to call. "
        "Add light, since webcams slow down without it, or use a phone.": fps < _SMOOTH_FPS,
        "The picture jumps, and no foul is called across a gap. Try another USB port.": gap > _LONG_GAP_S,
        "The picture is small, so cards may be misread. Move the camera closer.": min(width, height) < _SHARP_SIDE,
        "The picture is too dark to read cards in. Uncover the lens, or add light.": frame.picture.mean() < _DARK,
    }
    found = f"{width} x {height} at {fps:.0f} frames a second. The longest gap was {gap * 1000:.0f} ms."
    return Finding("camera", found, _those(limits))


def microphone() -> Finding:
    with listening(feed := Feed()):
        time.sleep(_LISTENS_S)
    if not (pieces := [sound.samples for sound in feed.take_sound()]):
        advice = "Plug one in; on Linux, install libportaudio2 too."
        return Finding("microphone", "None was heard.", [f"{_BY_SIGHT_ALONE} {advice}"])
    samples = np.concatenate(pieces)
    if not samples.any():
        advice = "Unmute it, and allow it in the system's privacy settings."
        return Finding("microphone", "It gives only silence.", [f"{_BY_SIGHT_ALONE} {advice}"])
    level = 10 * np.log10(np.mean(samples.astype(float) ** 2))
    found = f"It heard {len(samples) / SAMPLE_RATE:.1f} s of the room, at {level:.0f} dB (0 is the most it can take)."
    return Finding("microphone", found, _those({"It is so loud that a slap may not stand out.": level > -20}))


def speech() -> Finding:
    voice, began = system_voice(), time.perf_counter()
    voice.say("One")
    while voice.is_speaking() and time.perf_counter() - began < _SPEAKS_S:
        time.sleep(0.01)
    took, has_failed = time.perf_counter() - began, voice.has_failed
    voice.stop()
    if has_failed:
        advice = "Calls will be shown and chimed, but not spoken. On Linux, install espeak-ng."
        return Finding("speech", "No voice works.", [advice])
    found = f'Saying "one" took {took:.1f} s. If you did not hear it, check the volume.'
    limits = {
        "That is too quick to have been heard, so there may be no loudspeaker.": took < _SHORTEST_WORD_S,
        "The voice may miss beats of the countdown.": took > 2 * BEAT_S,  # its closing pause may be cut off
    }
    return Finding("speech", found, _those(limits))


def disk() -> Finding:
    store = Store()
    try:
        store.matches()
        folder = next(one for one in (store.folder, *store.folder.absolute().parents) if one.exists())
        free, clip = shutil.disk_usage(folder).free / MB, os.urandom(_ROUND_MB * MB)
        with TemporaryFile(dir=folder) as file:
            began = time.perf_counter()
            file.write(clip)
            os.fsync(file.fileno())
            speed = _ROUND_MB / (time.perf_counter() - began)
    except RefereeError:  # its message names the folder
        advice = "Matches will be refereed, but not saved. `spit-referee matches` says why."
        return Finding("disk", "The saved matches cannot be opened.", [advice])
    except OSError as error:
        advice = "Matches will be refereed, but may not be saved. Free some space, or check the folder's permissions."
        return Finding("disk", f"A clip cannot be written ({error.strerror}).", [advice])
    limits = {
        f"There is room for about {free / _ROUND_MB:.0f} rounds of clips. Free some space.": free < _ROOMY_MB,
        "The disk is so slow that some clips may be skipped.": speed < _SLOW_MB_A_S,
    }
    return Finding("disk", f"{free / 1000:.1f} GB are free, and it writes {speed:.0f} MB a second.", _those(limits))


def refereeing() -> Finding:
    with closing(referee_frames(open_source(DEMO_CLIP), umpire_for(Rules()))) as moments:
        next(moments)  # the first frame loads the networks, and is not timed
        began = time.perf_counter()
        calls = [call for moment in islice(moments, _DEMO_FRAMES) for call in moment.calls]
        fps = _DEMO_FRAMES / (time.perf_counter() - began)
    limits = {
        f"A camera gives {_NEEDED_FPS}, so cards will be read less often, and some plays and slaps may go uncalled. "
        "Close other programs, and plug the computer in.": fps < _NEEDED_FPS,
        "That leaves little to spare for the app's screen. If calls lag, close other programs, "
        "or use `spit-referee watch`.": _NEEDED_FPS <= fps < 1.5 * _NEEDED_FPS,
        "It saw nothing in the demo clip, so the installation is broken. Install it again.": not calls,
    }
    return Finding("refereeing", f"It follows the demo clip at {fps:.0f} frames a second.", _those(limits))


def sleep() -> Finding:
    with staying_awake() as can:
        if can:
            return Finding("sleep", "The computer and its screen can be kept awake.")
    return Finding("sleep", "This system cannot be asked to stay awake.", ["Switch off sleep before a long match."])
