"""Counts Speed and California Speed again from the log, by how far corrections have moved the umpire's count."""

from collections.abc import Mapping
from dataclasses import replace

from referee.judging.counts import worded
from referee.judging.events import Event, EventType, Notice
from referee.judging.standing import Standing
from referee.match.piles import PLAYED, is_unfollowed
from referee.rules import california, speed
from referee.rules.cards import DECK, Pile, Player
from referee.rules.house import Game


def _spent(event: Event | None) -> dict[Player, int]:
    player = event and (event.evidence.owner if is_unfollowed(event) else event.player)
    if not event or not player:
        return {}
    return {player: 1 if event.type in PLAYED or is_unfollowed(event) else -(event.type == EventType.RETRACT)}


class PackCounts:
    def __init__(self, game: Game) -> None:
        self.winner: Player | None = None
        self._game, self._round, self._estimate = game, 0, False
        self._each = speed.CARDS_EACH if game == Game.SPEED else california.CARDS_EACH
        self._believed = dict.fromkeys(Player, self._each)
        self._miscounted = dict.fromkeys(Player, 0)
        # In California Speed: the cards on each player's side, and how many of them the umpire does not know of.
        self._on_side, self._gathers = dict.fromkeys(Player, 0), dict.fromkeys(Player, 0)
        self._piles = 0  # in the deal

    @property
    def standing(self) -> Standing:
        return Standing(max(self._round, 1), self._cards(), self._estimate, dict(self._miscounted))

    @property
    def briefing(self) -> Standing:
        """For a new umpire, which cannot see what lies under the tops."""
        cards = {player: count + self._on_side[player] for player, count in self._cards().items()}
        miscounted = {player: cards[player] - self._each for player in Player}
        return Standing(max(self._round, 1), cards, self._estimate or any(self._on_side.values()), miscounted)

    def told(self, miscounted: Mapping[Player, int]) -> None:
        for player, more in miscounted.items():
            self._believed[player] += more
            self._miscounted[player] -= more

    def fix(self, cards: Mapping[Player, int], *, whole_deck: bool = False) -> None:
        for player, count in cards.items():
            self._miscounted[player], self._estimate = count - self._believed[player], False
            if whole_deck and player.opponent not in cards:
                self._miscounted[player.opponent] = len(DECK) - count - self._believed[player.opponent]

    def withdraw(self, event: Event | None, original: Event) -> None:
        for player, count in _spent(original).items():
            self._believed[player] += count
        self._spend(original, 1)
        self._spend(event, -1)

    def name_winner(self, player: Player, pile: Pile | None) -> None:
        """These games have no slap."""

    def follow(self, event: Event | None, original: Event | None, fixed: Mapping[Player, int]) -> Event | None:
        """`event` is None if the call was struck out, and `original` if it was added."""
        for player, count in _spent(original).items():
            self._believed[player] -= count
        self._spend(original, -1)
        self._spend(event, 1)
        if event is None:
            return None
        self._estimate |= event.kind == Notice.LOST_TRACK
        if event.type == EventType.WIN and event.player:
            if original and self._miscounted[event.player] > 0:
                return None
            self.winner = self.winner or event.player
        if not event.cards:
            return event
        self._round += event.type == EventType.ROUND_START
        self._piles = len(event.evidence.tops) or self._piles
        self._miscounted = {player: self._miscounted[player] + self._gathers[player] for player in Player}
        self._on_side, self._gathers = dict.fromkeys(Player, len(event.evidence.tops) // 2), dict.fromkeys(Player, 0)
        self._believed, self._estimate = dict(event.cards), bool(event.estimate)
        self.fix(fixed, whole_deck=self._game == Game.CALIFORNIA and event.type == EventType.COUNT)
        return worded(replace(event, cards=self._cards(), estimate=self._estimate), self._game)

    def _spend(self, event: Event | None, times: int) -> None:
        for player, count in _spent(event).items():
            self._miscounted[player] -= count * times
            if event and event.place:
                side = Player.A if event.place <= self._piles / 2 else Player.B
                self._gathers[side] += count * times
                self._on_side[side] += count * max(times, 0)

    def _cards(self) -> dict[Player, int]:
        return {player: max(self._believed[player] + self._miscounted[player], 0) for player in Player}
