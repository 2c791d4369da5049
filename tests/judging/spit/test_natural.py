"""The faults of natural play, each made on the table and seen through the paper camera."""

from dataclasses import replace

import pytest

from benchmarks.scoring import by_rank, compare
from datasets.play.habits import Habits
from datasets.play.players import play_round
from datasets.play.script import Hand
from datasets.tables.spit import Spit
from referee import Rules
from referee.present.json_lines import event_line
from referee.rules.cards import RANKS
from referee.rules.spit.actions import Play
from referee.vision.coding import CLEAR, Kind
from referee.vision.detections import Look
from tests.judging.paper_camera import PaperUmpire, referee, sights
from tests.judging.spit.test_calls import OPEN, STUCK, stage
from tests.rules.tables import LEFT, RIGHT, A, B


def calls_on(seen):
    umpire = PaperUmpire(Rules())
    return [call for sight in seen for call in umpire.judge(sight)]


def without(rank, seen, where):
    """Those sights, from a finder that overlooks that rank wherever `where(t, y)` holds. The middle is at y = 144."""
    for sight in seen:
        read = sight.look and tuple(
            r
            for r in sight.look.readings
            if not (r.kind == Kind.FACE and r.logits[RANKS.index(rank)] and where(sight.t, r.quad[:, 1].mean()))
        )
        yield replace(sight, look=sight.look and replace(sight.look, readings=read))


def test_a_card_that_was_never_seen_on_the_pile_is_known_from_its_slot_and_the_next_player_is_not_blamed():
    board = stage(**OPEN)
    board.play(Play(A, 0, LEFT), "play", 0)
    board.play(Play(A, 1, LEFT), "play", 0)
    calls = calls_on(without("5", sights(board.motions.finish(2.5)), lambda _, y: abs(y - 144) < 25))
    assert [(call.type, str(call.card)) for call in calls if call.card][2:] == [("play", "5S"), ("play", "6H")]


def test_a_hand_that_hovers_over_a_stockpile_does_not_hold_off_a_stalemate():
    board = stage(**STUCK, spits="4H 4D")
    slot = board.slot(A, 2)
    board.motions.script.hands[Hand(A)][-1] = replace(board.motions.script.hands[Hand(A)][-1], x=slot.x, y=slot.y - 3)
    assert [call["type"] for call in referee(board.motions.finish(2))][-1] == "stalemate"


def test_stalemates_are_still_called_after_two_seconds_without_a_picture():
    script = play_round(6, Habits(fouls=0, races=0))
    calls = [event_line(call) for call in calls_on(sight for sight in sights(script) if not 12 < sight.t < 14)]
    truths, called = (
        [line for line in lines if line["type"] == "stalemate" and line["t"] > 15] for lines in (script.events, calls)
    )
    assert len(truths) > 3
    assert compare(truths, called) == ([], [])


@pytest.mark.parametrize("seed", [102, 103])
def test_a_natural_round_is_followed_to_its_end_with_no_false_foul(seed):
    script = play_round(seed, Habits(natural=True, pauses=0))
    missed, false = compare(map(by_rank, script.events), map(by_rank, referee(script)))
    assert [line for line in missed if line["type"] in ("play", "spit", "round_end")] == []
    assert [line for line in false if line["type"] in ("illegal", "foul", "round_end")] == []


def test_a_foul_card_that_still_shows_from_under_the_next_ones_was_not_taken_back():
    board = stage("JC 10D 9H #9D #9C", OPEN["b"])
    for slot, event in enumerate(("illegal", "play", "play")):
        landed = board.play(Play(A, slot, LEFT), event, 0)
    seen = list(sights(board.motions.finish(2.5)))
    jack = next(
        r for sight in seen if sight.look for r in sight.look.readings
        if r.logits[RANKS.index("J")] and r.clear > 0.9 and abs(r.quad[:, 1].mean() - 144) < 25
    )  # fmt: skip
    peeping = replace(jack, logits=jack.logits.copy())
    peeping.logits[CLEAR] = 2
    seen = [
        replace(s, look=replace(s.look, readings=(*s.look.readings, peeping))) if s.look and s.t > landed + 0.2 else s
        for s in seen
    ]
    assert [call.type for call in calls_on(seen) if call.card][2:] == ["illegal", "play", "play"]


def test_a_card_that_loses_a_race_to_one_that_was_never_seen_on_the_pile_is_no_play():
    board = stage("5S 9H 9S #9D #9C", "3H QH QS #QD #QC", spits="4H 7D")
    landed = board.play(Play(A, 0, LEFT), "play", 0)
    board.play(late := Play(B, 0, LEFT), "too_late", landed + 0.2)
    board.take_back(late, 0.2)
    seen = without("5", sights(board.motions.finish(2.5)), lambda t, y: abs(y - 144) < 25 and t < landed + 0.5)
    assert [call.type for call in calls_on(seen) if call.card][2:] == ["play", "too_late", "retract"]


def test_a_card_that_is_misread_under_a_hand_for_long_is_put_back_when_it_shows_again():
    board = stage(**OPEN)
    began = board.motions.now
    board.motions.wait(7)
    board.play(Play(A, 0, LEFT), "play", 0)

    def misread(reading):
        logits = reading.logits.copy()
        logits[[RANKS.index("5"), RANKS.index("J"), CLEAR]] = 0, 8, 1
        return replace(reading, logits=logits) if reading.logits[RANKS.index("5")] else reading

    seen = [
        replace(s, look=Look(tuple(map(misread, s.look.readings)), s.look.arms * 0 + 40))
        if s.look and began + 0.5 < s.t < began + 6
        else s
        for s in sights(board.motions.finish(2.5))
    ]
    assert [(call.type, str(call.card)) for call in calls_on(seen) if call.card][2:] == [("play", "5S")]


def test_the_next_round_begins_although_a_card_lies_where_it_did_in_the_last():
    dealt, slapped = list(sights(stage(**OPEN).motions.finish(1))), stage("5S - - - -", "3D #3C - - -")
    slapped.play(Play(A, 0, LEFT), "play", 0)
    before = list(sights(slapped.motions.finish(12)))
    calls = calls_on([*before, *(replace(sight, t=sight.t + before[-1].t + 0.03, knocks=()) for sight in dealt)])
    assert [call.type for call in calls if call.type.startswith("round")] == ["round_end", "round_start"]


@pytest.mark.parametrize("wait_s", [3, 8])
def test_a_round_ends_when_the_finishers_illegal_card_is_spat_on_and_not_at_their_last_play(wait_s):
    board = stage("9H JS - - -", "2D 2C - - -", takes_back=0)
    board.play(Play(A, 0, LEFT), "illegal", 0)
    board.play(Play(A, 1, RIGHT), "play", 0)
    board.motions.wait(wait_s)
    spat = board.spit_together([Spit(A, LEFT), Spit(B, RIGHT)])
    ends = [call for call in referee(board.motions.finish(3)) if call["type"] == "round_end"]
    assert [(end["player"], end["t"]) for end in ends] == [("A", pytest.approx(spat, abs=0.4))]
