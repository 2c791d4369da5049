from dataclasses import replace

import numpy as np
import pytest

from referee import Card, EventType, Pile, Player, Rules
from referee.judging.caller import Caller
from referee.judging.cards import Action, Known, breach, put_right
from referee.judging.decoder import Story
from referee.judging.grounds import of_the_table
from referee.judging.policy import Policy
from referee.judging.speed import SpeedTable
from referee.judging.tracks import Tracks
from referee.rules.cards import DECK
from referee.rules.spit.round import check_stacking
from referee.tracking.observations import Shows, Track

NINE, QUEEN = Known((0,), 0, Player.A, 1.0), Known((1,), 1, Player.B, 0.0)
TABLE = SpeedTable(((QUEEN, NINE), ()))
FOUL = Action(EventType.ILLEGAL, 1.0, Player.A, NINE, 0, QUEEN, Rules().check_play(Card.parse("9S"), Card.parse("QH")))
PLAY = Action(EventType.PLAY, 1.0, Player.A, NINE, 0, QUEEN)


def seeing():
    tracks = Tracks(Rules())
    tracks.piles, hands = (0j,), ((1, 0), (0, 1))
    for number, name in enumerate(("9S", "QH")):
        odds = np.eye(len(DECK))[DECK.index(Card.parse(name))]
        tracks.faces[number] = Track(
            number, Shows.FACE, np.zeros((4, 2)), odds, 0, 9, 9, 99, 10, True, 0, hands[number]
        )
    return tracks, Caller(tracks, list(Pile), Policy())


def said(*beliefs):
    """Each is a time, and the share of the stories that then hold the foul."""
    (tracks, caller), calls = seeing(), []
    for tracks.now, share in beliefs:
        calls += caller.calls(sorted([Story(share, TABLE, (FOUL,)), Story(1 - share, TABLE)], key=lambda s: -s.weight))
    return [(call.called_at, call.kind) for call in calls]


def test_a_foul_is_called_once_and_only_when_nearly_all_stories_hold_it():
    assert said((1.2, 0.8), (1.4, 0.999), (1.6, 0.999)) == [(1.4, "wrong_rank")]


def test_a_foul_that_stays_in_doubt_blames_nobody():
    assert said((1.2, 0.8), (3.6, 0.8), (3.8, 0.999)) == [(3.6, "unsure")]


@pytest.mark.parametrize(("t", "kind"), [(3.0, "wrong_rank"), (5.6, "unsure")])
def test_a_foul_that_wins_only_when_old_rivals_are_dropped_blames_nobody(t, kind):
    assert [call[1] for call in said((1.2, 0.3), (t, 0.999), (t + 0.6, 0.999))] == [kind]


def test_a_foul_that_later_evidence_overturns_is_withdrawn_once():
    assert said((1.2, 0.999), (1.4, 0.01), (1.8, 0.01), (2.4, 0.01)) == [(1.2, "wrong_rank"), (1.8, "withdrawn")]


def test_a_card_that_was_called_good_is_not_blamed_afterwards():
    tracks, caller = seeing()
    calls = []
    for tracks.now, action in ((1.2, PLAY), (1.9, FOUL), (3.6, FOUL)):
        calls += caller.calls([Story(1.0, TABLE, (action,))])
    assert [call.kind or call.type for call in calls] == ["play", "withdrawn", "unsure"]


@pytest.mark.parametrize(("t", "told"), [(1.5, "unsure"), (2.2, "wrong_rank")])
def test_a_foul_that_is_withdrawn_is_not_swapped_for_another_from_before_then(t, told):
    (tracks, caller), calls = seeing(), []
    other = FOUL._replace(t=t, player=Player.B, card=QUEEN, on=NINE)
    for tracks.now, actions in ((1.2, (FOUL,)), (1.9, ()), (2.4, (other,)), (4.2, (other,))):
        calls += caller.calls([Story(1.0, TABLE, actions)])
    assert [call.kind for call in calls] == ["wrong_rank", "withdrawn", told]


@pytest.mark.parametrize(("t", "told"), [(0.9, "unsure"), (3.0, "wrong_rank")])
def test_one_foul_is_not_called_again_under_another_name(t, told):
    (tracks, caller), calls = seeing(), []
    tracks.faces[2] = replace(tracks.faces[0], id=2, odds=np.eye(len(DECK))[DECK.index(Card.parse("8S"))])
    again = FOUL._replace(t=t, card=Known((2,), 2, Player.A, t))
    for tracks.now, actions in ((1.2, (FOUL,)), (t + 0.5, (FOUL, again)), (t + 2.6, (FOUL, again))):
        calls += caller.calls([Story(1.0, TABLE, actions)])
    assert [call.kind for call in calls] == ["wrong_rank", told]


def test_a_card_that_was_only_glimpsed_over_a_pile_is_not_blamed():
    (tracks, caller), calls = seeing(), []
    tracks.faces[0] = replace(tracks.faces[0], weight=0.2, let_go=False)
    for tracks.now in (1.2, 3.6):
        calls += caller.calls([Story(1.0, TABLE, (FOUL,))])
    assert [(call.called_at, call.kind) for call in calls] == [(3.6, "unsure")]


@pytest.mark.parametrize(("played", "told"), [((), ["foul"]), ((PLAY._replace(t=3.0),), ["play"])])
def test_a_move_is_not_blamed_once_its_card_has_been_played(played, told):
    (tracks, caller), calls = seeing(), []
    stacked = breach(1.0, Player.A, check_stacking(Rules(), Card.parse("9S"), None), NINE)
    for tracks.now, actions in ((3.2, played), (3.6, (stacked, *played))):
        calls += caller.calls([Story(1.0, TABLE, actions)])
    assert [call.type for call in calls] == told


@pytest.mark.parametrize(("looks", "is_hurried"), [(15, False), (4, True)])
@pytest.mark.parametrize("watched_s", [1, 3])
def test_the_policy_is_told_when_the_device_looks_seldom(looks, is_hurried, watched_s):
    tracks, _ = seeing()
    tracks.hands.extend((n / looks, {}) for n in range(watched_s * looks + 1))
    tracks.now = watched_s
    assert of_the_table(tracks, 0.7, (), 1).hurried == is_hurried


@pytest.mark.parametrize(("until", "told"), [(1.3, []), (1.7, ["retract", "notice"])])
def test_a_take_back_is_called_only_once_the_stories_have_kept_to_it(until, told):
    (tracks, caller), calls = seeing(), []
    taken = Action(EventType.RETRACT, 1.0, Player.A, NINE, 0), put_right(1.0, Player.A)
    for tracks.now in (1.2, 1.3, 1.4, 1.7, 2.0):
        calls += caller.calls([Story(1.0, TABLE, taken if tracks.now <= until else ())])
    assert [call.type for call in calls] == told


@pytest.mark.parametrize(("read_as", "told"), [("10H", "unsure"), ("4H", "wrong_rank")])
@pytest.mark.parametrize("when", ["on its way", "last"])
def test_a_card_is_not_blamed_if_it_fits_what_the_one_beneath_was_plainly_read_as(when, read_as, told):
    tracks, caller = seeing()
    other = replace(tracks.faces[1], id=2, odds=np.eye(len(DECK))[DECK.index(Card.parse(read_as))], weight=0.5)
    tracks.now, tracks.faces[2] = 1.2, replace(other, since=-0.1, hands=(0, 1))
    on = QUEEN._replace(tracks=(1, 2)) if when == "last" else QUEEN
    (call,) = caller.calls([Story(1.0, TABLE, (FOUL._replace(on=on),))], at_once=True)
    assert call.kind == told
