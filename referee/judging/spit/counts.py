"""Announces how a round's piles were shared out."""

from dataclasses import replace

from referee.judging.counts import worded
from referee.judging.events import Event, EventType
from referee.rules.house import Rules
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import Finish, Share


def as_count(event: Event, rules: Rules, shared: Share, finish: Finish, estimate: bool) -> Event:
    """`event` gives the times, the round and the evidence."""
    deals = {player: deal_for(rules, count) for player, count in shared.cards.items()}
    event = replace(event, type=EventType.COUNT, player=shared.player, pile=shared.pile, piles=finish.piles)
    return worded(replace(event, cards=shared.cards, deals=deals, estimate=estimate), rules.game)
