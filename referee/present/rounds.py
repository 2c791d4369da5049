"""A match's rounds in words."""

from referee.judging.events import EventType, was_too_close
from referee.match.numbers import about, counted
from referee.match.rounds import Round
from referee.present.words import Names, who
from referee.rules.cards import Player


def round_title(one: Round) -> str:
    """The cards that A and B held after it."""
    if one.count is None or one.cards is None:
        return f"Round {one.number}: no count"
    roughly = about(one.count.estimate)
    return f"Round {one.number}: {roughly}{counted(one.cards[Player.A], 'card')} to {one.cards[Player.B]}"


def round_story(one: Round, names: Names) -> str:
    slapper, told = one.slap and one.slap.event.player, []
    if one.finisher:
        told.append(f"{who(names, one.finisher)} went out{' and won the slap' * (slapper == one.finisher)}.")
    if slapper and slapper != one.finisher:
        told.append(f"{who(names, slapper)} won the slap.")
    elif one.slap and not slapper:
        told.append("The slap was too close to call." if was_too_close(one.slap.event) else "The slap was not seen.")
    if not told:
        told.append(f"{counted(sum(own.plays for own in one.figures.values()), 'card')} played.")
    told += [
        f"{counted(own.fouls, 'foul')} by {who(names, player)}." for player, own in one.figures.items() if own.fouls
    ]
    return " ".join(told)


def has_play(one: Round) -> bool:
    return any(call.event.type not in (EventType.NOTICE, EventType.CHALLENGE) for call in one.calls)
