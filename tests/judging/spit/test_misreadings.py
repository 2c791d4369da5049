"""Readings that are sure and still cannot be trusted."""

from dataclasses import replace

import pytest

from referee import Rules
from referee.judging.surplus import Surplus
from referee.judging.umpires import umpire_for
from referee.rules.cards import RANKS
from referee.rules.spit.actions import Move, Play, Spit
from tests.judging.paper_camera import mistaking, sights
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
    umpire, seen = umpire_for(Rules()), reread(unsure_of_kings, mistaking("J", "Q", sights(board.motions.finish(2.5))))
    calls = [call for sight in seen for call in umpire.judge(sight)]
    assert [call.type for call in calls].count("illegal") == fouls
    assert sum("hard to tell apart" in str(call) for call in calls) == 1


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
    umpire, seen = umpire_for(Rules()), reread(lambda logits: logits * 2, sights(board.motions.finish(2.5)))
    calls = [call.type for sight in seen for call in umpire.judge(sight)]
    assert "illegal" not in calls
    assert not umpire._round.judge.tally().is_clean


def test_a_rank_is_doubted_while_there_are_too_many_of_it_and_no_longer():
    umpire = umpire_for(Rules())
    board = stage("JH #QD #9D #5C #9C", "QH #3C #7H #AD #AH", spits="10H 4D")
    for sight in mistaking("J", "Q", sights(board.motions.finish(2.5))):
        umpire.judge(sight)
    cards, surplus = umpire.cards_in_play(), Surplus()
    queens = [known for known in cards if known.card.rank == "Q"]
    assert len(queens) == 3
    assert len(surplus.check(cards, 0)) == 1
    assert surplus.check(queens, 1) == []
    assert all(surplus.doubts(queen) and queen.sureness < 0.8 for queen in queens)
    surplus.check(queens[1:], 2)
    assert all(not surplus.doubts(queen) and queen.sureness > 0.8 for queen in queens[1:])
