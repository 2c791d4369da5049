"""The win where hands are hidden."""

import numpy as np
import pytest

from referee import Player, Rules
from referee.judging.cards import Came, Known
from referee.judging.events import Event, EventType
from referee.judging.tracks import Tracks
from referee.judging.winning import Won, winner
from referee.rules.cards import DECK
from referee.tracking.observations import Hand

A, B = Player
LAST_S = 5


def won(holds, left, *, estimate, after_s=2.5, rival_plays=4):
    """A's last card lands at 5 s. `holds` gives the paper on A's side at each time."""
    tracks = Tracks(Rules(game="speed"))
    for t in np.arange(0, LAST_S + after_s, 1 / 15).tolist():
        tracks.now = t
        tracks.hands.append((t, {A: Hand((), 0, holds=holds(t)), B: Hand((), 0, holds=1)}))
    laid = [Known((), None, B, rival_plays, Came.PLAYED), Known((), None, A, LAST_S, Came.PLAYED)]
    return winner(tracks, laid, laid, {A: left, B: 4}, set() if estimate else {A, B}) == (A, LAST_S)


def emptied(t):
    return 0.6 * (t < LAST_S - 0.3)


@pytest.mark.parametrize(("left", "wins"), [(0, True), (2, True), (5, False)])
def test_a_hand_that_is_seen_to_empty_wins_on_an_estimate_if_the_count_is_near(left, wins):
    assert won(emptied, left, estimate=True) == wins


@pytest.mark.parametrize(
    "holds",
    [lambda t: None, lambda t: 0, lambda t: 0.6, lambda t: 0.6 * (t < 1 or 4.3 < t < 4.7)],
    ids=["not measured", "out of view", "still holds cards", "often out of view"],
)
def test_an_estimate_alone_wins_nothing(holds):
    assert not won(holds, 0, estimate=True, after_s=3)


def test_an_empty_hand_wins_nothing_while_the_other_player_plays_on():
    assert not won(emptied, 1, estimate=True, rival_plays=6.5)


def test_an_exact_count_wins_soon_unless_cards_still_show_on_that_side():
    assert won(lambda t: 0, 0, estimate=False, after_s=1.7)
    assert not won(lambda t: 1, 0, estimate=False, after_s=3)
    assert not won(lambda t: 0, 1, estimate=False)


@pytest.mark.parametrize(("played_on", "is_withdrawn"), [("BBB", False), ("BA", False), ("ABA", True)])
def test_a_win_is_withdrawn_once_the_winner_has_played_on_and_those_cards_are_then_called(played_on, is_withdrawn):
    win = Event(t=5, called_at=7, type=EventType.WIN, player=A)
    plays = [
        Event(t=8 + n, called_at=8 + n, type=EventType.PLAY, player=Player(player), card=DECK[n])
        for n, player in enumerate(played_on)
    ]
    stands = Won(win)
    calls = [call for play in plays for call in stands.disproved_by([play], play.t)]
    assert [call.withdrawn.id if call.withdrawn else call.card for call in calls] == (
        [win.id, *DECK[: len(plays)]] if is_withdrawn else []
    )
