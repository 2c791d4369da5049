"""Asks which card it really is."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.widgets.controls import Look, PushButton, choice
from referee.rules.cards import RANKS, SUITS, Card
from referee.rules.names import card_name, suit_name

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class CardPicker(Sheet):
    def __init__(self, app: RefereeApp, card: Card, picked: Callable[[Card], object]) -> None:
        super().__init__(app)
        self._card, self._picked = card, picked

    def build(self) -> Widget:
        card, narrow = self._card, theme.shape() == theme.Shape.PHONE
        ranks = choice(
            {rank: rank for rank in RANKS}, card.rank, lambda rank: self._set(Card(rank, card.suit)), 5 if narrow else 7
        )
        suits = {suit: suit_name(suit).capitalize() for suit in SUITS}
        return self.carded(
            "Which card is it?",
            ranks,
            choice(suits, card.suit, lambda suit: self._set(Card(card.rank, suit)), 2 if narrow else 4),
            footer=PushButton(f"It is the {card_name(card)}", self._confirm, "check", Look.PRIMARY),
        )

    def _set(self, card: Card) -> None:
        self._card = card
        self.rebuild()

    def _confirm(self) -> None:
        self.back()
        self._picked(self._card)
