"""What real people do with cards, through the paper camera."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.scoring import compare
from datasets.play.grips import Grip
from datasets.play.habits import Habits
from datasets.play.manner import Manner
from datasets.play.players import play_match
from referee import Game, Rules
from referee.session.snapshot import as_followed, as_read
from tests.judging.paper_camera import PaperUmpire, first_with, referee, sights

SPEED = Rules(game="speed")


def habits(fouls=0, races=0, **manner):
    return Habits(natural=True, pauses=0, fouls=fouls, races=races, manners=(Manner(**manner),) * 2)


@pytest.mark.parametrize("grip", Grip)
def test_speed_is_followed_to_the_win_whatever_the_grip_with_arms_that_come_in_diagonally(grip):
    script = play_match(3, habits(grip=grip, diagonal=1, shows_fan=True, holds_out=1), SPEED)
    missed, false = compare(script.events, referee(script, SPEED))
    assert [line for line in (*missed, *false) if line["type"] in ("play", "illegal", "win")] == []


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("grip", [Grip.NEAR_END, Grip.OUTER_EDGE])
def test_a_card_that_is_held_over_a_pile_and_put_back_is_no_foul(game, grip):
    script = play_match(5, habits(grip=grip, feints=3), Rules(game=game), rounds=1)
    assert len(script.feints) > 3
    assert [call for call in referee(script, Rules(game=game)) if call["type"] in ("illegal", "foul")] == []


def without_fingers(look):
    """The mask loses whatever is on a card, or just beside it."""
    arms = look.arms.copy()
    for quad in (reading.quad for reading in look.readings if reading.is_card):
        middle = quad.mean(axis=0)
        cv2.fillConvexPoly(arms, np.int32((middle + (quad - middle) * 1.7) / 4), 0)
    return replace(look, arms=arms)


def test_a_held_card_is_no_foul_although_the_fingers_on_it_do_not_show():
    script, umpire = play_match(5, habits(grip=Grip.CORNER, feints=3), Rules(), rounds=1), PaperUmpire(Rules())
    script.duration = script.feints[3].until + 2
    seen = (replace(sight, look=without_fingers(sight.look)) if sight.look else sight for sight in sights(script))
    calls = [call.type for sight in seen for call in umpire.judge(sight)]
    assert "play" in calls and "illegal" not in calls


def test_no_card_of_a_fan_is_ever_shown():
    script, umpire, in_fans = play_match(3, habits(shows_fan=True, holds_out=1), SPEED), PaperUmpire(SPEED), 0
    script.duration = 10
    for sight in sights(script):
        umpire.judge(sight)
        if sight.look:
            shown = as_followed(umpire.view) if umpire.view else as_read(sight.look, Game.SPEED)
            assert all(abs(y - 144) < 50 for card in shown if card.name != "back" for _, y in card.corners)
            in_fans += any(
                one.confidence > 0.9 and abs(one.quad[:, 1].mean() - 144) > 50 for one in sight.look.readings
            )
    assert in_fans > 50


def test_the_loser_of_a_race_for_a_pile_in_california_is_not_blamed():
    rules = Rules(game="california")
    script = first_with('"too_late"', habits(races=0.6, pounces=1), rules)
    assert [call for call in referee(script, rules) if call["type"] == "illegal"] == []
