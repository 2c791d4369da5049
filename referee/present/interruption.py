"""The ways to go on with a round that was interrupted, in words."""

from referee.judging.interrupted import Left, Way
from referee.match.numbers import about, counted
from referee.match.state import MatchState
from referee.present.words import Names, card_text, who
from referee.rules.cards import Pile, Player
from referee.rules.house import Game


def is_interrupted(state: MatchState) -> bool:
    return not state.is_over and Left(state.events).is_open


def ways(state: MatchState) -> dict[Way, str]:
    """The best first. There is no choice once the end of the round has been called."""
    if Left(state.events).end:
        return {}
    labels = {Way.PLAY_ON: "Play on", Way.DEAL_AGAIN: "Deal again", Way.FINISHED: "We finished"}
    return {way: label for way, label in labels.items() if way != Way.FINISHED or state.game == Game.SPIT}


def what_to_do(state: MatchState, names: Names, way: Way) -> str:
    left = Left(state.events)
    if left.end or way == Way.FINISHED:
        return f"Round {state.round} ended while I was away. I will estimate the count, and you can put it right."
    if way == Way.PLAY_ON:
        tops = [card_text(top.card) for pile in Pile for top in left.heaps[pile][-1:] if top.card]
        return "Leave the cards where they lie." + f" I last saw {' and '.join(tops)} on top." * bool(tops)
    if state.game == Game.SPEED:
        return "Shuffle all the cards, and begin this game again."
    cards = dict(state.cards)
    for place in range(1, len(left.heaps) + 1) if state.game == Game.CALIFORNIA else ():
        cards[Player.A if 2 * place <= len(left.heaps) else Player.B] += len(left.heaps[place])
    shares = (f"{about(state.estimate)}{counted(cards[p], 'card')} for {who(names, p)}" for p in Player)
    return f"Split the deck to deal round {state.round} again: {' and '.join(shares)}."
