"""Judges each card that lands on, or leaves, the centre piles.

A new top waits in line until its story is clear. A card that seems illegal waits longest, and if doubt
remains it draws a notice and no foul.
"""

from collections.abc import Callable
from dataclasses import replace

from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice
from referee.judging.explanations import Explanation, explain
from referee.judging.rows import Row
from referee.rules.cards import Pile, Player
from referee.rules.spit import Rules
from referee.rules.verdicts import Verdict
from referee.tracking.views import NEVER, PlaceView, Shows, TableView, Top

_SURE = 0.97
_PATIENCE_S = 1.5
_LANDS_BEFORE_SEEN_S = 0.15  # the hand hides a card about this long after laying it
_OWN_PILE = {Pile.LEFT: Player.A, Pile.RIGHT: Player.B}


class Centre:
    def __init__(self, rules: Rules, rows: dict[Player, Row], fresh_deal: bool, call: Callable[[Event], None]) -> None:
        self.piles: dict[Pile, list[Known]] = {pile: [] for pile in Pile}
        self.spits = 0
        self.spit_due = fresh_deal
        self._rules, self._rows, self._fresh_deal, self._call = rules, rows, fresh_deal, call
        self._waiting: dict[Pile, list[Top]] = {pile: [] for pile in Pile}
        self._views: dict[Pile, PlaceView] = {}
        self._hands: dict[tuple[Pile, int], Player | None] = {}  # who last had a hand on each waiting top
        self._serials = dict.fromkeys(Pile, -1)
        self._now = self._last_spit = NEVER

    @property
    def is_settled(self) -> bool:
        return not any(self._waiting.values())

    def update(self, view: TableView) -> None:
        self._now, self._views = view.t, dict(view.centre)
        for pile, place in view.centre.items():
            if place.top and place.top.shows == Shows.FACE:
                self._receive(pile, place.top)
        for pile in sorted(Pile, key=lambda p: self._waiting[p][0].since if self._waiting[p] else view.t):
            self._notice_take_back(pile)
            while self._waiting[pile] and self._resolve(pile, self._waiting[pile][0]):
                self._hands.pop((pile, self._waiting[pile].pop(0).serial), None)

    def _receive(self, pile: Pile, top: Top) -> None:
        waiting, cards = self._waiting[pile], self.piles[pile]
        if top.serial != self._serials[pile]:
            self._serials[pile] = top.serial
            self._hands[pile, top.serial] = self._views[pile].last_hand
            waiting.append(top)
        elif waiting:
            waiting[-1] = top
        elif cards and cards[-1].top.serial == top.serial:
            cards[-1].top = top

    def _notice_take_back(self, pile: Pile) -> None:
        """A card back in its owner's row has left the pile, even if the pile has not been seen since."""
        cards = self.piles[pile]
        if cards and cards[-1].must_go_back and cards[-1].owner and self._rows[cards[-1].owner].twin_of(cards[-1]):
            self._take_back(pile)

    def _take_back(self, pile: Pile) -> None:
        card = self.piles[pile].pop()
        if card.owner and card.was_played:
            self._announce(EventType.RETRACT, card, t=card.top.seen + 0.1)
            row = self._rows[card.owner]
            if twin := row.twin_of(card):
                row.merge(twin, card)
            else:
                card.lifted = self._now
                row.in_hand.append(card)

    def _explain(self, pile: Pile, top: Top) -> Explanation:
        spit_due = self.spit_due or abs(top.since - self._last_spit) < 1.5
        return explain(top, self.piles[pile], self.piles[_other(pile)], self._rows.values(), self._rules, spit_due)

    def _resolve(self, pile: Pile, top: Top) -> bool:
        """False while it is better to wait."""
        cards, buried = self.piles[pile], len(self._waiting[pile]) > 1
        if not cards and not self._fresh_deal and top.serial == 0:
            cards.append(Known(top, None, pile))  # it lay there when the referee joined
            return True
        if not top.let_go and not buried and self._now - top.since < 0.6:
            return False
        if not top.let_go and buried and cards and self._explain(pile, self._waiting[pile][1]).card is cards[-1]:
            return True  # held over the pile and withdrawn
        story = self._explain(pile, top)
        if story.card is None:
            return self._resolve_stranger(pile, top)
        if story.card in cards:
            while cards[-1] is not story.card:
                self._take_back(pile)
            story.card.earlier, story.card.top = story.card.odds**0.5, top
            return True
        if story.card in self.piles[_other(pile)][-1:]:
            self._take_back(_other(pile))
        return self._resolve_play(pile, top, story.card, story.chance)

    def _resolve_stranger(self, pile: Pile, top: Top) -> bool:
        """A card not seen before was spat, or turned up and played too fast to read."""
        cards, other = self.piles[pile], _other(pile)
        player = self._hands[pile, top.serial] or _OWN_PILE[pile]
        card, row = Known(top, player, pile), self._rows[player]
        partnered = abs(top.since - self._last_spit) < 1.2 or any(
            abs(top.since - rival.since) < 1.2 and self._explain(other, rival).card is None for rival in self._waiting[other]
        )
        from_the_row = bool(row.in_hand) or row.may_hide_a_play(top.since - 2)
        if not cards or partnered or (self.spit_due and not from_the_row):
            self.spits, self._last_spit, self.spit_due = self.spits + 1, top.since, False
            self._announce(EventType.SPIT, card)
        elif self._now - top.since < 0.6:
            return False
        elif from_the_row and self._rules.check_play(card.card, cards[-1].card).is_legal:
            card.was_played = True
            self._announce(EventType.PLAY, card)
        else:
            self._shrug(pile, top)
        cards.append(card)
        return True

    def _resolve_play(self, pile: Pile, top: Top, card: Known, chance: float) -> bool:
        cards, patient = self.piles[pile], self._now - top.since < _PATIENCE_S
        if not cards or not card.owner:
            self._lay(pile, top, card, EventType.PLAY)
            return True
        landed = replace(card, top=top, earlier=card.odds)
        verdict, between = self._verdict(cards, landed), self._maybe_between(pile, top, card)
        rivals = [other for other in between if other.owner != card.owner]
        if verdict.is_legal:
            first = next((c for c in rivals if any(c.likeness(t) > 0.3 for t in self._waiting[pile][1:2])), None)
            if first and self._rows[card.owner].twin_of(landed):  # it went back, so it was the upper of the two
                self._lay(pile, replace(self._waiting[pile].pop(1), since=top.since - 0.1), first, EventType.PLAY)
                verdict = self._rules.check_race(landed.card, first.card, cards[-2].card, 0)
                self._lay(pile, top, card, EventType.PLAY if verdict.is_legal else EventType.TOO_LATE, verdict)
                self._take_back(pile)
            elif rivals and len(self._waiting[pile]) < 3 and self._now - top.since < _PATIENCE_S * (1.5 if first else 0.8):
                return False
            else:
                self._lay(pile, top, card, EventType.PLAY)
            return True
        bridges = [c for c in between if self._rules.check_play(landed.card, c.card).is_legal]
        sure = min(chance, landed.sureness, cards[-1].sureness) > _SURE and top.let_go
        if not verdict.is_foul:
            self._lay(pile, top, card, EventType.TOO_LATE, verdict)
        elif sure and not bridges and not self._may_hide_more(pile, top, between):
            self._lay(pile, top, card, EventType.ILLEGAL, verdict)
        elif patient:
            return False
        elif bridge := next((c for c in bridges if c.lifted), None):
            self.lay_unseen(pile, bridge, (cards[-1].top.seen + top.since) / 2)
            self._lay(pile, top, card, EventType.PLAY)
        else:
            self._lay(pile, top, card, None)
            self._shrug(pile, top)
        return True

    def _verdict(self, cards: list[Known], landed: Known) -> Verdict:
        on = cards[-1]
        if len(cards) < 2 or on.owner == landed.owner or not on.was_played:
            return self._rules.check_play(landed.card, on.card)
        # Neither landing is seen exactly, so the player gets the benefit of the doubt.
        return self._rules.check_race(landed.card, on.card, cards[-2].card, on.top.seen - on.top.since + 0.1)

    def _maybe_between(self, pile: Pile, top: Top, card: Known) -> list[Known]:
        """Cards that could have been played, unseen, just before `card`."""
        on, touched = self.piles[pile][-1], self._views[pile].touched
        hidden_s = top.since - on.top.seen
        elsewhere = {self._explain(_other(pile), rival).card for rival in self._waiting[_other(pile)]}
        return [
            other
            for player, row in self._rows.items()
            if touched[player] >= on.top.seen and (player != card.owner or hidden_s > 0.55)
            for other in row.cards()
            if other is not card and other not in elsewhere and other.top.seen < top.since
            if row.may_have_left(other, top.since) and self._rules.check_play(other.card, on.card).is_legal
        ]

    def _may_hide_more(self, pile: Pile, top: Top, between: list[Known]) -> bool:
        """Was the pile out of sight for long enough to take several cards, or one that was never read?"""
        last_seen, touched = self.piles[pile][-1].top.seen, self._views[pile].touched
        if top.since - last_seen < 1.2:
            return False
        return bool(between) or any(touched[p] >= last_seen and r.may_hide_a_play(last_seen) for p, r in self._rows.items())

    def lay_unseen(self, pile: Pile, card: Known, t: float) -> None:
        """Plays a card that left its stockpile and was covered before it could be seen on the pile."""
        unseen = replace(card.top, serial=-1, odds=card.odds * 0 + 1 / len(card.odds), since=t, seen=t)
        self._lay(pile, unseen, card, EventType.PLAY)

    def _lay(self, pile: Pile, top: Top, card: Known, call: EventType | None, verdict: Verdict | None = None) -> None:
        if card.owner:
            self._rows[card.owner].give_up(card, top.since)
        wrong = call in (EventType.ILLEGAL, EventType.TOO_LATE)
        laid = Known(top, card.owner, pile, card.odds, must_go_back=call != EventType.PLAY, was_played=True)
        if call:
            on = self.piles[pile][-1] if call == EventType.ILLEGAL else None
            self._announce(call, laid, on=on, reason=verdict.reason if verdict and wrong else None)
        self.piles[pile].append(laid)
        self.spit_due = False

    def _announce(
        self, call: EventType, card: Known, t: float | None = None, on: Known | None = None, reason: str | None = None
    ) -> None:
        t = min(card.top.since - _LANDS_BEFORE_SEEN_S if t is None else t, self._now)
        self._call(
            Event(
                t=t, called_at=self._now, type=call, player=card.owner, card=card.card, pile=card.pile,
                on=on.card if on else None, reason=reason,
            )
        )  # fmt: skip

    def _shrug(self, pile: Pile, top: Top) -> None:
        reason = f"I could not follow the last card on the {pile} pile, so there is no call. Play on."
        self._call(Event(t=top.since, called_at=self._now, type=EventType.NOTICE, kind=Notice.UNSURE, pile=pile, reason=reason))


def _other(pile: Pile) -> Pile:
    return Pile.RIGHT if pile == Pile.LEFT else Pile.LEFT
