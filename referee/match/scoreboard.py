"""How the round that is being played stands, from the calls so far and their corrections."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.events import Event, EventType, Notice
from referee.match.piles import LAID
from referee.match.state import MatchState
from referee.rules.cards import Pile, Player
from referee.rules.house import Game, Rules
from referee.rules.spit.deals import deal_for


@dataclass(frozen=True)
class RoundSoFar:
    in_rows: Mapping[Player, int]
    piles: Mapping[Pile, int]
    estimate: bool


def round_so_far(state: MatchState, rules: Rules) -> RoundSoFar | None:
    """None between rounds, in a round whose start was not seen, and in the games that have no rows."""
    events = _since_the_opening_spit(state) if rules.game == Game.SPIT else None
    if events is None:
        return None
    in_rows = {player: sum(deal_for(rules, state.cards[player]).stockpiles) for player in Player}
    piles, estimate = dict.fromkeys(Pile, 0), state.estimate
    for event in events:
        if event.player and event.pile and event.type in (*LAID, EventType.RETRACT):
            more = -1 if event.type == EventType.RETRACT else 1
            piles[event.pile] = max(piles[event.pile] + more, 0)
            if event.type != EventType.SPIT:
                in_rows[event.player] = max(in_rows[event.player] - more, 0)
        elif event.type == EventType.ROUND_END and event.player:
            estimate |= in_rows[event.player] > 0
            in_rows[event.player] = 0
        estimate |= event.kind in (Notice.UNSURE, Notice.LOST_TRACK)
    return RoundSoFar(in_rows, piles, estimate)


def _since_the_opening_spit(state: MatchState) -> list[Event] | None:
    events: list[Event] | None = None
    for event in (call.event for call in state.calls if call.stands):
        if event.type == EventType.ROUND_START:
            events = []
        elif event.evidence.finish or event.type == EventType.WIN or event.kind == Notice.FOUND_TABLE:
            events = None  # a table that is found again may have changed unseen
        elif events is not None:
            events.append(event)
    return events
