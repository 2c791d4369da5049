"""Weighs the explanations for a new card on a centre pile.

The best evidence is elsewhere on the table: the card that landed is one that left a stockpile, where it
had been readable for seconds, and no card exists twice. The rules weight a reading but never veto it.
"""

from collections.abc import Collection

import numpy as np

from referee.judging.cards import Known, doubted
from referee.judging.landings import Explanation, Landing
from referee.judging.spit.rows import Row
from referee.rules.house import Rules
from referee.vision.geometry import shift

_ILLEGAL = 0.08
_OTHER_HAND = 0.25  # arms cross, so the hand that was seen only settles it between cards that look alike
_IN_TWO_PLACES = 1e-4
_UNSEEN_CARDS = 25  # roughly how many a card that nobody has seen could be


def explain(
    landing: Landing,
    pile: list[Known],
    other: list[Known],
    rows: Collection[Row],
    rules: Rules,
    *,
    spit_due: bool,
    partnered: bool = False,
) -> Explanation:
    """The likeliest identity of the card that has appeared on `pile`; `other` is the other centre pile.

    It is `partnered` if a spit has just come down there.
    """
    top, priors = landing.top, dict[Known, float]()
    for depth, card in enumerate(reversed(pile)):
        lies_as_it_did = shift(card.top.quad, top.quad) < 0.12
        if depth == 0:
            priors[card] = (0.3 if partnered else 3) if lies_as_it_did else 0.01 if spit_due else 0.02
        else:
            uncovered = (0.5 if any(above.must_go_back for above in pile[-depth:]) else 0.02) ** depth
            priors[card] = max(uncovered * (1 if lies_as_it_did else 0.1), _IN_TWO_PLACES)
    priors |= dict.fromkeys(other, _IN_TWO_PLACES)
    if other and other[-1].must_go_back and other[-1].top.seen < top.since:
        priors[other[-1]] = 0.3
    for row in rows:
        for card in row.cards():
            if card.top.seen >= top.since:
                priors[card] = _IN_TWO_PLACES
                continue
            fits = not pile or rules.check_play(card.card, pile[-1].card).is_legal
            left = 2 if card.lifted else 0.5 if row.may_have_left(card, top.since) else 0.05
            priors[card] = (
                left * (1 if fits else _ILLEGAL) * (_OTHER_HAND if landing.hand == row.player.opponent else 1)
            )
    unseen = np.clip(1 - sum((card.odds for card in priors), np.zeros_like(top.odds)), 0.003, 1)
    weights: dict[Known | None, float] = {card: prior * card.likeness(top) for card, prior in priors.items()}
    stranger = 1 if spit_due else 0.02 if any(row.may_hide_a_play(top.since - 2) for row in rows) else 0.005
    weights[None] = stranger * float(doubted(top.odds) @ unseen) / _UNSEEN_CARDS
    best = max(weights, key=weights.__getitem__)
    return Explanation(best, weights[best] / sum(weights.values()))
