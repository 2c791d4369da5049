"""A match as it is refereed, corrected, saved and taken up again."""

import threading
from dataclasses import replace
from random import Random

import pytest

from referee import (
    AddCall,
    Card,
    ChangeCard,
    FixCount,
    NameWinner,
    Overturn,
    RecordingWarning,
    RefereeError,
    Rules,
    Undo,
)
from referee.present.replay.replay import Replay
from referee.rules.cards import DECK, Pile, Player
from referee.session.live import LiveMatch
from referee.store import recorder
from referee.store.shelf import Shelf
from tests.judging.paper_camera import PaperUmpire
from tests.session.paper_match import between, first, other_game, show, time_of, two_rounds

A, B = Player
VIDEO = __file__  # any file will do: the paper camera stands in for it


def game(name):
    script, seen = two_rounds() if name == "spit" else other_game(name)
    return script, seen, {"rules": Rules(game=name), "cards": 12 if name == "spit" else None}


@pytest.mark.parametrize("name", ["spit", "speed", "california"])
def test_without_corrections_the_saved_match_is_what_the_umpire_called(monkeypatch, store, name):
    _, seen, setup = game(name)
    show(monkeypatch.setattr, seen)
    announced = list(LiveMatch(VIDEO, **setup))
    umpire = PaperUmpire(*setup.values())
    assert [call.event for call in announced] == [event for sight in seen for event in umpire.judge(sight)]
    assert list(store.match(1).state().calls) == announced
    assert not any(call.is_changed for call in announced)


def some_correction(chance, state, now):
    number, player = chance.choice([call.number for call in state.calls if call.number]), chance.choice([A, B])
    slaps = [call.number for call in state.calls if call.event.type == "slap"]
    return chance.choice(
        [
            ChangeCard(number, chance.choice(DECK)),
            Overturn(number),
            AddCall(now - 1, "play", player, chance.choice(DECK), Pile.LEFT, 1),
            NameWinner(chance.choice(slaps or [number]), player),
            FixCount(player, chance.randint(8, 20)),
            Undo(chance.randint(1, len(state.corrections) + 1)),
        ]
    )


@pytest.mark.parametrize(("name", "seed"), [("spit", 0), ("spit", 1), ("speed", 2), ("california", 3)])
def test_folding_the_saved_log_gives_the_live_state_corrections_included(monkeypatch, store, name, seed):
    _, seen, setup = game(name)
    show(monkeypatch.setattr, seen)
    live, chance, made = LiveMatch(VIDEO, **setup), Random(seed), 0
    for call in live:
        assert live.state() == store.match(live.number).state()
        if chance.random() < (0.4 if name == "spit" else 0.8):
            try:
                live.correct(some_correction(chance, live.state(), call.event.called_at))
                made += 1
            except RefereeError:
                continue
    assert made > 3
    assert live.state() == store.match(live.number).state()


def test_a_slap_given_to_the_other_player_by_another_process_changes_the_next_round(monkeypatch, store):
    _, seen = two_rounds()
    show(monkeypatch.setattr, seen)
    live = LiveMatch(VIDEO, cards=12)
    for call in live:
        if call.event.type == "count":
            was, slap = call.event, first(live.state(), "slap")
            store.match(1).correct(NameWinner(slap.number, slap.event.player.opponent))
        elif call.event.type == "round_start" and call.event.round == 2:
            break
    count = first(live.state(), "count").event
    assert count.cards[A] == was.cards[A] - was.piles[was.pile] + was.piles[was.pile.other]
    # They dealt as if the call had stood, and the umpire holds them to the corrected count.
    assert call.original.cards == call.event.cards == count.cards


def test_a_corrected_card_is_what_the_next_one_is_judged_against(monkeypatch):
    script, seen = two_rounds()
    foul = next(event for event in script.events if event["type"] == "illegal")
    fits = next(card for card in DECK if Rules().check_play(Card.parse(foul["card"]), card).is_legal)
    show(monkeypatch.setattr, between(seen, 0, foul["t"] + 2))
    live = LiveMatch(VIDEO, cards=12)
    for call in live:
        if call.event.type in ("play", "spit") and str(call.event.card) == foul["on"]:
            live.correct(ChangeCard(call.number, fits))
    assert (
        next(
            call.original.type
            for call in live.state().calls
            if abs(call.event.t - foul["t"]) < 0.3 and str(call.event.card) == foul["card"]
        )
        == "play"
    )


def test_every_foul_stalemate_and_slap_has_a_clip_of_every_frame_from_3_s_before_to_2_s_after(monkeypatch, store):
    show(monkeypatch.setattr, two_rounds()[1])
    calls = [c for c in LiveMatch(VIDEO, cards=12) if c.event.type in ("illegal", "foul", "stalemate", "slap")]
    assert {call.event.type for call in calls} == {"illegal", "stalemate", "slap"}
    for call in calls:
        replay, t = Replay(store.match(1).footage(call.number)), call.event.t
        assert replay.times == tuple(sight.t for sight in between(two_rounds()[1], t - 3, t + 2 + 1e-9))
        shades = [int(replay.clip.picture(n).mean().round()) for n in range(len(replay.times))]
        assert shades == pytest.approx([round(t * 30) % 256 for t in replay.times], abs=1)


