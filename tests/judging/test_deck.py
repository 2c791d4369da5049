import numpy as np

from referee import Card
from referee.judging.deck import Deck
from referee.present.words import in_words
from referee.rules.cards import DECK, RANKS
from referee.tracking.observations import by_rank


def read(*names):
    return [np.eye(len(DECK))[DECK.index(Card.parse(name))] for name in names]


def test_a_rank_is_doubted_when_there_are_too_many_of_it_and_recovers_once_there_are_not():
    deck, queens = Deck(), read("QH", "QD", "QH")

    def trust():
        return by_rank(deck.trusted(queens[0]))[RANKS.index("Q")]

    assert trust() > 0.99
    assert [in_words(call)[:30] for call in deck.watch([], queens, 0)] == ["I see more Qs than a deck has,"]
    assert deck.watch([], queens, 100) == []
    deck.watch([], queens[1:], 150)
    assert trust() < 0.8
    deck.watch([], queens[1:], 221)
    assert trust() > 0.99


def test_a_slight_doubt_counts_for_more_between_court_cards_than_between_others():
    def other(name, rival):
        odds = Deck().trusted(np.array([0.98, 0.02]) @ read(name, rival))
        return by_rank(odds)[RANKS.index(rival[0])]

    assert other("JH", "QH") > 0.15
    assert other("8H", "9H") < 0.03


def test_a_card_of_doubtful_colour_is_no_surplus_of_its_rank():
    in_dim_light = np.array([0.85, 0.15]) @ read("9S", "9D")
    assert Deck().watch([], [*read("9C", "9S"), in_dim_light], 0) == []


def test_a_card_that_was_read_before_its_rank_came_into_doubt_is_doubted_too():
    deck, queens = Deck(), read("QH", "QD", "QH")
    assert deck.pooled([(queens[0], 3)]).max() > 0.9
    deck.watch([], queens, 0)
    assert deck.pooled([(queens[0], 3)]).max() < 0.8
