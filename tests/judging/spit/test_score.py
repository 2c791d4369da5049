from referee import EventType, Rules
from referee.judging.spit.score import Score
from referee.judging.tally import Laid, Tally
from referee.present.words import in_words
from tests.rules.tables import LEFT, RIGHT, A, B


def tally(a_plays, **doubts):
    """A plays on the left and B six times on the right, after two spits each."""
    spits = (Laid(A, LEFT, True), Laid(B, RIGHT, True)) * 2
    return Tally((*spits, *[Laid(A, LEFT)] * a_plays, *[Laid(B, RIGHT)] * 6), **doubts)


def settled(counted, first=A):
    score = Score(Rules())
    return score, score.settle(*score.finish(counted, A, {A: 0, B: 9}), first, RIGHT, 0)


def test_the_count_says_which_pile_is_smaller_who_takes_it_and_what_each_deals():
    _, count = settled(tally(15))
    assert (count.type, count.estimate) == (EventType.COUNT, False)
    assert in_words(count) == (
        "The right pile is smaller, 8 against 17. A takes the right pile. "
        "A has 17 cards and deals 1-2-3-4-5 with a reserve of 2. "
        "B has 35 cards and deals 1-2-3-4-5 with a reserve of 20."
    )


def test_an_unseen_play_is_counted_where_the_sequence_broke():
    _, count = settled(tally(14, gaps=(LEFT,)))
    assert (count.cards, count.estimate) == ({A: 17, B: 35}, False)


def test_an_unseen_play_that_could_be_on_either_pile_makes_an_estimate():
    assert settled(tally(14))[1].estimate


def test_a_slap_too_close_to_call_goes_to_the_finisher_as_an_estimate():
    _, count = settled(tally(15), first=None)
    assert (count.player, count.cards[A], count.estimate) == (A, 17, True)


def test_an_estimate_becomes_exact_when_a_reserve_is_seen_to_run_out():
    score, _ = settled(tally(14))
    score.learn(A, lambda deal: deal.reserve == 2)
    assert (score.cards[A], score.is_estimate) == (17, False)