def test_a_challenge_keeps_the_last_30_s_so_that_any_card_in_them_can_be_replayed(monkeypatch, store):
    challenges = []
    show(
        monkeypatch.setattr,
        between(two_rounds()[1], 0, 36),
        lambda t: abs(t - 35) < 0.01 and challenges.append(live.challenge(B)),
    )
    live = LiveMatch(VIDEO, cards=12)
    plays = {call.number for call in live if call.event.type == "play" and 5.1 < call.event.t < 35}
    replay = Replay(store.match(1).footage(challenges[0].number))
    assert (replay.times[0], replay.times[-1]) == pytest.approx((5, 35), abs=0.1)
    assert len(replay.times) >= 900
    assert plays <= store.match(1).clips().keys()


def test_a_disk_that_hangs_holds_up_no_call(monkeypatch):
    _, seen = two_rounds()
    disk, saved, usual = threading.Event(), [], recorder._UNWRITTEN
    monkeypatch.setattr(Shelf, "add", lambda *_: saved.append(disk.wait(600)))

    def mend_at_the_end(t):
        if t == seen[-1].t:
            live.recorder.recent(t, t)  # which waits until every clip so far has been cut
            disk.set()

    show(monkeypatch.setattr, seen, mend_at_the_end)
    monkeypatch.setattr(recorder, "_UNWRITTEN", usual)
    live = LiveMatch(0, cards=12)
    with pytest.warns(RecordingWarning, match="disk is too slow"):
        assert [call.event.type for call in live][-1] == "win"
    assert saved
    assert all(saved)


def test_a_camera_takes_up_the_match_at_the_corrected_count(monkeypatch, store):
    script, seen = two_rounds()
    cut = time_of(script, "count") + 3
    show(monkeypatch.setattr, between(seen, 0, cut))
    list(LiveMatch(0, cards=13))
    truth = next(event["cards"] for event in script.events if event["type"] == "count")
    before = store.match(1).correct(FixCount(A, truth["A"]))
    show(monkeypatch.setattr, between(seen, cut))
    later = list(LiveMatch.resume(store.match(1), 0))
    state = store.match(1).state()
    assert state.calls == (*before.calls, *later)
    assert later[0].event.t > before.calls[-1].event.called_at
    assert [(c.original.round, c.original.cards) for c in later if c.event.type == "round_start"] == [(2, truth)]
    assert (state.winner, state.estimate) == (A, False)
    with pytest.raises(RefereeError, match="Match 1 is over: A won"):
        LiveMatch.resume(store.match(1), 0)


@pytest.mark.parametrize("name", ["spit", "speed", "california"])
def test_a_camera_that_resumes_after_missing_cards_blames_nobody_falsely_and_gives_estimates(monkeypatch, store, name):
    script, seen, setup = game(name)
    show(monkeypatch.setattr, between(seen, 0, 8.3))
    list(LiveMatch(0, **setup))
    show(monkeypatch.setattr, between(seen, 10.2))
    later = [call.event for call in LiveMatch.resume(store.match(1), 0)]
    true_fouls = {event["card"] for event in script.events if event["type"] == "illegal"}
    assert {str(event.card) for event in later if event.type in ("illegal", "foul")} <= true_fouls
    counted = next(event for event in later if event.type in ("count", "win"))
    assert counted.estimate
    assert name == "speed" or sum(counted.cards.values()) == 52


def test_the_deal_after_a_win_starts_a_new_match(monkeypatch, store):
    seen = two_rounds()[1]
    show(monkeypatch.setattr, [*seen, *(replace(s, t=s.t + seen[-1].t + 6, knocks=()) for s in between(seen, 0, 6))])
    list(LiveMatch(VIDEO, cards=12, names={A: "Ana"}))
    assert [(match.state().winner, match.names) for match in store.matches()] == [(A, {A: "Ana"}), (None, {A: "Ana"})]


def test_old_clips_make_way_with_notice_but_logs_and_starred_clips_stay(saved_demo, store):
    state = saved_demo.state()
    fouls = [call.number for call in state.calls if call.event.type == "illegal"]
    slap = first(state, "slap").number
    saved_demo.star(fouls[0])
    with pytest.warns(RecordingWarning, match="Deleted the oldest . clip"):
        store.cap_mb = 2
    assert {n: saved_demo.clips().get(n) for n in (*fouls, slap)} == {fouls[0]: True, fouls[1]: None, slap: False}
    assert sum(file.stat().st_size for file in store.folder.rglob("*") if file.is_file()) < 2e6
    with pytest.warns(RecordingWarning):
        store.cap_mb = 0
    assert len(saved_demo.footage(fouls[0]).clip.times) == 150
    assert saved_demo.state() == state
    with pytest.raises(RefereeError, match="made way for newer ones"):
        Replay(saved_demo.footage(slap))


def test_a_live_match_stays_under_the_cap(monkeypatch, saved_demo, store):
    store.cap_mb = int(store.used_mb) + 1
    show(monkeypatch.setattr, two_rounds()[1])
    monkeypatch.setattr("referee.store.clips.Clip.packed", lambda _: bytes(2_000_000))
    with pytest.warns(RecordingWarning, match="Deleted the oldest"):
        list(LiveMatch(VIDEO, cards=12))
    assert store.used_mb <= store.cap_mb
    assert first(saved_demo.state(), "illegal").number not in saved_demo.clips()
    assert first(store.match(2).state(), "win").number in store.match(2).clips()
