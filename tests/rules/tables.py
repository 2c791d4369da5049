"""Tables of Spit, written in short."""

from datasets.tables.spit import Table
from referee import Card, Pile, Player
from referee.rules.spit.table import Stockpile

A, B, LEFT, RIGHT = *Player, *Pile
card = Card.parse


def cards(text):
    return tuple(card(name) for name in text.split(",") if name not in ("", "-"))


def table(a, centre, b="2C", reserves=(1, 1), slots=5):
    """Rows are written as stockpiles, bottom first, with a # for each face-down card: "##9S # 4D,4H"."""

    def row(text):
        piles = [Stockpile((card("AS"),) * word.count("#"), cards(word.strip("#"))) for word in text.split()]
        return (*piles, *[Stockpile()] * (slots - len(piles)))

    held = {player: (card("5H"),) * count for player, count in zip(Player, reserves, strict=True)}
    return Table({A: row(a), B: row(b)}, dict(zip(Pile, map(cards, centre.split()), strict=True)), held)
