"""The match's fouls and notices that some house rule would explain, whether they were made or held back."""

from collections.abc import Collection
from dataclasses import dataclass

from referee.judging.events import BLAME, Event
from referee.judging.learning.clues import Allows
from referee.judging.scales import RULED_OUT, SURE, UNLIKE
from referee.rules.house import TAKE_BACK_S

_OBJECTS_S = 2 * TAKE_BACK_S  # nobody who minds a card lets it lie for longer


@dataclass
class Complaint:
    call: Event
    allows: Allows
    is_held: bool
    is_put_right: bool = False

    @property
    def was_let_lie(self) -> bool:
        return self.call.type in BLAME and not self.is_put_right


class Complaints:
    def __init__(self) -> None:
        self._all: list[Complaint] = []

    def add(self, call: Event, allows: Allows, chance: float) -> Complaint:
        """`chance` is that of the rules that allow it. A repeat is held back on far less than the first."""
        earlier = self._explained_by(call.evidence.unless)
        held_from = RULED_OUT if any(one.was_let_lie for one in earlier) else UNLIKE if earlier else SURE
        self._all.append(Complaint(call, allows, is_held=chance > held_from))
        return self._all[-1]

    def undone_by(self, call: Event) -> Complaint | None:
        """The recent foul whose card that call takes back, or puts right."""
        recent = (one for one in reversed(self._all) if call.t < one.call.t + 2 * _OBJECTS_S)
        theirs = (one for one in recent if one.call.type in BLAME and one.call.player == call.player)
        return next((one for one in theirs if call.card in (None, one.call.card)), None)

    def may_draw_an_objection(self, rule: str, now: float) -> bool:
        """The case for that rule rests on a card that has only just been laid."""
        are_old = [now > one.call.t + _OBJECTS_S for one in self._explained_by([rule]) if one.was_let_lie]
        return not all(are_old) and sum(are_old) < 2

    def take_out(self, rule: str) -> list[Complaint]:
        """Those that the rule explains."""
        explained = self._explained_by([rule])
        self._all = [one for one in self._all if one not in explained]
        return explained

    def forget(self, call_id: str) -> None:
        self._all = [one for one in self._all if one.call.id != call_id]

    def begin_match(self, t: float) -> None:
        """A complaint about its deal came a little before."""
        self._all = [one for one in self._all if one.call.t > t - _OBJECTS_S]

    def _explained_by(self, rules: Collection[str]) -> list[Complaint]:
        return [one for one in self._all if set(rules) & set(one.call.evidence.unless)]
