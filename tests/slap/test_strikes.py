import numpy as np

from referee import Pile
from referee.slap.strikes import _X, _Y, _pile_under

PILES = {Pile.LEFT: np.array([-0.8, 0]), Pile.RIGHT: np.array([0.8, 0])}


def strip(left, right, far, near=5):
    return (_X >= left) & (_X < right) & (_Y > far) & (_Y < near)


def test_an_arm_lies_between_its_edges_however_much_more_one_of_them_shows():
    edges = strip(-1.15, -0.9, -0.5) | strip(0, 0.4, -0.5)
    pile, wrist = _pile_under(edges, 1, PILES)
    assert pile == Pile.LEFT
    assert abs(wrist + 0.38) < 0.1


def test_the_rivals_fingertips_on_the_other_pile_do_not_turn_the_aim():
    assert _pile_under(strip(-1.0, -0.2, -0.5) | strip(0.7, 1.5, -2, 1.3), 1, PILES)[0] == Pile.LEFT
