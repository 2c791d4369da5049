"""What only a live source does: falling behind, losing frames, being turned, and hearing the referee itself."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from datasets.play.habits import Habits
from referee import Rules
from referee.capture.feed import Feed
from referee.capture.frames import SAMPLE_RATE, Frame, Sound
from referee.capture.microphone import listening
from referee.present.json_lines import event_line
from referee.session.stream import Stream
from referee.vision.runtimes import Networks
from referee.vision.schedule import PATIENCE
from referee.vision.watcher import Watcher
from tests.judging.paper_camera import PaperUmpire, first_with, sights
from tests.media import bare_table
from tests.session.paper_match import between, time_of

BLAMES = ("illegal", "foul")


def judged(seen):
    umpire = PaperUmpire(Rules())
    return [event_line(call) for sight in seen for call in umpire.judge(sight)]


@pytest.fixture(scope="module")
def clean_round():
    script = first_with('"slap"', Habits(pace=1.3, fouls=0, races=0, pauses=0, slap_margin_s=0.1))
    return script, list(sights(script))


@pytest.fixture(scope="module")
def ending(clean_round):
    """The slap, and the sights from a few seconds before the last card."""
    script, seen = clean_round
    slap = next(event for event in script.events if event["type"] == "slap")
    seen = between(seen, time_of(script, "round_end") - 5)
    assert [call["player"] for call in judged(seen) if call["type"] == "slap"] == [slap["player"]]
    return slap, seen


def test_a_feed_drops_its_oldest_pictures_and_none_of_their_sound():
    feed = Feed()
    for n in range(50):
        feed.hear(Sound(n, np.zeros(1)))
        feed.put(n, bare_table())
    frame = feed.take()
    assert (frame.t, frame.waiting, len(frame.sound)) == (42, 7, 50)


def test_a_watcher_that_is_behind_reads_fewer_cards_and_still_sees_every_frame():
    def looks(waiting):
        watcher, networks = Watcher(), Networks()
        seen = [networks.run(watcher.see(Frame(n / 30, bare_table(), (), waiting))) for n in range(30)]
        assert len({sight.t for sight in seen}) == 30
        return sum(sight.look is not None for sight in seen)

    assert [looks(waiting) for waiting in (0, PATIENCE, 5, 7)] == [15, 15, 6, 4]


@pytest.mark.parametrize("gap_s", [0.5, 1, 2, 6])
def test_nobody_is_blamed_for_what_happened_while_frames_were_lost(clean_round, gap_s):
    _, seen = clean_round
    for first in (3, 4.3, 5.6):
        calls = judged(sight for sight in seen if sight.t < first or (sight.t - first) % (gap_s + 3) > gap_s)
        assert [call for call in calls if call["type"] in BLAMES] == []
        assert any(call["type"] == "play" for call in calls)


def test_a_pause_in_which_nothing_moved_costs_nothing(clean_round):
    script, seen = clean_round
    still = next(event["t"] for event in script.events if event["type"] == "stalemate") + 1
    later = [
        replace(s, t=s.t + 60, knocks=tuple(replace(k, t=k.t + 60) for k in s.knocks)) for s in seen if s.t > still
    ]
    calls = judged([*(s for s in seen if s.t <= still), *later])
    assert (calls[-1]["cards"], calls[-1]["estimate"]) == (script.events[-1]["cards"], False)


@pytest.mark.parametrize(("start", "end"), [(-0.15, 0.05), (-0.3, 0.4), (-0.05, 0.15)])
def test_a_slap_seen_through_a_gap_has_no_winner(ending, start, end):
    slap, seen = ending
    still = [replace(seen[-1], t=seen[-1].t + n / 30) for n in range(1, 60)]
    calls = judged(sight for sight in seen + still if not start < sight.t - slap["t"] < end)
    assert [call["player"] for call in calls if call["type"] == "slap"] == [None]


def test_the_referees_own_sound_is_no_knock_and_leaves_the_race_to_the_picture(ending):
    feed, bang = Feed(), np.zeros(SAMPLE_RATE // 10, np.float32)
    bang[800:1000] = np.resize([0.5, -0.5], 200)
    stream, watcher, take = Stream(feed), Watcher(), feed.take

    def next_bang():
        feed.hear(Sound(feed.now(), bang))
        feed.put(feed.now(), bare_table())
        return take()

    feed.take, frames = next_bang, stream.frames()
    assert len(Networks().run(watcher.see(next(frames))).knocks) == 1
    stream.hush(600)
    sight = Networks().run(watcher.see(next(frames)))
    assert (sight.knocks, sight.deaf) == ((), True)

    slap, seen = ending
    drowned = [replace(s, knocks=(), deaf=True) if -0.3 < s.t - slap["t"] < 0.05 else s for s in seen]
    [call] = [call for call in judged(drowned) if call["type"] == "slap"]
    assert (call["player"], call["uncertainty_ms"] > 3) == (slap["player"], True)


def test_a_microphones_pieces_follow_each_other_exactly_and_having_none_is_no_error(monkeypatch):
    class Stream(ExitStack):
        def __init__(self, rate, block, channels, latency, callback):
            super().__init__()
            for arrived in (1.0, 1.031, 1.039, 2.0):
                feed.now = lambda arrived=arrived: arrived
                callback(np.ones((block, channels), np.float32), block, None, None)

    feed = Feed()
    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(InputStream=Stream, PortAudioError=RuntimeError))
    with listening(feed):
        feed.put(2, bare_table())
    assert [sound.t for sound in feed.take().sound] == pytest.approx([0.98, 1.0, 1.02, 1.98])
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with listening(feed):
        feed.put(3, bare_table())
    assert feed.take().sound == ()
