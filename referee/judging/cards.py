"""A physical card as the referee knows it: odds on which card it is, and where it was last seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from referee._arrays import Array
from referee.rules.cards import DECK, RANKS, Card, Pile, Player
from referee.rules.house import Rules, playable
from referee.tracking.views import NEVER, Top

# How often the reader is sure and still wrong, by what it gets wrong.
_RANK_SLIP = 0.02
_SUIT_SLIPS = np.array([(0, 1, 1, 10), (1, 0, 10, 1), (1, 10, 0, 1), (10, 1, 1, 0)]) * 0.001 + np.eye(4) * 0.988
_SLIPS = np.kron(_SUIT_SLIPS, np.eye(len(RANKS)) * (1 - _RANK_SLIP) + _RANK_SLIP / len(RANKS))
_SUSPECT = np.kron(np.eye(4), np.eye(len(RANKS)) * 0.6 + 0.4 / len(RANKS))
_COURTS = np.tile(np.isin(RANKS, ("J", "Q", "K")), 4)
_SAME_SUIT_COURTS = np.outer(_COURTS, _COURTS) * np.kron(np.eye(4), np.ones((len(RANKS), len(RANKS))))
_MUDDLED = np.diag(1 - 0.36 * _COURTS) + 0.12 * _SAME_SUIT_COURTS


def doubted(odds: Array) -> Array:
    return np.asarray(_SLIPS @ odds)


def _ranks(odds: Array) -> Array:
    return np.asarray(odds.reshape(4, len(RANKS)).sum(axis=0))


def chance_it_fits(card: Known, on: Known, rules: Rules) -> float:
    """The chance that `card` may be played on `on`, whatever the two really are."""
    return float(card.odds @ _legal_plays(rules) @ on.odds)


def fits_no_court_card(card: Known, on: Known, rules: Rules) -> bool:
    """`on` is surely a jack, queen or king, and it does not matter which. They are the ranks most alike."""
    fits = card.odds @ _legal_plays(rules)
    return bool(on.top.odds[_COURTS].sum() > 0.98 and fits[_COURTS].max() < 0.02)


def puts_last_foul_in_doubt(card: Known, pile: Sequence[Known], rules: Rules) -> bool:
    """The players have played on over a foul, and one misreading of its card would make both plays legal."""
    if len(pile) < 2 or not pile[-1].blamed:
        return False
    legal = _legal_plays(rules)
    return bool(((card.odds @ legal) * (legal @ pile[-2].odds)).max() > 0.5)


@cache
def _legal_plays(rules: Rules) -> Array:
    fits = playable(rules)
    return np.array([[card in fits[on] for on in DECK] for card in DECK], np.float64)


@dataclass(eq=False)
class Known:
    top: Top  # its latest resting place, kept up to date while it shows there
    owner: Player | None
    pile: Pile | None = None  # set once it is in the centre
    earlier: Array | None = None  # the odds from where it lay before
    read_before: Array | None = None  # how its rank was read there, with nothing else as evidence
    first_read: Array | None = None  # `as_read` before it was first nudged or uncovered
    arrived: float = NEVER  # when it came to lie in its slot
    dealt_here: bool = True  # false once it has been moved or taken back
    lifted: float | None = None  # when its place was first seen without it
    missed: float | None = None  # as `lifted`, but only ever from seeing its slot
    must_go_back: bool = False
    blamed: bool = False  # a foul was called on it
    unexplained: bool = False  # it did not follow from the card beneath, and drew no call
    was_played: bool = False
    suspect: bool = False  # the reader is known to see its rank where there is none
    muddled: bool = False  # the reader is known to mix up this deck's court cards
    place: int | None = None  # its pile's number, in California Speed
    renamed: bool = False  # it is then recognised by how it was misread

    @property
    def odds(self) -> Array:
        odds = doubted(self.top.odds) * (1 if self.earlier is None else self.earlier)
        odds = odds / odds.sum()
        odds = _MUDDLED @ odds if self.muddled and not self.renamed else odds
        return np.asarray(_SUSPECT @ odds if self.suspect and not self.renamed else odds)

    @property
    def card(self) -> Card:
        odds = self.odds.reshape(4, len(RANKS))
        rank = int(odds.sum(axis=0).argmax())
        return DECK[int(odds[:, rank].argmax()) * len(RANKS) + rank]

    @property
    def ranks(self) -> Array:
        return _ranks(self.odds)

    @property
    def sureness(self) -> float:
        """Of the rank alone, since suits seldom decide fouls.

        An odd design misleads the reader the same way each time, so two unsure readings do not make a sure one.
        """
        rank = self.ranks.argmax()
        readings = [_ranks(self.top.odds), *([] if self.read_before is None else [self.read_before])]
        return float(min(self.ranks[rank], max(reading[rank] for reading in readings)))

    @property
    def as_read(self) -> Array:
        """The odds on its rank, averaged over the places where it has lain."""
        here = _ranks(self.top.odds)
        return here if self.read_before is None else np.asarray((here + self.read_before) / 2)

    @property
    def is_court(self) -> bool:
        return bool(self.top.odds[_COURTS].sum() > 0.9)

    @property
    def may_be_another(self) -> bool:
        """It now reads as another rank. That is taken for a misreading, but a card may have landed squarely on it."""
        return (
            self.first_read is not None and not self.renamed and float(_ranks(self.top.odds) @ self.first_read) < 0.05
        )

    def seen_again(self, top: Top) -> None:
        """It has been nudged or uncovered."""
        self.first_read = self.as_read if self.first_read is None else self.first_read
        self.earlier, self.read_before, self.top = self.odds**0.5, self.as_read, top

    def rename(self, card: Card) -> None:
        """The players say that it is this card, and no reading outweighs them."""
        self.earlier = np.eye(len(DECK))[DECK.index(card)]
        self.read_before, self.renamed = _ranks(self.earlier), True

    def likeness(self, top: Top) -> float:
        return float((self.top.odds if self.renamed else self.odds) @ doubted(top.odds))

    def landed(self, top: Top, pile: Pile) -> Known:
        """This card as it now lies in the centre, with both sightings as evidence."""
        card = Known(top, self.owner, pile, self.odds, self.as_read, missed=self.missed)
        card.suspect, card.muddled = self.suspect, self.muddled
        return card
