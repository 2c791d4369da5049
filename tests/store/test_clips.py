import io
from dataclasses import replace
from random import Random

import av
import cv2
import numpy as np
import pytest

from referee import RefereeError, Rules
from referee.judging.events import Event, EventType
from referee.match.log import Setup
from referee.store import h264, logs, recorder
from referee.store.clips import Clip, as_jpeg
from referee.store.journal import Journal
from referee.store.recorder import Recorder
from tests.store.clip_kit import SIZE, clip_of, frame, number_in, numbers_in, picture, record, time_of

SETUP = Setup(Rules(), {}, None, "2026-03-01T10:00:00+00:00")


@pytest.fixture(params=["video", "stills"])
def kind(request, monkeypatch):
    monkeypatch.setattr(h264, "can_encode", lambda: request.param == "video")
    return request.param


@pytest.fixture
def shelf(store):
    with store.database.writing() as writer:
        logs.add_match(writer, SETUP)
    return store.shelf


def test_every_frame_comes_back_in_any_order_with_its_true_time(kind):
    clip = Clip.unpacked(clip_of(40, 130).packed()).between(time_of(40), time_of(130))
    assert (clip.video is not None, clip.size) == (kind == "video", SIZE)
    assert clip.times == tuple(map(time_of, range(40, 131)))
    order = Random(0).sample(range(91), 91)
    assert [number_in(clip.picture(n)) for n in order] == [40 + n for n in order]
    assert number_in(cv2.imdecode(np.frombuffer(clip.jpeg(3), np.uint8), cv2.IMREAD_COLOR)) == 43
    assert (clip.sound.t, clip.sound.samples[100]) == (time_of(40), pytest.approx(0.41, abs=1e-4))
    assert numbers_in(Clip.unpacked(clip.between(time_of(75), time_of(95)).packed())) == list(range(75, 96))
    with pytest.raises(RefereeError, match="no frame 91"):
        clip.picture(91)


def test_a_player_that_seeks_to_a_frames_video_time_shows_that_frame():
    clip = clip_of(10, 100).between(time_of(47), time_of(70))
    with av.open(io.BytesIO(clip.video)) as container:
        shown = [(one.time, number_in(one.to_ndarray(format="bgr24"))) for one in container.decode(video=0)]
    assert [[number for t, number in shown if t <= seek][-1] for seek in clip.video_times] == list(range(47, 71))


def test_with_no_decoder_a_video_is_still_given_whole_for_a_browser_to_play(monkeypatch):
    packed = clip_of(0, 60).packed()
    whole = Clip.unpacked(packed)
    monkeypatch.setattr(h264, "can_decode", lambda: False)
    part = Clip.unpacked(Clip.unpacked(packed).between(time_of(40), time_of(50)).packed())
    assert (part.has_jpegs, part.video, part.video_times[:10]) == (False, whole.video, whole.video_times[40:50])
    with pytest.raises(RefereeError, match="cannot show"):
        part.picture(0)


@pytest.mark.parametrize(
    "spans", [[(35, 100), (80, 170)], [(35, 70), (100, 130), (0, 170)], [(35, 170), (70, 100)]], ids=str
)
def test_clips_that_overlap_are_kept_once_and_keep_their_star(kind, shelf, store, spans):
    for first, last in spans:
        shelf.add(1, clip_of(first, last))
        if (first, last) == spans[0]:
            shelf.star(shelf.clips(1)[0].number, True)
    [shelved] = shelf.clips(1)
    clip = Clip.load(shelf.path(shelved.number))
    assert (shelved.starred, shelved.kind, list(store.folder.glob("clips/*"))) == (
        True,
        kind,
        [shelf.path(shelved.number)],
    )
    assert numbers_in(clip) == list(range(171 - len(clip.times), 171))
    assert clip.times[0] <= time_of(min(spans)[0])
    assert np.count_nonzero(clip.sound.samples) > 0.95 * len(clip.sound.samples)


@pytest.mark.parametrize("size", [(161, 97), (90, 160)])
def test_a_picture_of_any_size_is_kept_even_if_the_camera_is_turned(kind, size):
    clips = []
    assert not record((frame(n, SIZE if n < 20 else size) for n in range(70)), [(10, 69)], clips.append)
    assert (clips[0].size, clips[0].picture(0).shape[1::-1], numbers_in(clips[0])) == (size, size, list(range(20, 70)))


def test_a_browser_keeps_the_jpegs_it_is_given_with_no_thread_and_no_codec(monkeypatch):
    small = {n: as_jpeg(picture(n, (80, 48)), 60) for n in range(0, 30, 2)}
    clips = []
    with monkeypatch.context() as browser:
        browser.setattr(recorder, "IN_BROWSER", True)
        for missing in ("threading.Thread.start", "cv2.imencode", "cv2.imdecode"):
            browser.delattr(missing)
        assert not record((replace(frame(n), jpeg=small.get(n)) for n in range(30)), [(4, 20)], clips.append)
        clip = Clip.unpacked(clips[0].packed())
        assert ([clip.jpeg(n) for n in range(9)], clip.size) == ([small[n] for n in range(4, 21, 2)], SIZE)
    assert clip.sound.samples.all()
    assert clip.picture(1).shape[1::-1] == SIZE


def test_stills_are_thinned_out_but_not_around_the_call(monkeypatch, store):
    monkeypatch.setattr(h264, "can_encode", lambda: False)
    clips, t = [], time_of(90)
    keeper = Recorder(print, live=False)
    keeper.follow(Journal(store.shelf, print, SETUP, 1, [Event(t=t, called_at=t, type=EventType.SLAP)]))
    keeper.clip(t - 3, t + 2, clips.append)
    for number in range(160):
        keeper.add(frame(number), None)
    keeper.close()
    assert set(range(75, 120)) <= set(numbers_in(clips[0]))
    assert len(clips[0].times) < 90
    assert np.diff(clips[0].times).max() < 0.15


def test_only_the_last_30_s_stay_in_memory(kind):
    keeper = Recorder(print, live=False)
    for number in range(1000):
        keeper.add(frame(number), None)
    clip = keeper.recent(0, time_of(1000))
    keeper.close()
    assert 30 <= clip.times[-1] - clip.times[0] < 31.2
    assert number_in(clip.picture(0)) == 1000 - len(clip.times)


def test_a_clip_that_waits_for_frames_can_be_saved_early_and_still_ends_up_whole(kind, shelf):
    keeper = Recorder(print, live=False)
    keeper.clip(time_of(0), time_of(80), lambda clip: shelf.add(1, clip))
    for first, last in ((0, 40), (41, 90)):
        for number in range(first, last + 1):
            keeper.add(frame(number), None)
        keeper.flush()
        [shelved] = shelf.clips(1)
        assert numbers_in(Clip.load(shelf.path(shelved.number))) == list(range(min(last, 80) + 1))
    keeper.close()


def test_a_challenge_is_replayed_though_the_last_frames_before_it_were_not_kept(store, shelf):
    shelf.add(1, clip_of(0, 29))
    t = time_of(29) + 0.6
    with store.database.writing() as writer:
        logs.add_entries(writer, 1, [Event(t=t, called_at=t, type=EventType.CHALLENGE)])
    assert len(store.match(1).footage(1).clip.times) == 30
