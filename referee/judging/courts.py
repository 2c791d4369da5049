"""Catches a deck whose jacks, queens and kings look alike: if some are read unsurely, the sure ones may be wrong."""

from collections.abc import Collection

from referee.judging.cards import Known
from referee.judging.events import Event, Notice, notice

_UNSURE = 0.8
_RESTED_S = 0.4
_LATEST, _TOO_MANY = 12, 2
_REASON = "I find these jacks, queens and kings hard to tell apart. I will make no call that rests on which is which."


class Courts:
    def __init__(self) -> None:
        self._unsure: dict[Known, bool] = {}
        self._said = False

    def check(self, cards: Collection[Known], now: float) -> list[Event]:
        for card in cards:
            top = card.top
            if top.let_go and top.seen == now and now - top.since > _RESTED_S and card.is_court:
                self._unsure[card] = card.as_read.max() < _UNSURE
        self._unsure = dict(list(self._unsure.items())[-_LATEST:])
        muddled = sum(self._unsure.values()) >= _TOO_MANY
        for card in cards:
            card.muddled = muddled
        if self._said or not muddled:
            return []
        self._said = True
        return [notice(now, Notice.UNSURE, _REASON)]
