from types import SimpleNamespace

import pytest

from referee.judging.spit.doubts import was_one_handful


def card(since=0, seen=0, missed=None):
    return SimpleNamespace(owner="A", missed=missed, top=SimpleNamespace(since=since, seen=seen))


@pytest.mark.parametrize(("last_in_its_slot", "together"), [(9.3, True), (7.9, False)])
def test_a_card_that_left_its_slot_long_before_was_not_part_of_a_handful(last_in_its_slot, together):
    lower, upper, on = card(seen=last_in_its_slot), card(since=10, missed=9.4), card(seen=9.6)
    assert was_one_handful(lower, upper, on) == together
