"""Waits in silence while the cards are dealt, then holds the layout to each player's count."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice, breach, notice
from referee.judging.spit.rows import SAME_SLOT
from referee.judging.spit.score import Score
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import Player
from referee.rules.causes import Cause, Why
from referee.rules.deal import Deal
from referee.rules.house import CHOICES, Rules
from referee.rules.spit.deals import check_deal
from referee.rules.verdicts import Breach, Verdict
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation, Shows, Track

_READY_S, _TURNED_UP_S = 0.3, 2.0
_LONGEST = Rules().stockpiles
_TOO_LONG_S = 0.6  # no more dealing can mend a row that is too long, so there is little need to wait
_REMIND_S = 3.0  # a wrong layout is left alone for this long: they think that it is done
_SECOND_LOOK_S = 1.2  # the hands go to the centre to spit, which uncovers any stockpile that they were hiding


def row_of(tracks: Tracks, layout: Layout, player: Player, t: float) -> list[Track]:
    """The face that lay on top of each of that player's stockpiles at that time."""
    level, row = layout.rows[player], list[Track]()
    for track in sorted(tracks.faces.values(), key=lambda track: (not track.let_go, -track.since)):
        is_there = track.is_settled and track.since < t < track.gone and abs(track.at.imag - level) < 1.1
        # A patterned reserve under a hand can pass for a face, so only a card in the open makes a row too long.
        if (
            is_there
            and (track.let_go or len(row) < tracks.rules.stockpiles)
            and abs(track.at.real) < 5.5
            and all(abs(track.at.real - other.at.real) > SAME_SLOT for other in row)
        ):
            row.append(track)
    return row


def as_dealt(row: list[Track], player: Player) -> Row:
    return Row(tuple(Slot(one.at, (Known((one.id,), one.id, player, one.since),), 1) for one in row))


