"""Whose card, from arms drawn on the mask and flights laid out by hand. The card lands at -1."""

import numpy as np
import pytest

from referee import Player
from referee.tracking.flight import Flights, Sighting, Waypoint, traced_back
from referee.tracking.whose import Landing, Seen, weigh
from tests.tracking.test_hands import arms

A, B = Player
AWAY = (4.5,)
CARDS = np.eye(52)


def reach(nearest, after=0):
    return AWAY * (4 + after) + (3.6, 2.5, 1.4, nearest, nearest, 1.6, 2.6, 3.5, 4.5)


def watched(a, b, shows, *, clear=5, path=(), xs=(-1, -1), **more):
    """`a` and `b` say how far from the middle each player's hand is at each look, and `xs` where along the table."""
    looks = []
    for n in range(-20, shows + 3):
        ya, yb = (ys[min(max(n, 0), len(ys) - 1)] for ys in (a, b))
        looks.append(Seen(n / 15, arms((1 + 6j, xs[0] + ya * 1j), (-6j, xs[1] - yb * 1j))))
    path = [Waypoint(look / 15, at, 1) for look, at in path]
    return weigh(looks, Landing(-1, shows / 15, clear / 15, path, **more))


@pytest.mark.parametrize(("nearest", "shows"), [(0.7, 7), (0, 9)], ids=["at its fingertips", "once it has left"])
def test_a_card_was_brought_by_the_hand_that_came_and_not_by_one_that_hovered_there(nearest, shows):
    a, b = watched(reach(nearest), (1.5,), shows).hands
    assert a > 4 * b


def test_both_players_are_judged_alike():
    assert watched(AWAY, reach(0.7), 8).hands[1] == pytest.approx(watched(reach(0.7), AWAY, 8).hands[0], abs=0.02)


def test_a_card_pinched_by_its_edge_is_not_given_to_the_hand_that_lies_over_its_pile():
    a, b = watched(reach(0), reach(0.2), 8, path=[(7, -1 + 0.5j), (6, -1 + 1.6j)], xs=(0.2, -1.4)).hands
    assert a > 9 * b


def test_an_arm_that_the_mask_misses_is_known_by_the_side_that_the_card_came_from():
    a, b = watched(AWAY, (2,), 7, path=[(6, -1 + 1j), (5, -1 + 2j)]).hands
    assert a > 9 * b


def test_two_hands_that_came_alike_leave_it_open_unless_the_card_was_read_in_a_fan():
    a, b = watched(reach(0.5), reach(0.5), 9).hands
    assert a == pytest.approx(b, abs=0.25)
    a, b = watched(reach(0.5), reach(0.5), 9, origin=-1).hands
    assert b > 6 * a


def test_a_card_that_no_hand_came_near_was_not_brought():
    assert sum(watched(AWAY, AWAY, 8).hands) < 0.1


def test_a_card_may_lie_unseen_where_the_other_hand_came_just_before_unless_that_hand_laid_one_elsewhere():
    def under(b, **more):
        return watched(reach(0.4, after=4), b, 13, **more).under[1]

    assert under(reach(0.4)) > 10 * under(AWAY)
    assert under(reach(0.4)) > 10 * under(reach(0.4), others=[(8 / 15, B, 0.6)])


def test_only_the_hand_that_was_on_the_side_pile_can_have_turned_the_card():
    by_a, by_b = watched(reach(0), reach(0.5), 9, xs=(-2.4, -0.5), side_piles=(-2.6, 2.6)).turned
    assert by_a > 5 * by_b


def flown(*frames):
    """Each frame holds places, or places with a card's number. Gives the flights of the last frame."""
    flights = Flights()
    for n, frame in enumerate(frames):
        pairs = (one if isinstance(one, tuple) else (one, None) for one in frame)
        last = flights.follow([Sighting(n / 30, at, 1, None if card is None else CARDS[card]) for at, card in pairs])
    return last


def test_two_cards_in_the_air_at_once_are_each_traced_to_their_own_side():
    landed = flown([-1 + 3j, 1 - 3j], [-1 + 2j, 1 - 2j], [-1 + 1j, 1 - 1j], [(-1, 3), (1, 4)])
    paths = [traced_back(flight, CARDS[card], 3 / 30) for flight, card in zip(landed, (3, 4), strict=True)]
    assert [[one.at for one in path] for path in paths] == [[-1 + 1j, -1 + 2j, -1 + 3j], [1 - 1j, 1 - 2j, 1 - 3j]]
    assert paths[0][0].trust > paths[0][-1].trust


@pytest.mark.parametrize(("card", "steps"), [(3, 2), (3 + 39, 0), (4, 0)], ids=["itself", "its twin", "another"])
def test_only_the_same_card_picks_up_a_flight_that_went_under_a_hand(card, steps):
    (flight,) = flown([(2j, 3)], [(1j, 3)], *[[]] * 8, [(0j, card)])
    assert len(traced_back(flight, CARDS[card], 10 / 30)) == steps


@pytest.mark.parametrize(("waits_until", "may_be_under"), [(7, False), (17, True)])
def test_the_rival_may_slip_a_card_under_one_that_waits_in_the_air(waits_until, may_be_under):
    looks = []
    for n in range(-20, 18):
        ya, yb = (ys[min(max(n, 0), len(ys) - 1)] for ys in (reach(0.9)[:8], reach(0.7, after=5)))
        looks.append(Seen(n / 15, arms((1 + 6j, ya * 1j - 1), (-6j, -yb * 1j - 1))))
    assert (weigh(looks, Landing(-1, 7 / 15, 5 / 15, waited_until=waits_until / 15)).under[1] > 0.2) == may_be_under
