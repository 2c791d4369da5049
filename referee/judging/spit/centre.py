"""Judges each card that lands on, or leaves, the centre piles.

A landing waits in line until its story is clear. One that seems illegal waits longest, and if doubt
remains it draws a notice and no foul.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from referee.judging.cards import Known, chance_it_fits, fits_no_court_card, puts_last_foul_in_doubt
from referee.judging.events import Event, EventType, Notice, breach, put_right
from referee.judging.evidence import Evidence
from referee.judging.landings import LANDS_BEFORE_SEEN_S, CentrePile, Explanation, Landing
from referee.judging.spit import doubts
from referee.judging.spit.explanations import explain
from referee.judging.spit.rows import Row
from referee.judging.spit.tally import Laid, Tally
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules, check_race
from referee.rules.spit.round import check_handful, on_the_empty_place
from referee.rules.verdicts import Verdict
from referee.tracking.views import NEVER, Shows, TableView, Top

_SURE = 0.95
_READABLE = 0.85  # enough for the card beneath, if no likely misreading of it would make the play legal
_LIKELY = 0.7
_RECOGNISABLE = 0.1  # a foul is never called on a card that does not look the part
_PATIENCE_S = 1.5
_ROWS_SHOW_S = 0.9
_CARRIED_S = 4.0  # a card last seen longer ago than this may have been played already
_HELD_S = 0.6  # a card that lies still this long has landed, even with a hand on it
_SAME_VISIT_S = 0.16
TOGETHER_S = 1.2  # between the two cards of one spit


class Centre:
    def __init__(self, rules: Rules, rows: dict[Player, Row], fresh_deal: bool, call: Callable[[Event], None]) -> None:
        self.piles = {name: CentrePile(name) for name in Pile}
        self.has_one_pile = False
        self.awaited: Player | None = None  # who has yet to follow the other's spit
        self.spit_due = fresh_deal
        self._rules, self._rows, self._fresh_deal, self._call = rules, rows, fresh_deal, call
        self._spitters = {Pile.LEFT: Player.A, Pile.RIGHT: Player.B}  # by habit, for when the hands do not tell
        self._now = self._blind = NEVER

    @property
    def tops(self) -> dict[Pile, Known]:
        return {name: pile.cards[-1] for name, pile in self.piles.items() if pile.cards}

    @property
    def is_settled(self) -> bool:
        return len(self.tops) >= 2 - self.has_one_pile and not any(pile.waiting for pile in self.piles.values())

    def tally(self) -> Tally:
        cards = [(card, name) for name, pile in self.piles.items() for card in pile.cards]
        laid = tuple(Laid(card.owner, name, not card.was_played) for card, name in cards if card.owner)
        strangers = sum((card.unexplained and card.earlier is None) or card.may_be_another for card, _ in cards)
        twins = sum(doubts.may_have_gone_back(*pair) for pile in self.piles.values() for pair in pairwise(pile.cards))
        return Tally(laid, tuple(name for card, name in cards if card.unexplained), doubt=strangers + twins)

    def update(self, view: TableView) -> None:
        self._now, self._blind = view.t, view.blind
        for pile in self.piles.values():
            pile.receive(view.centre[pile.name])
            self._claim(pile)
        for pile in sorted(self.piles.values(), key=lambda p: p.waiting[0].top.since if p.waiting else view.t):
            # A card back in its owner's row has left the pile, even if the pile has not been seen since.
            if pile.cards and pile.cards[-1].must_go_back and self._is_back_in_row(pile.cards[-1]):
                self._take_back(pile)
            if len(pile.cards) == 1 and pile.cards[0].blamed and view.centre[pile.name].shows == Shows.NOTHING:
                self._take_back(pile)
            while pile.waiting and self._resolve(pile, pile.waiting[0]):
                pile.waiting.pop(0)

    def lay_unseen(self, pile: CentrePile, card: Known, t: float) -> None:
        """Plays a card that left its stockpile and was covered before it could be seen on the pile."""
        unread = np.full_like(card.odds, 1 / len(card.odds))
        self._give_up(card, t)
        self._lay(
            pile, card.landed(replace(card.top, serial=-1, odds=unread, since=t, seen=t), pile.name), EventType.PLAY
        )

    def _claim(self, pile: CentrePile) -> None:
        """Takes a card out of its row as soon as it is recognised here, so that no other story can use it."""
        for landing in pile.waiting:
            if not landing.claim and landing.top.let_go and (pile.cards or self._fresh_deal):
                story = self._explain(pile, landing)
                if (
                    story.card
                    and story.chance > _SURE
                    and not self._is_far_fetched(story, landing.top)
                    and any(story.card in row.cards() for row in self._rows.values())
                ):
                    landing.claim = story
                    self._give_up(story.card, landing.top.since)

    def _is_far_fetched(self, story: Explanation, top: Top) -> bool:
        """It has `top` misread, and a card gone that may only be under an arm."""
        card = story.card
        return bool(card and not card.pile and not card.lifted and card.likeness(top) < _RECOGNISABLE)

    def _explain(self, pile: CentrePile, landing: Landing) -> Explanation:
        top, other, rows = landing.top, self._other(pile), self._rows.values()
        spit_due, partnered = self.spit_due or bool(self.awaited), self._follows_a_spit(pile, top)
        partnered = partnered or any(
            explain(rival, other.cards, pile.cards, rows, self._rules, spit_due=spit_due).card is None
            for rival in other.waiting
            if not rival.claim and abs(top.since - rival.top.since) < TOGETHER_S
        )
        return explain(
            landing, pile.cards, other.cards, rows, self._rules, spit_due=spit_due or partnered, partnered=partnered
        )

    def _follows_a_spit(self, pile: CentrePile, top: Top) -> bool:
        """The other pile has just had a spit, and this one has not."""

        def just_spat(cards: list[Known]) -> bool:
            return any(c.owner and not c.was_played and abs(top.since - c.top.since) < TOGETHER_S for c in cards[-2:])

        return just_spat(self._other(pile).cards) and not just_spat(pile.cards)

    def _resolve(self, pile: CentrePile, landing: Landing) -> bool:
        """False while it is better to wait."""
        top, cards, covered = landing.top, pile.cards, len(pile.waiting) > 1
        if not cards and not self._fresh_deal and not (self.has_one_pile and self.tops):
            cards.append(Known(top, None, pile.name))  # it lay there when the referee joined
            return True
        if not top.let_go and not covered and self._now - top.since < _HELD_S:
            return False
        if not top.let_go and covered and cards and self._explain(pile, pile.waiting[1]).card is cards[-1]:
            return True  # held over the pile and withdrawn
        if not top.let_go and covered and pile.waiting[1].top.since - top.since < _SAME_VISIT_S:
            return True  # the next card, glimpsed under the fingers
        story = landing.claim or self._explain(pile, landing)
        fleeting = covered and (not top.let_go or top.seen - top.since < 0.15)
        wait = _ROWS_SHOW_S if self._is_far_fetched(story, top) else 0.3 * (story.chance < _SURE)
        if not covered and self._now - top.since < wait:
            return False  # the rows may soon show which card has gone
        if fleeting and (story.card is None or story.card in cards or story.card.likeness(top) < _RECOGNISABLE):
            return True  # a misread, half under a hand
        if story.card is None:
            return self._now - top.since > 0.15 and self._resolve_stranger(pile, landing)
        if story.card in cards:
            above = cards[cards.index(story.card) + 1 :]
            if above and not top.let_go and not any(card.must_go_back for card in above):
                return covered  # the edge of an old card may be all that shows beside a hand
            while cards[-1] is not story.card:
                self._take_back(pile)
            story.card.seen_again(top)
            return True
        if story.card in self._other(pile).cards[-1:]:
            self._take_back(self._other(pile))
        landing.claim = story
        self._give_up(story.card, top.since)
        landed = story.card.landed(top, pile.name)
        if not cards and self.has_one_pile and story.chance > _SURE and top.let_go and landed.owner:
            self._lay(pile, landed, EventType.ILLEGAL, on_the_empty_place(landed.card))
            return True
        if not cards or not landed.owner:
            self._lay(pile, landed, None)
            return True
        verdict = self._verdict(cards, landed)
        if verdict.is_legal:
            return self._resolve_legal(pile, landed, story.card)
        if not verdict.is_foul:
            self._lay(pile, landed, EventType.TOO_LATE, verdict)
            return True
        recognised = story.chance > _SURE and story.card.likeness(top) > _RECOGNISABLE
        by_its_owner = landing.hand != landed.owner.opponent and top.since - story.card.top.seen < _CARRIED_S
        return self._resolve_suspect(pile, landed, verdict, recognised and by_its_owner)

    def _resolve_stranger(self, pile: CentrePile, landing: Landing) -> bool:
        """A card not seen before was spat, or turned up and played too fast to read."""
        top, other = landing.top, self._other(pile)
        player = landing.hand or self._spitters[pile.name]
        card, row, rows = Known(top, player, pile.name), self._rows[player], self._rows.values()
        partnered = self._follows_a_spit(pile, top) or any(
            abs(top.since - rival.top.since) < TOGETHER_S and not rival.claim and not self._explain(other, rival).card
            for rival in other.waiting
        )
        from_the_row = bool(row.in_hand) or row.may_hide_a_play(top.since - 2)
        due = (self.spit_due or self.awaited == player) and not from_the_row
        waited = self._now - top.since
        fits = bool(pile.cards) and self._rules.check_play(card.card, pile.cards[-1].card).is_legal
        out_of_turn = waited > _HELD_S and not (fits and from_the_row) and doubts.is_plainly_new(landing, pile, rows)
        if not pile.cards or partnered or due or out_of_turn:
            self._spitters = {pile.name: player, other.name: player.opponent}
            self._lay(pile, card, EventType.SPIT)
        elif waited < _HELD_S or (waited < TOGETHER_S and len(pile.waiting) == 1 and not (fits and from_the_row)):
            return False
        elif fits and from_the_row:
            self._lay(pile, card, EventType.PLAY)
        else:
            self._lay(pile, card, None)
        return True

    def _resolve_legal(self, pile: CentrePile, landed: Known, source: Known) -> bool:
        """A card that fits may still have lost a race to one that lies unseen beneath it."""
        waited, on = self._now - landed.top.since, pile.cards[-1]
        following = pile.waiting[1] if len(pile.waiting) > 1 else None
        rival = following.claim.card if following and following.claim else None
        if following and rival and rival.owner != source.owner and rival.top.seen < landed.top.since:
            raced = chance_it_fits(rival, on, self._rules) > 0.5
            if raced and self._is_back_in_row(landed):  # it went back, so it was the upper of the two
                pile.waiting.remove(following)
                first = rival.landed(replace(following.top, since=landed.top.since - 0.1), pile.name)
                self._lay(pile, first, EventType.PLAY)
                verdict = check_race(self._rules, landed.card, first.card, on.card, 0)
                self._lay(pile, landed, EventType.PLAY if verdict.is_legal else EventType.TOO_LATE, verdict)
                self._take_back(pile)
                return True
            if raced and len(pile.waiting) < 3 and self._now - following.top.since < 1:
                return False
        elif not following or not following.top.let_go or following.top.since > self._now - 0.3:
            underneath = doubts.maybe_underneath(landed, pile, self._rows.values(), self._rules)
            if waited < _PATIENCE_S - 0.3 and any(card.owner != landed.owner for card in underneath):
                return False
        self._lay(pile, landed, EventType.PLAY)
        return True

    def _resolve_suspect(self, pile: CentrePile, landed: Known, verdict: Verdict, recognised: bool) -> bool:
        on, rows = pile.cards[-1], self._rows.values()
        underneath = doubts.maybe_underneath(landed, pile, rows, self._rules)
        handful = doubts.carried_together(landed, pile, rows, self._rules)
        unaccounted = (*underneath, *handful, *doubts.astray(pile, rows, self._now))
        bridges = [card for card in unaccounted if chance_it_fits(landed, card, self._rules) > 0.2]
        readable = on.sureness > (_LIKELY if fits_no_court_card(landed, on, self._rules) else _READABLE)
        read = min(landed.sureness, 1 - chance_it_fits(landed, on, self._rules)) > _SURE and readable
        if (
            recognised
            and read
            and landed.top.let_go
            and not landed.top.on_unread
            and on.top.seen >= self._blind
            and not on.may_be_another
            and not bridges
            and not puts_last_foul_in_doubt(landed, pile.cards, self._rules)
            and not doubts.hidden_too_long(landed, pile, rows, underneath)
        ):
            self._lay(pile, landed, EventType.ILLEGAL, verdict)
        elif self._now - landed.top.since < _PATIENCE_S:
            return False
        elif bridge := next((c for c in bridges if c.lifted and chance_it_fits(c, on, self._rules) > 0.5), None):
            self.lay_unseen(pile, bridge, (bridge.top.seen + landed.top.since) / 2)
            self._lay(pile, landed, EventType.PLAY)
            if recognised and doubts.was_one_handful(bridge, landed, on):
                landed.must_go_back = landed.blamed = True
                t = landed.top.since - LANDS_BEFORE_SEEN_S
                self._call(breach(t, self._now, landed.owner, check_handful([bridge.card, landed.card]), landed.card))
        else:
            self._lay(pile, landed, None)
        return True

    def _verdict(self, cards: list[Known], landed: Known) -> Verdict:
        on = cards[-1]
        if len(cards) < 2 or on.owner == landed.owner or not on.was_played:
            return self._rules.check_play(landed.card, on.card)
        # Neither landing is seen exactly, so the player gets the benefit of the doubt.
        return check_race(self._rules, landed.card, on.card, cards[-2].card, on.top.seen - on.top.since + 0.1)

    def _lay(self, pile: CentrePile, card: Known, call: EventType | None, verdict: Verdict | None = None) -> None:
        """With no `call`, the referee follows the table and says that it is unsure."""
        card.was_played = call != EventType.SPIT
        card.must_go_back = call not in (EventType.SPIT, EventType.PLAY)
        card.blamed, card.unexplained = call == EventType.ILLEGAL, call is None
        t = card.top.since - LANDS_BEFORE_SEEN_S
        if call is None:
            reason = f"I could not follow the last card on the {pile.name} pile, so there is no call. Play on."
            event = Event(
                t=t, called_at=self._now, type=EventType.NOTICE, kind=Notice.UNSURE, pile=pile.name, reason=reason
            )
        else:
            event = self._event(call, card, t)
        if verdict and not verdict.is_legal:
            on = pile.cards[-1].card if verdict.is_foul and pile.cards else None
            event = replace(event, on=on, kind=verdict.breach, reason=verdict.reason, remedy=verdict.remedy)
        evidence = Evidence(tuple(known.sureness for known in (card, *pile.cards[-1:])), card.owner)
        pile.cards.append(card)
        self.spit_due = False
        self._call(replace(event, evidence=evidence))

    def _take_back(self, pile: CentrePile) -> None:
        card = pile.cards.pop()
        if card.owner and (card.was_played or card.blamed):
            self._call(self._event(EventType.RETRACT, card, min(card.top.seen + 0.1, self._now)))
        if card.owner and card.was_played:
            self._rows[card.owner].take_back(card, self._now)
        if card.blamed:
            self._call(put_right(self._now, card.owner))

    def _event(self, call: EventType, card: Known, t: float) -> Event:
        return Event(t=t, called_at=self._now, type=call, player=card.owner, card=card.card, pile=card.pile)

    def _is_back_in_row(self, card: Known) -> bool:
        return bool(card.owner and self._rows[card.owner].twin_of(card))

    def _give_up(self, card: Known, t: float) -> None:
        if card.owner:
            self._rows[card.owner].give_up(card, t)

    def _other(self, pile: CentrePile) -> CentrePile:
        return next(other for other in self.piles.values() if other is not pile)
