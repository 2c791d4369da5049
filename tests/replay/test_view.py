import io
import subprocess
import sys
import wave
from dataclasses import replace
from pathlib import Path

import pytest

from referee import RefereeError, Replay
from referee.judging.evidence import Evidence
from referee.present.media import Media
from referee.present.replay.framing import Framing
from referee.present.replay.view import clip_view, evidence_blocks
from referee.present.views.shapes import Label, Outline, Still
from referee.store.footage import Footage
from tests.replay.made_up import FOUL, HANDS, SIZE, SLAP, clip, replay
from tests.rules.tables import A, B


def texts(drawing):
    return [shape.text for shape in drawing.shapes if isinstance(shape, Label)]


def holding(one):
    (media := Media()).hold(one)
    return media


def test_only_the_evidence_view_has_percentages():
    media = holding(foul := replay(FOUL))
    plain, evidence = clip_view(foul), clip_view(foul, evidence=True)
    assert [texts(media.marks(plain.key, frame)) for frame in (0, 9)] == [["9♣"], ["7♥"]]
    assert texts(media.marks(evidence.key, 9)) == ["K♠", "97%", "2♦", "97%", "7♥", "97%"]
    assert evidence_blocks(foul)[0].text == "Read as 7♥ (rank 97% sure), on 9♣ (rank 99% sure)."
    assert evidence_blocks(replay(SLAP))[0].text.endswith("timed by sound. Sam has the lower hand.")


def test_zoomed_marks_are_smaller_and_leave_out_what_is_out_of_sight():
    media = holding(foul := replay(FOUL))
    whole, close = (media.marks(clip_view(foul, evidence=True).key, 9, zoomed) for zoomed in (False, True))
    assert (whole.width, whole.height) == (close.width, close.height) == SIZE
    assert "2♦" not in texts(close)
    assert close.shapes[-2].size < whole.shapes[-2].size / 2


def test_media_gives_frames_and_sound_and_refuses_what_it_lacks():
    def jpeg(key, frame):
        return media.replay(key).clip.jpeg(frame)

    media = holding(slap := replay(SLAP))
    assert (media.picture(slap.key, 3).shape, media.picture(slap.key, 3).mean()) == ((180, 320, 3), 60)
    assert jpeg(slap.key, 3)[:2] == b"\xff\xd8"
    with wave.open(io.BytesIO(media.sound(slap.key))) as sound:
        assert sound.getnframes() == sound.getframerate()
    assert media.replay(slap.key).clip.video is None
    for ask in (media.picture, jpeg, media.marks):
        with pytest.raises(RefereeError, match="frames 0 to 9"):
            ask(slap.key, -1)
        with pytest.raises(RefereeError, match="no longer open"):
            ask("other", 0)
    media.hold(filmed := replay(SLAP, of=clip(sound=False).as_video()))
    assert (media.replay(filmed.key).clip.video[4:8], media.sound(filmed.key)) == (b"ftyp", None)


def test_the_photo_finish_shows_the_frames_either_side_of_each_hand_and_marks_the_knock():
    finish = clip_view(replay(SLAP)).finish
    assert [shape.frame for shape in finish.shapes if isinstance(shape, Still)] == [4, 5, 4, 5]
    assert texts(finish)[:6] == ["10 ms before", "90 ms after", "Sam", "50 ms before", "50 ms after", "Maya"]
    *_, sams, _, sound = (shape for shape in finish.shapes if isinstance(shape, Outline))
    first_loud = next(x for x, y in sound.points if y != sound.points[0][1])
    assert first_loud == pytest.approx(sams.points[0][0], abs=4)
    assert clip_view(replay(FOUL)).finish is None


@pytest.mark.parametrize("frames", [1, 10])
def test_a_photo_finish_can_be_made_of_one_hand_and_no_sound(frames):
    lone = replay(
        replace(SLAP, evidence=Evidence(contacts=HANDS[:1])), {A: "W" * 40, B: "李雷" * 20}, clip(10, frames, False)
    )
    assert texts(clip_view(lone).finish)[-1].startswith("No sound was recorded")
    assert Replay(Footage(lone.call, lone.clip, lone.setup)).photo_finish().shape[1] == 1280


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
@pytest.mark.parametrize("points", [[], [(5, 5)], [(0, 0), (700, 700)], [(-50, 10), (3000, 20)]])
def test_a_framing_stays_inside_the_frame_and_the_room_and_keeps_its_proportions(size, points):
    framing = Framing.around(points, size, (10, 20, 300, 200))
    for (left, top, width, height), (x, y, across, down) in [
        (framing.crop, (0, 0, *size)),
        (framing.area, (10, 20, 300, 200)),
    ]:
        assert x <= left < left + width <= x + across + 0.11 and y <= top < top + height <= y + down + 0.11
    assert framing.area[3] / framing.crop[3] == pytest.approx(framing.scale, rel=0.01)


def test_pictures_reels_and_pages_are_described_with_no_codec_pillow_or_pyav():
    """As in a browser."""
    script = """
import sys, cv2
from tests.replay.made_up import FOUL, NAMES, SLAP, replay
replays = replay(FOUL), replay(SLAP)
del cv2.imencode, cv2.imdecode
for name in [name for name in sys.modules if name.split(".")[0] in ("PIL", "av")] + ["PIL", "av"]:
    sys.modules[name] = None
from referee.present.replay.view import clip_view
from referee.present.screens import sharing
from referee.present.share import captions, pages, reels
for one in replays:
    assert clip_view(one) and captions.captioned(one, NAMES) and reels.of_call(one, NAMES)
    print(pages.player(one).count("/9j/4AAQ"))  # how a JPEG begins, in base64
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["10", "14"])
