"""What else might have happened on a pile while hands hid it. Any of these holds back a foul."""

from collections.abc import Iterable

from referee.judging.cards import Known, chance_it_fits
from referee.judging.landings import CentrePile, Landing
from referee.judging.spit.rows import Row
from referee.rules.house import Rules

_TWO_CARDS_S = 0.55  # the least time in which one hand lays two cards on a pile
_SEVERAL_CARDS_S = 1.2
_ASTRAY_S = 1.0


def maybe_underneath(landed: Known, pile: CentrePile, rows: Iterable[Row], rules: Rules) -> list[Known]:
    """Cards that could have been played legally, and unseen, just before the one that `landed`."""
    on, since = pile.cards[-1], landed.top.since
    return [
        card
        for row in rows
        if pile.touched[row.player] >= on.top.seen - 0.1
        if row.player != landed.owner or since - on.top.seen > _TWO_CARDS_S
        for card in row.cards()
        if card.top.seen < since and row.may_have_left(card, since) and chance_it_fits(card, on, rules) > 0.2
    ]


def carried_together(landed: Known, pile: CentrePile, rows: Iterable[Row], rules: Rules) -> list[Known]:
    """Cards of the same player that would make `landed` legal if they came down under it, in one handful."""
    on = pile.cards[-1]
    return [
        card
        for row in rows
        if row.player == landed.owner
        for card in row.cards()
        if card.top.seen < landed.top.since and row.may_have_left(card, landed.top.since)
        if min(chance_it_fits(card, on, rules), chance_it_fits(landed, card, rules)) > 0.5
    ]


def was_one_handful(lower: Known, upper: Known, on: Known) -> bool:
    """The upper card had left its slot before the lower one landed, and there was no time for a second trip.

    If the lower one left long before, it may have landed by itself and been mistaken for the card it covered.
    """
    left_early = upper.missed is not None and upper.missed < on.top.seen
    one_trip = upper.top.since - on.top.seen < _TWO_CARDS_S and upper.top.since - lower.top.seen < _SEVERAL_CARDS_S
    return lower.owner == upper.owner and left_early and one_trip


def astray(pile: CentrePile, rows: Iterable[Row], now: float) -> list[Known]:
    """Cards that went towards this pile a while ago and were never seen again. One may lie there misread."""
    return [
        card for row in rows for card in row.in_hand if card.top.seen < min(pile.touched[row.player], now - _ASTRAY_S)
    ]


def hidden_too_long(landed: Known, pile: CentrePile, rows: Iterable[Row], underneath: list[Known]) -> bool:
    """Was the pile out of sight for long enough to take several cards, or one that was never read?"""
    last_seen = pile.cards[-1].top.seen
    if landed.top.since - last_seen < _SEVERAL_CARDS_S:
        return False
    return bool(underneath) or any(pile.touched[r.player] >= last_seen and r.may_hide_a_play(last_seen) for r in rows)


def is_plainly_new(landing: Landing, pile: CentrePile, rows: Iterable[Row]) -> bool:
    """A card that can only have come from a reserve: well read, laid in one visit, and missed from no row."""
    top, last_seen = landing.top, pile.cards[-1].top.seen if pile.cards else landing.top.since
    well_seen = bool(landing.hand) and top.let_go and top.odds.max() > 0.95 and top.since - last_seen < _SEVERAL_CARDS_S
    return well_seen and all(row.is_accounted_for(top.since, back_to=last_seen - 1) for row in rows)


def may_have_gone_back(under: Known, card: Known) -> bool:
    """A card can be taken back unseen from its twin, since the two suits of a colour look alike."""
    return card.must_go_back and (card.card.rank, card.card.is_red) == (under.card.rank, under.card.is_red)
