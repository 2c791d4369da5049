import ast
from pathlib import Path

import numpy as np
import pytest

import referee
from models.fitting.curves import curve
from models.fitting.policy import NAMES, Claim, weights_from
from referee import EventType
from referee.bundled import fitted
from referee.judging.policy import Decision, Grounds, Policy


@pytest.mark.parametrize(
    ("claim", "chance", "at_first", "in_the_end"),
    [
        (EventType.PLAY, 0.995, Decision.CALL, Decision.CALL),
        (EventType.PLAY, 0.7, Decision.WAIT, Decision.CALL),
        (EventType.PLAY, 0.4, Decision.WAIT, Decision.KEEP_QUIET),
        (EventType.ILLEGAL, 0.995, Decision.CALL, Decision.CALL),
        (EventType.ILLEGAL, 0.92, Decision.WAIT, Decision.KEEP_QUIET),
        (EventType.FOUL, 0.92, Decision.WAIT, Decision.KEEP_QUIET),
    ],
)
def test_blame_needs_more_than_any_other_call_and_is_never_given_for_want_of_time(claim, chance, at_first, in_the_end):
    assert [Policy().decide(claim, chance, is_overdue=overdue) for overdue in (False, True)] == [at_first, in_the_end]


@pytest.mark.parametrize(("chance", "questions"), [(0.3, 4), (0.95, 0)])
def test_the_count_is_asked_at_most_once_in_five_rounds_and_only_when_it_is_in_doubt(chance, questions):
    policy = Policy()
    assert sum(policy.asks_the_count(chance) for _ in range(20)) == questions


def test_the_shipped_policy_weighs_all_grounds_and_no_doubt_counts_for_a_call():
    for weights in fitted("policy").values():
        assert tuple(weights) == NAMES
        assert weights["margin"] > 0 >= max(weights[name] for name in NAMES[NAMES.index("pruned") :])


def test_the_fit_finds_how_much_a_doubt_matters():
    chance, claims = np.random.default_rng(0), []
    for margin, held, touched in zip(chance.uniform(-2, 5, 4000), *chance.integers(0, 2, (2, 4000)), strict=True):
        is_right = chance.random() < 1 / (1 + np.exp(2 * held - margin))
        claims.append(Claim(EventType.PLAY, (1, *Grounds(margin, held=held, touched=touched)), is_right, 1))
    weights = weights_from(claims)[EventType.PLAY]
    assert [weights[name] for name in ("margin", "held", "touched", "twin")] == pytest.approx([1, -2, 0, -4], abs=0.25)


def test_a_counted_curve_follows_the_odds_and_never_turns_back():
    chance = np.random.default_rng(0)
    places = chance.uniform(0, 4, 20_000)
    happened = chance.random(len(places)) < 1 / (1 + np.exp(4 - places))
    x, odds = np.array(curve(zip(places, happened, ~happened, strict=True), rises=True)).T
    assert (np.diff(odds) > 0).all()
    assert np.log(odds) == pytest.approx(x - 4, abs=0.4)


def test_the_numbers_that_are_set_by_hand_are_few_and_each_has_a_name():
    """Nothing, a half, one and two are arithmetic."""
    named, bare = 0, []
    for path in (
        path for stage in ("judging", "slap") for path in (Path(referee.__file__).parent / stage).rglob("*.py")
    ):
        for statement in ast.parse(path.read_text("utf-8")).body:
            constants = (node for node in ast.walk(statement) if isinstance(node, ast.Constant))
            numbers = [node for node in constants if type(node.value) in (int, float) and node.value not in (0, 1)]
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                named += len(numbers)
            else:
                bare += [f"{path.name}:{node.lineno}" for node in numbers if node.value not in (0.5, 2)]
    assert bare == []
    assert 0 < named <= 150
