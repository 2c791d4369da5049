"""How the round that is being played stands, from the calls so far and their corrections."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.events import Event, EventType, Notice
from referee.match.piles import LAID
from referee.match.state import MatchState
from referee.rules.cards import Pile, Player
from referee.rules.causes import Why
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
    piles, estimate, is_lost = dict.fromkeys(Pile, 0), state.estimate, False
    for event in events:
        if event.player and event.pile and event.type in (*LAID, EventType.RETRACT):
            more = -1 if event.type == EventType.RETRACT else 1
            piles[event.pile] = max(piles[event.pile] + more, 0)
            if event.type != EventType.SPIT:
                in_rows[event.player] = max(in_rows[event.player] - more, 0)
        elif event.type == EventType.ROUND_END and event.player:
            estimate |= in_rows[event.player] > 0
            in_rows[event.player] = 0
        elif event.evidence.found:
            for pile, found in zip(Pile, event.evidence.found, strict=True):
                piles[pile] += found.unseen + bool(found.spat_by)
            estimate, is_lost = estimate or event.evidence.doubt > 0, False
        estimate |= event.kind == Notice.UNSURE
        is_lost |= event.kind == Notice.LOST_TRACK
    return RoundSoFar(in_rows, piles, estimate or is_lost)


def _since_the_opening_spit(state: MatchState) -> list[Event] | None:
    events: list[Event] | None = None
    for event in state.events:
        is_found = event.kind == Notice.FOUND_TABLE and event.why != Why.SEATS_TURNED
        is_found_afresh = is_found and not event.evidence.found
        if event.type == EventType.ROUND_START:
            events = []
        elif event.evidence.finish or event.type == EventType.WIN or is_found_afresh:
            events = None  # a table that is found again may have changed unseen
        elif events is not None:
            events.append(event)
    return events
