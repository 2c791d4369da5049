from dataclasses import replace

import numpy as np
import pytest

from referee.judging.visits import Sign, Visits
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation
from tests.judging.test_centre import seen


@pytest.mark.parametrize(("until", "began", "sign"), [(3, 2, Sign.STAYED), (5.5, 5.5, Sign.STAYED), (8, 6, Sign.GONE)])
def test_a_hidden_spell_is_remembered_after_its_card_has_shown_again(until, began, sign):
    visits, track = Visits(), seen(("5S", "A", 1, 2))[0].faces[0]
    for t in (5 + n / 15 for n in range(16)):
        visits.follow(track, track := replace(track, seen=t, on_top=t))
    visit = visits.to(track, until)
    assert (visit.began, visit.hidden_s, visit.sign) == (began, until - began, sign)


def test_an_answer_is_kept_only_until_the_next_look():
    tracks, [card] = seen(("5S", "A", 1, 2))
    assert tracks.visit(card, 3).sign == Sign.GONE
    again = replace(tracks.faces[0], seen=4, on_top=4)
    tracks.update(Observation(4, Layout(np.eye(3), np.zeros((2, 2)), 2), (again,)))
    assert tracks.visit(card, 3).sign == Sign.STAYED
