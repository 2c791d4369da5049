"""A round that was ended too soon goes on, and one that really ended does not."""

from dataclasses import replace

import pytest

from datasets.play.habits import Habits
from datasets.play.players import play_match
from referee import EventType, Rules
from referee.cli.summary import summary
from referee.judging.events import Event
from referee.match.rounds import rounds
from referee.rules.spit.actions import Play
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.networks import Reading
from tests.judging.paper_camera import PaperUmpire, referee, sights
from tests.judging.spit.test_calls import stage
from tests.match.test_corrections import fold
from tests.rules.tables import LEFT, RIGHT, A, B


def as_bare(reading):
    logits = reading.logits.copy()
    logits[coding.KIND] = 0
    logits[coding.KIND][Kind.TABLE] = 8
    return Reading(reading.quad, logits)


def with_a_sleeve_over_the_row(for_s, a_has=None):
    """A plays one of two cards while a sleeve, which passes for bare table, lies over the other."""
    board = stage("5S 6H - - -", "9D 9C - - -", spits="4H 4C" if a_has else "4H QS", spitters=(B,) if a_has else (A, B))
    pile = RIGHT if a_has else LEFT
    began = board.play(Play(A, 0, pile), "play", 0) - 0.5
    board.motions.wait(for_s + 2)
    board.play(Play(A, 1, pile), "play", 0)
    seen = list(sights(board.motions.finish(11)))
    side = board.slot(A, 0).y

    def covered(look):
        read = (as_bare(r) if (r.quad[:, 1].mean() - 144) / side > 3 else r for r in look.readings)
        return replace(look, readings=tuple(read))

    seen = [replace(s, look=covered(s.look)) if s.look and 0 < s.t - began < for_s else s for s in seen]
    umpire = PaperUmpire(Rules(), a_has)
    calls = [call for sight in seen for call in umpire.judge(sight)]
    return [call for call in calls if call.kind != "question"], began


@pytest.mark.parametrize(
    ("for_s", "too_soon", "put_right"),
    [(3, ["round_end"], ["withdrawn"]), (11, ["round_end", "count"], ["withdrawn", "found_table"])],
)
def test_the_end_is_withdrawn_when_the_row_shows_a_card_again_and_the_round_goes_on(for_s, too_soon, put_right):
    calls, began = with_a_sleeve_over_the_row(for_s)
    later = [call for call in calls if call.t > began]
    said = ["play", *too_soon, *put_right, "play", "round_end", "count"]
    assert [call.kind or call.type for call in later] == said
    assert later[said.index(put_right[-1])].called_at < began + for_s + 2
    assert (calls[-1].round, calls[-1].estimate) == (1, True)

    state = fold(calls)
    assert [call.event.type for call in state.calls if not call.stands] == too_soon
    assert (state.round, state.cards, len(rounds(state))) == (2, calls[-1].cards, 1)
    assert summary(calls, "spit").count("After round") == 1


def test_a_false_end_that_won_the_match_is_withdrawn_too():
    calls, began = with_a_sleeve_over_the_row(3, a_has=3)
    withdrawn = next(n for n, call in enumerate(calls) if call.kind == "withdrawn")
    assert [call.type for call in calls[withdrawn - 2 : withdrawn]] == ["round_end", "win"]
    assert calls[withdrawn].called_at < began + 5
    assert fold(calls[:withdrawn]).is_over and not fold(calls[: withdrawn + 1]).is_over


def test_a_slap_falls_with_the_end_that_it_followed():
    calls, _ = with_a_sleeve_over_the_row(3)
    at = next(n for n, call in enumerate(calls) if call.type == "round_end")
    t = calls[at].called_at + 0.5
    calls.insert(at + 1, Event(t=t, called_at=t, type=EventType.SLAP, player=A, pile=LEFT))
    state = fold(calls)
    assert [call.event.type for call in state.calls if not call.stands] == ["round_end", "slap"]
    assert (rounds(state)[0].slap, state.cards) == (None, calls[-1].cards)


def test_gathering_and_dealing_again_withdraws_no_end():
    script = play_match(1, Habits(fouls=0, races=0, messy=True), Rules(), rounds=2)
    calls = referee(script)
    assert [call["round"] for call in calls if call["type"] == "count"] == [1, 2]
    assert [call for call in calls if call.get("kind") == "withdrawn"] == []
