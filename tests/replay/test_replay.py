import numpy as np
import pytest
from PIL import ImageColor

from referee import RefereeError, Store
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile
from referee.present.views.palette import RED
from tests.session.paper_match import first


def replay_of(match, kind):
    return Store(match.store.folder).match(match.number).replay(first(match.state(), kind).number)


def test_seeking_gives_exactly_the_frame_that_was_filmed_at_that_time(saved_demo):
    replay = replay_of(saved_demo, "illegal")
    n = replay.frame_at(replay.call.event.t)
    assert replay.times[n] <= replay.call.event.t < replay.times[n + 1]
    assert [replay.frame_at(t) for t in (-5, *replay.times, 1e9)] == [0, *range(150), 149]
    filmed = []
    for frame in VideoFile(DEMO_CLIP).frames():
        filmed += [frame.picture.astype(int)] * (replay.times[n - 1] <= frame.t)
        if frame.t == replay.times[n + 1]:
            break
    for step in (1, 0, -1):
        shown = replay.picture(n + step, evidence=False)
        assert np.argmin([np.abs(shown - picture).mean() for picture in filmed]) == step + 1
    with pytest.raises(RefereeError, match="frames 0 to 149"):
        replay.picture(-1)


def test_a_fouls_evidence_is_the_cards_as_read_how_sure_and_the_rule(saved_demo):
    replay = replay_of(saved_demo, "illegal")
    assert replay.evidence[0] == "Read as 9D (rank 99% sure), on JH (rank 99% sure)."
    assert "one rank above or below" in replay.evidence[1]

    def red(**view):
        return (replay.picture(replay.key_frame, **view) == ImageColor.getrgb(RED)[::-1]).all(axis=2).sum()

    assert red(evidence=False) < 20 < 500 < red() < red(zoom=True) / 1.5
    assert replay.photo_finish() is None


def test_a_slap_has_both_hands_and_the_knocks_in_its_sound(saved_demo):
    replay = replay_of(saved_demo, "slap")
    evidence, sound = replay.call.event.evidence, saved_demo.footage(replay.call.number).clip.sound
    assert replay.evidence[0] == "Margin 80 ms, give or take 3 ms, timed by sound."
    assert [contact.player for contact in evidence.contacts] == ["B", "A"]
    assert evidence.contacts[0].wrist[1] < evidence.contacts[0].pile[1] < evidence.contacts[1].wrist[1]
    for knock in evidence.knocks:
        at = round((knock - sound.t) * 16000)
        assert np.abs(sound.samples[at : at + 160]).max() > 5 * np.abs(sound.samples[at - 200 : at - 40]).max()
    assert replay.photo_finish().shape == (1124, 1280, 3)
