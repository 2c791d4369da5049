"""Compares calls with the true events of a simulated round."""

from collections.abc import Iterable
from typing import Any

Line = dict[str, Any]
_NEAR_S = 1.5


def compare(truths: Iterable[Line], calls: Iterable[Line]) -> tuple[list[Line], list[Line]]:
    """The events that were missed, and the calls that were false. Notices are neither."""
    missed, unmatched = [], [call for call in calls if call["type"] != "notice"]
    for truth in truths:
        if call := next((call for call in unmatched if _matches(truth, call)), None):
            unmatched.remove(call)
        else:
            missed.append(truth)
    return missed, unmatched


def _matches(truth: Line, call: Line) -> bool:
    if any(truth[key] != call.get(key) for key in truth.keys() & {"type", "player", "pile", "card", "on"}):
        return False
    if truth["type"] == "stalemate":  # of use only until the players spit by themselves
        return bool(truth["t"] - _NEAR_S <= call["called_at"] <= truth["until"])
    return bool(abs(truth["t"] - call["t"]) <= _NEAR_S)
