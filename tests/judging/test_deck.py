import numpy as np

from referee import Card
from referee.judging.deck import Deck, by_rank
from referee.rules.cards import DECK, RANKS


def read(*names):
    return [np.eye(len(DECK))[DECK.index(Card.parse(name))] for name in names]


def test_a_rank_is_doubted_when_there_are_too_many_of_it_and_recovers_once_there_are_not():
    deck, queens = Deck(), read("QH", "QD", "QH")

    def trust():
        return by_rank(deck.slips @ queens[0])[RANKS.index("Q")]

    assert trust() > 0.99
    assert [str(call)[:30] for call in deck.watch([], queens, 0)] == ["I see more Qs than a deck has,"]
    assert deck.watch([], queens, 100) == []
    deck.watch([], queens[1:], 150)
    assert trust() < 0.8
    deck.watch([], queens[1:], 221)
    assert trust() > 0.99
