"""From the end of a round until its piles are shared out."""

from dataclasses import dataclass, field

from referee.capture.arrays import Array
from referee.judging.events import Event
from referee.judging.scales import BEAT_S, SURE, UNLIKE
from referee.judging.spit.deal import row_of
from referee.judging.spit.round import Round
from referee.judging.spit.score import Score
from referee.judging.tracks import Tracks
from referee.judging.winning import PLAYED_ON
from referee.rules.cards import Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules, SlapRule
from referee.rules.spit.match import Finish, has_race, wins_outright
from referee.slap.race import Ending
from referee.tracking.layout import Layout
from referee.tracking.observations import Track

_IN_DOUBT_S = 12.0  # nobody gathers, shuffles and deals again this soon


@dataclass
class Ended:
    ending: Ending
    round: Round
    finish: Finish  # as it first seemed
    call: Event
    score: Score  # as it would be if the round went on
    played: list[Array]  # the odds on each card in the centre
    unsaid: list[Event] = field(default_factory=list)  # the calls on cards since
    was_slapped: bool = False

    def is_belied(self, tracks: Tracks, layout: Layout) -> bool:
        """The piles still lie there, and so does a card that could not if the round were over."""
        now, heaps, finisher = tracks.now, self.round.play.heaps, self.ending.finisher
        if now > self.call.called_at + _IN_DOUBT_S:
            return False
        middle = [track for track in tracks.lying() if layout.is_in_centre(track.at) and track.on_top > now - BEAT_S]
        rows = {player: row_of(tracks, layout, player, now) for player in Player}
        if len(middle) < sum(map(bool, heaps)):
            return False

        def is_unplayed(track: Track) -> bool:
            """A pile that is dragged home shows cards that were played, and does not keep still."""
            has_lain = track.let_go and track.on_top > max(track.since, self.call.called_at) + BEAT_S
            return has_lain and all(odds @ track.odds < UNLIKE for odds in self.played)

        # The loser may play on for a card or two, or throw their hand in, but the finisher cannot.
        new = [track for track in middle if is_unplayed(track)]
        if finisher and not self.was_slapped and len(new) >= PLAYED_ON and any(one.by(finisher) > SURE for one in new):
            return True
        return all(rows.values()) and any(map(is_unplayed, rows[finisher] if finisher else middle))


def what_next(rules: Rules, finish: Finish) -> Cause | None:
    if not has_race(rules, finish):
        return None if wins_outright(rules, finish) else Cause(Why.FINISHER_CHOOSES)
    return Cause(Why.RACE_FOR_EITHER if rules.slap == SlapRule.TOUCHED else Why.RACE_FOR_SMALLER)
