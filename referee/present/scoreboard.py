"""The words and numbers of the scoreboard."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.events import EventType, counted
from referee.match.scoreboard import round_so_far
from referee.match.state import Call, MatchState
from referee.match.statistics import figures
from referee.match.store.recorder import is_clipped
from referee.rules.cards import Pile, Player
from referee.rules.house import Game, Rules
from referee.rules.reference import NAMES

_LATEST = 4  # calls of any kind


@dataclass(frozen=True)
class Seat:
    cards: str
    note: str


@dataclass(frozen=True)
class Scoreboard:
    title: str
    piles: str
    seats: Mapping[Player, Seat]


def scoreboard(state: MatchState, rules: Rules) -> Scoreboard:
    now, seats = round_so_far(state, rules), {}
    for player, played in figures(state).items():
        held, fouls = cards(state.cards[player], state.estimate), counted(played.fouls, "foul")
        if now:
            seats[player] = Seat(f"{'About ' * now.estimate}{now.in_rows[player]} left", f"{held}, {fouls}")
        else:
            seats[player] = Seat(held, fouls)
    piles = f"Piles: {'about ' * now.estimate}{now.piles[Pile.LEFT]} and {now.piles[Pile.RIGHT]}" if now else ""
    return Scoreboard(f"Round {state.round}" if rules.game == Game.SPIT else NAMES[rules.game], piles, seats)


def cards(count: int, estimate: bool) -> str:
    return f"About {count}" if estimate else counted(count, "card")


def listed(state: MatchState) -> list[Call]:
    """The newest first. Legal cards soon leave the list, so that they do not push the disputable calls off it."""
    earlier = [
        call
        for call in state.calls[:-_LATEST]
        if is_clipped(call) or call.is_changed or call.event.deals or call.event.type == EventType.CHALLENGE
    ]
    return [*earlier, *state.calls[-_LATEST:]][::-1]
