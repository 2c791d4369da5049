"""Compares calls with the true events of a simulated game: what the players are left with, and when they were told."""

from collections.abc import Iterable
from typing import Any

Line = dict[str, Any]
BLAME = ("illegal", "foul")
_NEAR_S = 1.5
_DEADLINE_S = {"slap": 1.5, "round_end": 1.5, "count": 3, "win": 3}
_KEYS = {"type", "kind", "player", "pile", "place", "card", "on", "cards"}
_REPEATED = ("t", "player", "card", "pile", "place")  # by a withdrawal
_CHECKED_NOTICES = ("missed_play", "two_hands", "still_a_move")


def compare(truths: Iterable[Line], calls: Iterable[Line]) -> tuple[list[Line], list[Line]]:
    """The events that were missed, and the calls that were false. What the simulator does not record is neither.

    A call that is late is both. One that was withdrawn finds nothing, and is still false if it was.
    """
    truths, calls = list(truths), list(calls)
    taken_back = withdrawn(calls)
    missed, unmatched = [], [call for call in calls if _is_checked(call) and call not in taken_back]
    for truth in truths:
        if call := next((call for call in unmatched if is_right(call, truth) and is_in_time(call, truth)), None):
            unmatched.remove(call)
        else:
            missed.append(truth)
    unmatched += [call for call in taken_back if not any(is_right(call, truth) for truth in truths)]
    return missed, unmatched


def withdrawn(calls: Iterable[Line]) -> list[Line]:
    """The slap, and the count or the win, fall with the round's end that they followed."""
    standing, gone = list[Line](), list[Line]()
    for call in calls:
        if call.get("kind") == "withdrawn":
            named = [one for one in standing if all(one.get(key) == call.get(key) for key in _REPEATED)][-1:]
            if named and named[0]["type"] == "round_end":
                named += [one for one in standing[standing.index(named[0]) + 1 :] if one["type"] in _DEADLINE_S]
            standing, gone = [one for one in standing if one not in named], gone + named
        elif call["type"] != "notice":
            standing.append(call)
    return gone


def by_rank(line: Line) -> Line:
    """A foul that happened is no false call for naming the wrong suit. Those are counted apart."""
    return line | {key: line[key][:-1] for key in ("card", "on") if line.get(key)}


def is_right(call: Line, truth: Line) -> bool:
    if any(truth[key] != call.get(key) for key in truth.keys() & _KEYS):
        return False
    if "until" in truth:
        return bool(truth["t"] - _NEAR_S <= call["called_at"] <= truth["until"] + _NEAR_S)
    return bool(abs(truth["t"] - call["t"]) <= (10 if truth["type"] == "count" else _NEAR_S))


def is_in_time(call: Line, truth: Line) -> bool:
    """A stalemate is of use only until the players act by themselves."""
    return bool(call["called_at"] <= truth.get("until", truth["t"] + _DEADLINE_S.get(truth["type"], float("inf"))))


def _is_checked(call: Line) -> bool:
    return call["kind"] in _CHECKED_NOTICES if call["type"] == "notice" else call["type"] != "round_start"