class DealJudge:
    def __init__(self, rules: Rules, score: Score) -> None:
        self._rules, self._score = rules, score
        self._ready = False
        self._pointed_out: set[tuple[Player | None, object]] = set()
        self._shown: dict[Player, range] = {}
        self._whole: list[Player] = []  # whose row was all in view
        self._changed = 0.0
        self._before: Score | None = None
        self._fouls: list[Event] = []

    def wait(self, tracks: Tracks, seen: Observation, t: float) -> list[Event]:
        """`t` is now, or the moment before the spit."""
        assert seen.layout
        score, self._whole = self._score, []
        for player, level in seen.layout.rows.items():
            faces = row_of(tracks, seen.layout, player, t)
            backs = [
                back for back in tracks.lying(Shows.BACK) if abs(back.at.imag - level) < 0.6 and abs(back.at.real) < 3.3
            ]
            backs = [back for back in backs if all(abs(back.at.real - face.at.real) > SAME_SLOT for face in faces)]
            # A back is a reserve, or a top that has not been turned up yet.
            self._shown[player] = range(len(faces), len(faces) + len(backs) + 1)
            changed = max((track.since for track in (*faces, *backs)), default=t)
            steps = np.diff(sorted(track.at.real for track in (*faces, *backs)))
            is_even = len(steps) == 0 or steps.max() < 1.7 * max(steps.min(), 1.1)
            self._whole += [player] * bool(faces and is_even and seen.hands[player].row_seen > changed + 0.1)
            self._changed = max(self._changed, changed)
        shown, still = self._shown, t - self._changed
        wrong = [p for p in Player if not score.allows(p, range(shown[p].start, shown[p].start + 1))]
        # Whatever the count, no row is longer than the rules allow, and one of the two is full.
        too_long = [p for p in Player if shown[p].start > self._rules.stockpiles]
        both_short = len(self._whole) == len(Player) and all(
            row.stop <= self._rules.stockpiles for row in shown.values()
        )
        if too_long:
            return self._point_out([p for p in too_long if p in self._whole], t) if still > _TOO_LONG_S else []
        finished = not wrong and max(piles.start for piles in shown.values()) >= self._rules.stockpiles
        # Beside four faces, a back may be the beginning of a fifth stockpile.
        may_grow = any(row.start < _LONGEST < row.stop for row in shown.values()) and self._rules.stockpiles < _LONGEST
        if self._ready or still < (_TURNED_UP_S if may_grow else _READY_S):
            return []
        if finished or (score.is_assumed and still > _REMIND_S and not both_short):
            self._ready = True
            return [notice(seen.t, Notice.FOUND_TABLE, Cause(Why.DEALT))]
        return self._point_out(wrong, t) if still > _REMIND_S and (both_short or self._is_sure()) else []

    def _point_out(self, wrong: list[Player], t: float) -> list[Event]:
        """Each mistake once, and as no foul. The count-in waits until the deal has been put right."""
        rules, dealt = self._rules, {player: self._shown[player].start for player in wrong}
        verdicts: dict[Player | None, Verdict] = {p: check_deal(rules, self._score.cards[p], dealt[p]) for p in wrong}
        if len(wrong) == len(Player) and (both := dealt[Player.A]) == dealt[Player.B] and both in CHOICES["stockpiles"]:
            kind = Breach.TOO_MANY_STOCKPILES if both > rules.stockpiles else Breach.WRONG_DEAL
            verdicts = {None: Verdict(kind, Cause(Why.OTHER_RULES, stockpiles=both, due=rules.stockpiles))}
        said = self._pointed_out
        new = {
            p: verdict for p, verdict in verdicts.items() if not said & {(p, verdict.breach), (None, verdict.breach)}
        }
        said |= {(player, verdict.breach) for player, verdict in new.items()}
        self._ready &= not wrong
        return [replace(breach(t, t, player, verdict), type=EventType.NOTICE) for player, verdict in new.items()]

    def judge(self, t: float, now: float) -> list[Event]:
        """At the opening spit. Fouls are kept for `second_look`."""
        score, shown = self._score, self._shown
        wrong = [player for player in self._whole if not score.allows(player, shown[player])]
        self._before = copy(score)
        if wrong and not score.is_estimate and score.swap_if(shown):
            return [notice(now, Notice.RECOUNT, Cause(Why.SWAPPED, a_has=score.cards[Player.A]))]
        if (
            score.is_assumed
            and [shown[player].start for player in self._whole] == [4, 4]
            and self._rules.stockpiles == 5
        ):
            score.misdealt = True
            return [notice(now, Notice.UNSURE, Cause(Why.FOUR_STOCKPILES))]
        sure = self._is_sure()
        if wrong and score.is_estimate and not score.is_assumed:
            score.misdealt = True  # or the count is far out; either way no call may rest on it
        for player in self._whole:
            if player in wrong and (sure or shown[player].start > self._rules.stockpiles):
                score.misdealt = True
                self._fouls.append(
                    breach(t, now, player, check_deal(self._rules, score.cards[player], shown[player].start))
                )
            score.learn(player, partial(_has, shown[player]), for_certain=not score.misdealt)
        return []

    def second_look(self, table: SpitTable, now: float) -> list[Event]:
        """A stockpile that turns up only after the spit undoes what was made of the layout without it."""
        found = {player: sum(slot.turned > 0 for slot in table.row(player).slots) for player in self._whole}
        if self._before and any(
            count >= self._shown[p].stop and self._before.allows(p, range(count, count + 1))
            for p, count in found.items()
        ):
            self._score.go_back_to(self._before)
            self._before, self._fouls = None, []
        due = [replace(foul, called_at=now) for foul in self._fouls if now > foul.t + _SECOND_LOOK_S]
        self._fouls = [] if due else self._fouls
        return due

    def _is_sure(self) -> bool:
        return len(self._whole) == len(Player) and not self._score.is_assumed and not self._score.is_estimate


def _has(stockpiles: range, deal: Deal) -> bool:
    return len(deal.stockpiles) in stockpiles
