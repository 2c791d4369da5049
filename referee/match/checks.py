"""Refuses what would make no sense in a log, before it is written there for good."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from referee.errors import RefereeError
from referee.judging.events import EventType, clock, counted
from referee.match.corrections import AddCall, ChangeCard, Correction, FixCount, NameWinner, Overturn, Undo
from referee.match.piles import LAID, is_unfollowed
from referee.match.state import MatchState
from referee.rules import speed
from referee.rules.california import PILES_IN_ALL
from referee.rules.cards import DECK, Player
from referee.rules.house import Game

ADDABLE = (*LAID[:2], EventType.SPIT, EventType.RETRACT, EventType.FOUL, EventType.STALEMATE, EventType.WIN)
LONGEST_NAME, _LONGEST_REASON = 40, 200
_UNCALLED_S = 60  # a log does not say when watching stopped, and play may have gone on after its last call


def checked_text(text: str, what: str, longest: int = LONGEST_NAME) -> str:
    """Any script is welcome. Control characters are not, since they would act on a terminal."""
    text = unicodedata.normalize("NFC", text).strip()
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in text):
        raise RefereeError(f"The {what} {text!a} holds a control character or broken text. Type it again.")
    if len(text) > longest:
        raise RefereeError(f"The {what} is {len(text)} characters long. Shorten it to {longest}.")
    return text


def checked_names(names: Mapping[Player, str]) -> dict[Player, str]:
    return {Player(player): checked_text(name, "name") for player, name in names.items() if name.strip()}


def checked(correction: Correction, state: MatchState, game: Game, now: float = 0) -> Correction:
    """The correction as it is to be logged. Raises `RefereeError` if it does not fit the match.

    `now` is the clock of a match that is being watched.
    """
    match correction:
        case ChangeCard(call=number):
            event = state.call(number).event
            if event.card is None and not is_unfollowed(event):
                raise RefereeError(f"Call {number} ({event.type}) names no card. Choose one that does.")
        case Overturn(call=number):
            call = state.call(number)
            if not call.stands:
                raise RefereeError(f"Call {number} is overturned already. Undo that to bring it back.")
            if call.event.cards or call.event.evidence.finish:
                raise RefereeError(f"Call {number} follows from the count. Fix the count or name the slap's winner.")
        case NameWinner(call=number):
            event = state.call(number).event
            if event.type != EventType.SLAP and not event.evidence.finish:
                raise RefereeError(f"Call {number} ({event.type}) is not a slap. Choose a slap, or the count after it.")
        case FixCount():
            return _checked_count(correction, state, game)
        case AddCall():
            last = max((call.original.called_at for call in state.calls if call.original), default=0)
            return _checked_addition(correction, game, max(last + _UNCALLED_S, now))
        case Undo(correction=number):
            if number not in range(1, len(state.corrections) + 1):
                made = counted(len(state.corrections), "correction")
                raise RefereeError(f"There is no correction {number}: this match has {made}.")
            if state.corrections[number - 1].undone:
                raise RefereeError(f"Correction {number} is undone already.")
    return correction


def _checked_count(fix: FixCount, state: MatchState, game: Game) -> FixCount:
    counts = {call.number: call.event for call in state.calls if call.event.cards or call.event.evidence.finish}
    if fix.call is not None and state.call(fix.call).number not in counts:
        raise RefereeError(f"Call {fix.call} is not a count. Choose a count or the start of a round.")
    # Speed's counts run down with every card, so "the latest" means this moment.
    number = fix.call or (max(filter(None, counts), default=None) if game == Game.SPIT else None)
    fewest = int(game == Game.SPIT and not (number and counts[number].evidence.finish))
    most = speed.CARDS_EACH if game == Game.SPEED else len(DECK) - fewest
    if fix.cards not in range(fewest, most + 1):
        raise RefereeError(f"{fix.player} cannot have had {fix.cards} cards there. Give {fewest} to {most}.")
    return replace(fix, call=number)


def _checked_addition(call: AddCall, game: Game, latest: float) -> AddCall:
    if call.type not in ADDABLE:
        raise RefereeError(f'Cannot add a call of type "{call.type}". Choose from {", ".join(ADDABLE)}.')
    if not 0 <= call.t <= latest:
        raise RefereeError(f"The match was not being played then. Give a time from {clock(0)} to {clock(latest)}.")
    if call.player is None and call.type != EventType.STALEMATE:
        raise RefereeError(f"An added {call.type} needs a player: A or B.")
    if call.type in (*LAID, EventType.RETRACT):
        if game == Game.CALIFORNIA and (call.card is None or call.place not in range(1, max(PILES_IN_ALL) + 1)):
            raise RefereeError(f"An added {call.type} needs a card and a pile's number, 1 to {max(PILES_IN_ALL)}.")
        if game != Game.CALIFORNIA and (call.card is None or call.pile is None):
            raise RefereeError(f"An added {call.type} needs a card and a pile: left or right.")
    return replace(call, reason=call.reason and checked_text(call.reason, "reason", _LONGEST_REASON))
