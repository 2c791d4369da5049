"""What a card in a player's row is taken for."""

from dataclasses import replace

import numpy as np
import pytest

from referee import Player, Rules
from referee.judging.cards import Came, Threshold
from referee.judging.spit.deal import row_of
from referee.judging.spit.depths import Depths
from referee.judging.spit.rows import Rows
from referee.judging.spit.score import Score
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.tracking.layout import Layout
from referee.tracking.observations import Shows
from tests.judging.test_centre import seen

LEVELS = {Player.A: 2.5, Player.B: -2.5}


def in_row(track, x, **changes):
    return replace(track, quad=np.full((4, 2), (x, LEVELS[Player.A])), **changes)


@pytest.mark.parametrize(("dealt", "let_go", "stockpiles"), [(5, False, 5), (5, True, 6), (4, False, 5)])
def test_a_row_is_too_long_only_by_a_card_that_was_seen_clear_of_the_hands(dealt, let_go, stockpiles):
    tracks, _ = seen(*((f"{rank}H", "A", 1, 9) for rank in range(2, 3 + dealt)))
    tracks.faces.update({n: in_row(one, 1.3 * n - 3, let_go=bool(n) or let_go) for n, one in tracks.faces.items()})
    layout = Layout(np.eye(3), np.zeros((2, 2)), 10, rows=LEVELS)
    assert len(row_of(tracks, layout, Player.A, 5)) == stockpiles


@pytest.mark.parametrize(("shows", "since", "may_be_stacked"), [
    (Shows.NOTHING, 4.2, False), (Shows.BACK, 4.2, False), (Shows.BACK, 1, True),
])  # fmt: skip
def test_no_card_is_stacked_on_a_face_whose_slot_has_since_shown_without_it(shows, since, may_be_stacked):
    """A back that was there all along only peeps out from under the face."""
    tracks, (jack, three, _) = seen(("JC", "A", 3, 4), ("3S", "A", 1, 4.6), ("3S", "A", 5, 7))
    tracks.faces.update({n: in_row(tracks.faces[n], x) for n, x in enumerate((0, 1.4, 0))})
    tracks.others[9] = replace(tracks.faces[0], id=9, shows=shows, since=since, seen=4.8, on_top=4.8)
    slots = (Slot(tracks.faces[n].at, (card._replace(came=Came.DEALT),), 1) for n, card in enumerate((jack, three)))
    rows = Rows(tracks, Depths(tracks, Score(Rules(), None), False), LEVELS)
    steps = list(rows.explain(SpitTable(Row(tuple(slots)), Row(), ((), ())), tracks.faces[2], Threshold([0], 1)))
    stacked = [step for step in steps if len(step.table.a.slots[0].faces) == 2 and step.actions]
    assert (sum(step.chance for step in stacked) > 0.01 * sum(step.chance for step in steps)) == may_be_stacked
