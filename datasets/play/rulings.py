"""The rulings that turn on time. They are stated here, and not taken from the referee, which is measured by them."""

from collections.abc import Collection, Sequence

from datasets.play.script import Script
from referee.rules.cards import Card, Player
from referee.rules.house import Rules, check_play

_CLOSE_BEHIND_S = 0.5
_QUIET_AFTER_FOUL_S = 3
_LAID = ("spit", "play", "illegal", "too_late")


def is_close_behind(script: Script, player: Player, on: Card, landed: float, laid_as: Collection[str] = _LAID) -> bool:
    """The opponent laid `on` within half a second before this player's card `landed`."""
    laid = (event for event in reversed(script.events) if event["type"] in _LAID and event["card"] == str(on))
    last = next(laid, None)
    if last is None or last["player"] == str(player) or last["type"] not in laid_as:
        return False
    return bool(round(landed, 3) - last["t"] <= _CLOSE_BEHIND_S)


def is_too_late(script: Script, rules: Rules, player: Player, card: Card, under: Sequence[Card], landed: float) -> bool:
    """A card that does not fit has only lost a race if it fitted the one before, and is close behind the opponent's."""
    fitted = len(under) > 1 and check_play(rules, card, under[-2]).is_legal
    return fitted and is_close_behind(script, player, under[-1], landed)


def note_stalemate(script: Script, stalled: float, until: float) -> None:
    """There is none while an illegal card may still be taken back, and natural players do not wait for that."""
    fouls = [event for event in script.events if event["type"] in ("illegal", "retract")]
    if script.manners and fouls and fouls[-1]["type"] == "illegal":
        stalled = max(stalled, fouls[-1]["t"] + _QUIET_AFTER_FOUL_S)
    if stalled < until:
        script.note(stalled, "stalemate", until=round(until, 3))
