"""A live match that ends early, and the one after it."""

from dataclasses import replace
from functools import cache
from itertools import takewhile

import pytest

from datasets.play.habits import Habits
from referee import End, EndMatch, Format, RefereeError, Rules, Undo
from referee.session.live import LiveMatch
from tests.judging.paper_camera import first_with, sights
from tests.match.kept import A, B
from tests.session.paper_match import between, other_game, show, time_of, two_rounds

VIDEO = __file__  # any file will do: the paper camera stands in for it
FOUR = Rules(stockpiles=4)


@cache
def a_round_and_the_next_deal():
    """When the first round is counted, and the sights up to just after the next spit. A starts with 22 cards."""
    script = first_with('"count"', Habits(pace=1.5, fouls=0, races=0, pauses=0), FOUR, rounds=2, cards=22)
    counted = time_of(script, "count")
    spat = next(event["t"] for event in script.events if event["type"] == "spit" and event["t"] > counted)
    return counted, list(takewhile(lambda sight: sight.t < spat + 2, sights(script)))


def game(name):
    if name == "spit":
        return a_round_and_the_next_deal()[1], {"rules": FOUR, "handicap": -4}
    seen = other_game(name)[1]
    if name == "speed":  # its script has one game, so that is dealt again
        seen = seen + [replace(sight, t=seen[-1].t + 1 / 30 + sight.t) for sight in seen[:150]]
    return seen, {"rules": Rules(game=name)}


def results(calls):
    return [call.event for call in calls if isinstance(call.event.kind, End)]


def test_the_result_is_announced_once_and_the_next_deal_starts_a_match_on_the_same_terms(monkeypatch, store):
    seen, setup = game("spit")
    show(monkeypatch.setattr, seen)
    announced = list(LiveMatch(VIDEO, format=Format(rounds=1), **setup))
    first, second = store.matches()
    assert [(event.kind, event.cards) for event in results(announced)] == [(End.ROUNDS, first.state().cards)]
    assert announced == [*first.state().calls, *second.state().calls]
    assert (second.setup.format, second.setup.handicap) == (Format(rounds=1), -4)
    start = second.state().calls[0].original
    assert (start.round, start.cards, start.estimate) == (1, {A: 22, B: 30}, False)
    with pytest.raises(RefereeError, match="Match 1 is over"):
        LiveMatch.resume(first, 0)


def test_a_handicap_outlasts_a_win_by_the_last_card(monkeypatch, store):
    script, seen = two_rounds()
    again = [replace(sight, t=sight.t + seen[-1].t + 6, knocks=()) for sight in between(seen, 0, 4)]
    show(monkeypatch.setattr, between(seen, time_of(script, "count") + 15) + again)
    monkeypatch.setattr("referee.match.checks.MOST_HANDICAP", 14)  # the paper match is dealt 12 to 40
    list(LiveMatch(VIDEO, cards=6, handicap=-14))
    start = store.match(2).state().calls[0].original
    assert (store.match(1).state().end, start.cards, start.estimate) == (End.LAST_CARD, {A: 12, B: 40}, False)


def test_a_resumed_match_keeps_its_limit(monkeypatch, store):
    counted, seen = a_round_and_the_next_deal()
    show(monkeypatch.setattr, between(seen, 0, 5))
    list(LiveMatch(0, FOUR, format=Format(rounds=1)))
    show(monkeypatch.setattr, between(seen, counted - 8, counted + 3))
    assert [(event.kind, event.estimate) for event in results(LiveMatch.resume(store.match(1), 0))] == [
        (End.ROUNDS, True)
    ]


@pytest.mark.parametrize("name", ["spit", "speed", "california"])
def test_an_end_that_is_undone_loses_nothing(monkeypatch, store, name):
    seen, setup = game(name)
    show(monkeypatch.setattr, between(seen, 0, 10))
    list(LiveMatch(VIDEO, **setup))
    live, announced = LiveMatch(VIDEO, **setup), []
    for call in live:
        announced.append(call)
        if call.event.type == "play" and not store.match(2).state().corrections:
            store.match(2).correct(EndMatch())  # as another program would
        elif call.event.kind == End.AGREED:
            live.correct(Undo(1))
    assert len(results(announced)) == 1
    assert live.state().calls == store.match(1).state().calls == store.match(2).state().calls


@pytest.mark.parametrize(("name", "plays_on"), [("spit", True), ("spit", False), ("speed", True), ("california", True)])
def test_after_an_end_in_mid_round_nothing_is_called_until_a_new_match_is_dealt(monkeypatch, store, name, plays_on):
    seen, setup = game(name)
    show(
        monkeypatch.setattr,
        seen if plays_on else between(seen, 0, 7) + between(seen, a_round_and_the_next_deal()[0] + 3),
    )
    live, announced = LiveMatch(VIDEO, **setup), []
    for call in live:
        announced.append(call)
        if call.event.type == "play" and live.number == 1 and not live.state().is_over:
            live.correct(EndMatch())
        elif live.number == 2 and call.event.cards:
            break
    first, second = (match.state() for match in store.matches())
    assert announced == [*first.calls, *second.calls][: len(announced)]
    assert (first.end, sum(call.event.type == "play" for call in first.calls)) == (End.AGREED, 1)
    expected = {"spit": {A: 22, B: 30}, "speed": {A: 20, B: 20}, "california": {A: 24, B: 24}}[name]
    assert (call.event.cards, call.event.estimate) == (expected, False)
    assert name != "speed" or call.event.t > other_game(name)[0].duration
