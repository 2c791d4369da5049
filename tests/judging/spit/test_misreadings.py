"""Readings that are sure and still cannot be trusted."""

from dataclasses import replace

import pytest

from datasets.tables.spit import Spit
from referee import Rules
from referee.present.words import in_words
from referee.rules.cards import RANKS
from referee.rules.spit.actions import Move, Play
from tests.judging.paper_camera import PaperUmpire, mistaking, sights
from tests.judging.spit.test_calls import OPEN, stage
from tests.rules.tables import LEFT, A


def reread(change, seen):
    for sight in seen:
        read = sight.look and tuple(replace(r, logits=change(r.logits.copy())) for r in sight.look.readings)
        yield replace(sight, look=sight.look and replace(sight.look, readings=read))


def unsure_of_kings(logits):
    logits[RANKS.index("J")] += 0.95 * logits[RANKS.index("K")]
    return logits


@pytest.mark.parametrize(("card", "fouls"), [("10H", 0), ("5H", 1)])
def test_once_court_cards_are_read_unsurely_no_foul_rests_on_which_is_which(card, fouls):
    board = stage(f"{card} #KD #KH #9D #9C", "3D #3C #6H #AD #AH", spits="JH 7S")
    board.play(Play(A, 0, LEFT), "play", 0)
    umpire, seen = PaperUmpire(Rules()), reread(unsure_of_kings, mistaking("J", "Q", sights(board.motions.finish(2.5))))
    calls = [call for sight in seen for call in umpire.judge(sight)]
    assert [call.type for call in calls].count("illegal") == fouls
    assert sum("hard to tell apart" in in_words(call) for call in calls) == 1


@pytest.mark.parametrize(("spits", "stalemates"), [("10H 7S", 1), ("AH 7S", 0)])
def test_sitting_still_settles_a_stalemate_that_hangs_on_a_court_card_but_not_a_likely_move(spits, stalemates):
    board = stage("KD #3H #4H #5D #5C", "3D #3C #4C #5H #4D", spits=spits)
    umpire, seen = PaperUmpire(Rules()), reread(unsure_of_kings, sights(board.motions.finish(2.5)))
    assert [call.type for sight in seen for call in umpire.judge(sight)].count("stalemate") == stalemates


def test_a_card_that_lands_squarely_on_another_is_not_overlooked_when_the_next_is_judged():
    board = stage("8H 5D #9D #JC", OPEN["b"])
    board.move(Move(A, 1, 4))  # each place where the five is read makes it harder to doubt
    board.motions.wait(1)
    board.play(Play(A, 4, LEFT), "play", 0)
    board.motions.wait(1)
    lies = board.motions.script.cards[board.table.centre[LEFT][-1]][-1].pose
    board.pile = lambda _: lies
    board.spit(Spit(A, LEFT), 0)
    board.motions.wait(2)
    board.play(Play(A, 0, LEFT), "play", 0)
    umpire, seen = PaperUmpire(Rules()), reread(lambda logits: logits * 2, sights(board.motions.finish(2.5)))
    calls = [call.type for sight in seen for call in umpire.judge(sight)]
    assert "illegal" not in calls
    assert calls.count("spit") == 3
