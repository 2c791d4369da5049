"""Compares calls with the true events of a simulated game."""

from collections.abc import Iterable
from typing import Any

Line = dict[str, Any]
_NEAR_S = 1.5
_KEYS = {"type", "kind", "player", "pile", "card", "on", "cards"}
_CHECKED_NOTICES = ("missed_play", "two_hands", "still_a_move")


def compare(truths: Iterable[Line], calls: Iterable[Line]) -> tuple[list[Line], list[Line]]:
    """The events that were missed, and the calls that were false. What the simulator does not record is neither."""
    missed, unmatched = [], [call for call in calls if _is_checked(call)]
    for truth in truths:
        if call := next((call for call in unmatched if _matches(truth, call)), None):
            unmatched.remove(call)
        else:
            missed.append(truth)
    return missed, unmatched


def by_rank(line: Line) -> Line:
    """A foul that happened is no false call for naming the wrong suit. Those are counted apart."""
    return line | {key: line[key][:-1] for key in ("card", "on") if line.get(key)}


def _is_checked(call: Line) -> bool:
    return call["kind"] in _CHECKED_NOTICES if call["type"] == "notice" else call["type"] != "round_start"


def _matches(truth: Line, call: Line) -> bool:
    if any(truth[key] != call.get(key) for key in truth.keys() & _KEYS):
        return False
    if "until" in truth:  # a stalemate is of use only until the players act by themselves
        return bool(truth["t"] - _NEAR_S <= call["called_at"] <= truth["until"])
    return bool(abs(truth["t"] - call["t"]) <= (10 if truth["type"] == "count" else _NEAR_S))
