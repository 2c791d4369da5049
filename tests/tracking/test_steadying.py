"""Telling a camera that moved from cards that did."""

import pytest

from datasets.play.paper import PX_PER_CM
from datasets.render.stage import Pose
from referee.tracking.cards import Placed, Trace
from referee.tracking.grip import contacts
from referee.tracking.steadying import camera_move
from tests.tracking.test_tracker import NO_ARMS, lying

KING = 12


def placed(*cards):
    readings = [lying([Pose(x, y)], first=name)[0] for name, x, y in cards]
    return [Placed(reading, reading.quad, *contacts(NO_ARMS, reading.quad[None])[0]) for reading in readings]


def known(*cards):
    return [Trace(number, one, 0) for number, one in enumerate(placed(*cards))]


def test_two_cards_that_are_read_alike_do_not_turn_the_table_when_one_moves():
    before = known((3, 0, 0), (KING, 0, -13), (KING, 13, 0))
    assert camera_move(placed((3, 0, 0), (KING, 0, -13), (KING, -13, 0)), before) is None


def test_a_bump_is_still_followed_when_two_cards_are_read_alike():
    cards = [(3, 0, 0), (KING, 0, -13), (KING, 13, 0)]
    back, widths = camera_move(placed(*((name, x + 3, y) for name, x, y in cards)), known(*cards))
    assert widths == pytest.approx(0.5, abs=0.01)
    assert back[:2, 2] / back[2, 2] == pytest.approx([-3 * PX_PER_CM, 0], abs=0.1)


def test_three_cards_that_happen_to_fit_a_turn_of_the_table_do_not_outvote_two_that_lie_still():
    still, played = [(1, -16, 13), (2, 16, 0)], [(3, -8, 13), (4, 0, 13), (5, 8, 13)]
    turned = [(name, 0, x) for name, x, _ in played]
    assert camera_move(placed(*turned), known(*played)) is not None
    assert camera_move(placed(*still, *turned), known(*still, *played)) is None
