"""Waits in silence while the cards are dealt, then holds the layout to each player's count."""

from dataclasses import replace
from itertools import pairwise

from referee.judging import priors
from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice, breach, notice
from referee.judging.policy import Decision, Policy
from referee.judging.scales import (
    APART,
    BEAT_S,
    LONG_S,
    LOOK_S,
    MOMENT_S,
    ROW_REACH,
    SAME_PLACE,
    TABLE_REACH,
    TRIP_S,
    UNLIKE,
)
from referee.judging.spit.counting import in_rows
from referee.judging.spit.score import Score
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import Player
from referee.rules.causes import Cause, Why
from referee.rules.house import CHOICES, Rules
from referee.rules.spit.deals import check_deal
from referee.rules.verdicts import Breach, Verdict
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation, Shows, Track

_LONGEST = Rules().stockpiles
_REMIND_S = 3.0  # a wrong layout is left alone for this long: they think that it is done
_GAP = 1.7  # times the step between two stockpiles, from which another may lie hidden between them


def row_of(tracks: Tracks, layout: Layout, player: Player, t: float) -> list[Track]:
    """The face that lay on top of each of that player's stockpiles at that time."""
    level, row = layout.rows[player], list[Track]()
    there = [one for one in tracks.faces.values() if one.since < t < one.gone and abs(one.at.imag - level) < APART]
    for track in sorted(there, key=lambda track: (not track.let_go, -track.since)):
        # A patterned reserve under a hand can pass for a face, so only a card in the open makes a row too long.
        if (
            track.is_settled
            and (track.let_go or len(row) < tracks.rules.stockpiles)
            and abs(track.at.real) < TABLE_REACH
            and all(abs(track.at.real - other.at.real) > SAME_PLACE for other in row)
        ):
            row.append(track)
    return row


def as_dealt(row: list[Track], player: Player) -> Row:
    return Row(tuple(Slot(one.at, (Known((one.id,), one.id, player, one.since),), 1) for one in row))


class DealJudge:
    def __init__(self, score: Score, policy: Policy) -> None:
        self._score, self._policy = score, policy
        self._ready = False
        self._pointed_out: set[tuple[Player | None, object]] = set()
        self._shown: dict[Player, range] = {}
        self._whole: list[Player] = []  # whose row was all in view
        self._changed = 0.0
        self._faces: list[list[int]] = []  # the tracks that the count was last held to
        self._spat: float | None = None  # until the layout has been judged

    @property
    def _rules(self) -> Rules:
        return self._score.rules

    def wait(self, tracks: Tracks, seen: Observation, t: float) -> list[Event]:
        """`t` is now, or the moment before the spit."""
        assert seen.layout
        score, self._whole = self._score, []
        rows = {player: row_of(tracks, seen.layout, player, t) for player in Player}
        if self._faces != (numbers := [[track.id for track in row] for row in rows.values()]):
            self._faces, score.rows = numbers, {}
            a, b = (as_dealt(rows[player], player) for player in Player)
            score.see(in_rows(tracks, SpitTable(a, b, ((), ()))))
        for player, level in seen.layout.rows.items():
            faces = rows[player]
            backs = [
                back
                for back in tracks.lying(Shows.BACK)
                if abs(back.at.imag - level) < SAME_PLACE and abs(back.at.real) < ROW_REACH
            ]
            backs = [back for back in backs if all(abs(back.at.real - face.at.real) > SAME_PLACE for face in faces)]
            # A back is a reserve, or a top that has not been turned up yet.
            self._shown[player] = range(len(faces), len(faces) + len(backs) + 1)
            changed = max((track.since for track in (*faces, *backs)), default=t)
            steps = [right - left for left, right in pairwise(sorted(one.at.real for one in (*faces, *backs)))]
            is_even = not steps or max(steps) < _GAP * max(min(steps), APART)
            if faces and is_even and seen.hands[player].row_seen > changed + LOOK_S:
                self._whole.append(player)
            self._changed = max(self._changed, changed)
        shown, still = self._shown, t - self._changed
        wrong = [p for p in Player if score.chance_of(p, self._dealt(p)) < UNLIKE]
        # Whatever the count, no row is longer than the rules allow, and one of the two is full.
        too_long = [p for p in Player if shown[p].start > self._rules.stockpiles]
        both_short = len(self._whole) == len(Player) and all(
            row.stop <= self._rules.stockpiles for row in shown.values()
        )
        if too_long:  # no more dealing can mend that, so there is little need to wait
            return self._point_out([p for p in too_long if p in self._whole], t) if still > TRIP_S else []
        finished = not wrong and max(piles.start for piles in shown.values()) >= self._rules.stockpiles
        # Beside four faces, a back may be the beginning of a fifth stockpile.
        may_grow = any(row.start < _LONGEST < row.stop for row in shown.values()) and self._rules.stockpiles < _LONGEST
        if self._ready or still < (2 * BEAT_S if may_grow else MOMENT_S):
            return []
        may_be_right = score.may_be_any or not any(map(self._is_surely_wrong, wrong))
        if finished or (may_be_right and still > _REMIND_S and not both_short):
            self._ready = True
            return [notice(seen.t, Notice.FOUND_TABLE, Cause(Why.DEALT))]
        return self._point_out(wrong, t) if still > _REMIND_S and (both_short or self._can_tell()) else []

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

    def rows(self, table: SpitTable) -> dict[Player, range]:
        """How many stockpiles each has dealt, for those whose row was all in view. One may turn up after the spit."""
        found = {player: sum(slot.turned > 0 for slot in table.row(player).slots) for player in self._whole}
        return {p: range(self._shown[p].start, max(self._shown[p].stop, found[p] + 1)) for p in self._whole}

    def opened(self, t: float, now: float) -> list[Event]:
        self._spat = t
        dealt = [self._shown[player].start for player in self._whole]
        are_four = dealt == [_LONGEST - 1] * len(Player) and self._rules.stockpiles == _LONGEST
        return self._point_out(list(Player), now) if are_four else []

    def fouls(self, now: float) -> list[Event]:
        """Once the hands have gone to the centre, which uncovers any stockpile that they were hiding."""
        if (t := self._spat) is None or now < t + LONG_S:
            return []
        self._spat, rules, score = None, self._rules, self._score
        return [
            replace(breach(t, now, player, check_deal(rules, score.cards[player], shown.start)), chance=chance)
            for player, shown in score.rows.items()
            if shown.start > rules.stockpiles or self._can_tell()
            if self._policy.decide(EventType.FOUL, chance := 1 - score.chance_of(player, shown)) == Decision.CALL
        ]

    def _is_surely_wrong(self, player: Player) -> bool:
        """Before the spit, when the count has not yet been held to the layout."""
        fits = self._score.chance_of(player, self._dealt(player))
        misdealt = (1 - fits) * priors.MISDEAL
        return self._policy.decide(EventType.FOUL, misdealt / (misdealt + fits)) == Decision.CALL

    def _dealt(self, player: Player) -> range:
        return self._shown[player][:1]

    def _can_tell(self) -> bool:
        return len(self._whole) == len(Player) and not self._score.is_assumed
