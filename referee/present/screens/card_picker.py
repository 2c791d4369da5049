"""Asks which card it really is."""

from collections.abc import Callable

from referee.present.card_names import suit_name
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Choice
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.present.words import card_text, suit_symbol
from referee.rules.cards import RANKS, SUITS, Card


class CardPicker(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer, card: Card, picked: Callable[[Card], object]) -> None:
        super().__init__(viewer)
        self._card, self._picked = card, picked

    def view(self) -> View:
        ranks = Choice(tuple((rank, rank) for rank in RANKS), self._card.rank, command("rank"))
        named = tuple((suit, f"{suit_symbol(suit)} {suit_name(suit).capitalize()}") for suit in SUITS)
        suits = Choice(named, self._card.suit, command("suit"))
        confirm = Button(f"It is {card_text(self._card)}", command("confirm"), "check", "primary")
        return View("Which card is it?", ((ranks, suits),), (confirm,))

    def do_rank(self, rank: str) -> None:
        self._card = Card(rank, self._card.suit)

    def do_suit(self, suit: str) -> None:
        self._card = Card(self._card.rank, suit)

    def do_confirm(self) -> None:
        self.do_back()
        self._picked(self._card)
