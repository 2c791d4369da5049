from dataclasses import replace

import av
import numpy as np
import pytest

from referee import Overturn, RefereeError
from referee.judging.events import Event, EventType
from referee.match.highlights import Spotter, runs, slaps
from referee.match.state import Call
from referee.present.share import filming, reels
from referee.present.views.shapes import Label
from referee.rules.house import Game, Rules
from referee.session.live import LiveMatch
from tests.cli.commands import said
from tests.match.test_corrections import fold
from tests.replay.made_up import NAMES, SLAP, replay
from tests.rules.tables import A, B
from tests.session.paper_match import other_game, show, two_rounds


def event(t, kind="play", player=None):
    return Event(t=t, called_at=t, type=EventType(kind), player=player)


def plays(player, *times):
    return [event(t, "play", player) for t in times]


def state_of(*events):
    return replace(fold([]), calls=tuple(Call(n, one, one) for n, one in enumerate(events, 1)))


def refereed(monkeypatch, store, seen, **terms):
    show(monkeypatch.setattr, seen)
    list(LiveMatch(0, names=NAMES, store=store, **terms))
    return store.match(1)


def words(reel):
    return [" ".join(one.text for one in shot.over.shapes if isinstance(one, Label)) for shot in reel.shots]


def test_a_run_is_ended_by_the_other_player_a_wait_or_a_foul():
    state = state_of(
        *plays(A, 1, 2, 3),
        *plays(B, 4, 5, 6, 7, 11, 12),
        event(12.5, "illegal", B),
        *plays(B, 13, 14),
    )
    assert [[call.event.t for call in run.calls] for run in runs(state)] == [[4, 5, 6, 7], [1, 2, 3]]
    struck = replace(state, calls=(replace(state.calls[0], stands=False), *state.calls[1:]))
    assert len(runs(struck)) == 1


def test_the_closest_slap_is_one_too_close_to_call_and_never_one_hand_alone():
    lone = replace(SLAP, margin_ms=None, evidence=replace(SLAP.evidence, contacts=SLAP.evidence.contacts[:1]))
    state = state_of(lone, replace(SLAP, margin_ms=90), SLAP, replace(SLAP, player=None, margin_ms=None))
    assert [call.number for call in slaps(state)] == [4, 3, 2, 1]


def test_only_a_run_that_is_the_longest_so_far_is_clipped_and_a_win_with_no_slap():
    spotter = Spotter()
    assert spotter.spans(plays(A, 1, 2, 3), 3) == []
    assert spotter.spans([], 9) == [(pytest.approx(0.2), 4)]
    assert spotter.spans([*plays(B, 11, 12, 13), *plays(A, *range(14, 30))], 29) == []
    assert spotter.spans([event(29, "win", A)], 30) == [(22, 30), (26.5, 30.5)]
    assert spotter.spans([*plays(A, 40), event(41, "slap", A), event(42, "win", A)], 42) == []


def test_a_won_match_has_a_title_the_slap_the_best_run_the_finish_and_the_result(monkeypatch, store):
    match = refereed(monkeypatch, store, two_rounds()[1])
    reel, best = reels.reel(match, match.names), runs(match.state())[0]
    told = words(reel)
    starts = ["Highlights Maya v Sam", "slap", "6x slower", "Photo finish", "The best run", "The finish", "Maya won"]
    places = [next(n for n, text in enumerate(told) if start in text) for start in starts]
    assert places == sorted(set(places)) and places[-1] == len(told) - 1
    assert f"plays {len(best.calls)} cards" in told[places[4]]
    assert 15 < sum(shot.seconds for shot in reel.shots) < 30
    assert not any("%" in text for text in told)

    match.correct(Overturn(best.calls[1].number))
    assert f"{best.seconds:.1f}" not in "".join(words(reels.reel(match, match.names))[places[4] :][:1])


def test_a_game_with_no_slap_still_has_its_finish(monkeypatch, store):
    match = refereed(monkeypatch, store, other_game(Game.SPEED)[1], rules=Rules(game=Game.SPEED))
    told = " ".join(words(reels.reel(match, match.names)))
    assert "The finish" in told and "slap" not in told.lower()


def test_with_no_clips_the_command_writes_the_card_and_says_why_there_is_no_reel(saved_demo, store, tmp_path):
    for clip in store.folder.glob("clips/*"):
        clip.write_bytes(b"")
    with pytest.raises(RefereeError, match="no clip of a slap, a run of cards or a finish"):
        said("highlights", "--out", tmp_path)
    assert [path.suffix for path in tmp_path.glob("match-1*")] == [".png"]


def test_a_film_has_each_frame_and_its_sound_at_the_right_time(tmp_path):
    reel = reels.of_call(replay(SLAP), NAMES)
    normal, still = reel.shots[0], replace(reel.shots[-1], seconds=0.5)
    filming.film(replace(reel, shots=(still, normal)), tmp_path / "reel.mp4")
    with av.open(str(tmp_path / "reel.mp4")) as video:
        frames = [(one.time, one.to_ndarray(format="rgb24")) for one in video.decode(video=0)]
        video.seek(0)
        heard = list(video.decode(audio=0))
    assert frames[0][1].shape == (960, 720, 3)
    assert [t for t, _ in frames[-10:]] == pytest.approx(np.arange(5, 15) / 10, abs=0.001)
    assert [int(picture[450, 360, 1]) for _, picture in frames[-10:]] == pytest.approx(range(0, 200, 20), abs=4)
    knock = np.argmax(np.abs(np.hstack([one.to_ndarray()[0] for one in heard])) > 0.3) / 16000 + heard[0].time
    assert knock == pytest.approx(0.5 + 0.41, abs=0.01)


def test_with_no_encoder_it_says_so(tmp_path, monkeypatch):
    codec = av.Codec
    monkeypatch.setattr(av, "Codec", lambda _, mode: codec("no such codec", mode))
    with pytest.raises(RefereeError, match="no video encoder"):
        filming.film(reels.of_call(replay(SLAP), NAMES), tmp_path / "reel.mp4")
    assert not (tmp_path / "reel.mp4").exists()
