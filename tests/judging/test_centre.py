"""What a card on a pile is taken for, from when each was seen."""

from dataclasses import replace

import numpy as np
import pytest

from referee import Card, Player, Rules
from referee.judging import centre
from referee.judging.california import CaliforniaModel, Piles
from referee.judging.cards import LANDS_BEFORE_SEEN_S, Came, Known
from referee.judging.tracks import Tracks
from referee.rules.cards import DECK
from referee.tracking.observations import Shows, Track


def seen(*cards):
    """Each is a name, its player, and when it was first and last seen on top."""
    tracks, heap = Tracks(Rules()), []
    for number, (name, player, since, until) in enumerate(cards):
        odds = np.eye(len(DECK))[DECK.index(Card.parse(name))]
        tracks.faces[number] = Track(number, Shows.FACE, np.zeros((4, 2)), odds, since, until, until, 99, 10, True, 0)
        heap.append(Known((number,), number, Player(player), since - LANDS_BEFORE_SEEN_S, Came.PLAYED))
    return tracks, heap


def last_of(*cards):
    tracks, heap = seen(*cards)
    return max(centre.played(tracks, tuple(heap[:-1]), 0, heap[-1]), key=lambda step: step.chance).deeds[0].type


@pytest.mark.parametrize(("comes", "called"), [(5.45, "too_late"), (5.6, "illegal")])
def test_a_race_is_timed_from_when_the_card_beneath_the_winner_last_showed(comes, called):
    assert last_of(("5S", "A", 1, 5), ("6H", "A", 5, comes), ("4D", "B", comes, 7)) == called


def test_a_winning_card_that_shows_again_after_the_take_back_does_not_make_the_loser_illegal():
    assert last_of(("5S", "A", 1, 4.8), ("6H", "A", 5, 9), ("4D", "B", 5.25, 6)) == "too_late"


@pytest.mark.parametrize(("last_seen", "called"), [(4.5, "illegal"), (3, "notice")])
def test_nobody_is_blamed_on_a_pile_that_was_hidden_for_long_enough_to_be_spat_on(last_seen, called):
    assert last_of(("JS", "B", 1, last_seen), ("8H", "A", 5, 7)) == called


@pytest.mark.parametrize(("last_seen", "called"), [(4.7, "illegal"), (2, "play")])
def test_in_california_a_match_may_have_come_and_gone_on_a_pile_that_changed_out_of_sight(last_seen, called):
    cards = ("7D", "A", 1, 7.9), ("KC", "B", 1, last_seen), ("9S", "B", 5, 9), ("5D", "A", 8, 9)
    tracks, (seven, king, nine, _) = seen(*cards)
    steps = CaliforniaModel(tracks, [0, 2], False)._covers(Piles(((seven,), (king, nine))), 0, tracks.faces[3])
    assert max(steps, key=lambda step: step.chance).deeds[0].type == called


def test_a_face_that_looks_like_no_card_in_particular_may_be_none_however_long_it_lies():
    tracks, _ = seen(("9S", "A", 0, 9))
    tracks.now, nine = 9, tracks.faces[0]
    pattern = replace(nine, odds=nine.odds * 0.1 + 0.9 / len(DECK))
    assert centre.phantom(tracks, nine, ()) < 1e-4 < 0.01 < centre.phantom(tracks, pattern, ())
