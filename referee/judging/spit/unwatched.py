"""What becomes of an interrupted round of Spit that is not played on: it ended unwatched, or is dealt again."""

from dataclasses import replace

from referee.judging.events import Event, EventType
from referee.judging.interrupted import Interrupted, Left, Way
from referee.judging.spit.score import Score
from referee.judging.tally import UNKNOWN, Tally
from referee.judging.winning import PLAYED_ON
from referee.rules.cards import Player
from referee.rules.house import Rules
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import has_race

_NEARLY_OUT = 3  # cards in a row


def is_over(rules: Rules, score: Score, interrupted: Interrupted) -> bool:
    """By the calls, or by the players' word."""
    left, way = interrupted.left, interrupted.way
    if left.end or way == Way.FINISHED:
        return True
    stands = not any(heap[-1].goes_back for heap in left.heaps.values() if heap)
    is_exact = not left.doubt and all(map(score.stockpiles, Player))
    return way == Way.PLAY_ON and stands and is_exact and min(_in_rows(rules, score, left).values()) == 0


def was_played_out(rules: Rules, score: Score, interrupted: Interrupted) -> bool:
    """Once a fresh deal lies on the table. The last card is seldom called before the slap, and so is often lost."""
    left = interrupted.left
    was_at_the_last = not left.is_stalled and min(_in_rows(rules, score, left).values()) <= 1
    return interrupted.plays_since >= PLAYED_ON or (was_at_the_last and interrupted.way == Way.PLAY_ON)


def deal_again(rules: Rules, score: Score, interrupted: Interrupted) -> None:
    """If the round was nearly over, they may have finished it instead, and so hold other cards."""
    left, score.earlier = interrupted.left, Tally()
    if interrupted.way == Way.PLAY_ON and min(_in_rows(rules, score, left).values()) <= _NEARLY_OUT:
        score.take_up(score.round, score.cards[Player.A], estimate=True)


def settle(rules: Rules, score: Score, left: Left, now: float) -> list[Event]:
    """Nobody is given the slap, so the players are asked for it."""
    in_rows = _in_rows(rules, score, left)
    finisher = left.end.player if left.end else min(Player, key=in_rows.__getitem__)
    tally = left.tally + Tally(doubt=int(not left.end and all(in_rows.values())))
    in_rows |= {finisher: 0} if finisher else {}
    if tally.doubt >= UNKNOWN:  # with no row to look at, only what was called is counted
        tally = replace(tally, doubt=UNKNOWN - 1)
    finish, doubt = score.finish(tally, finisher, in_rows)
    slap = [Event(t=left.last_t, called_at=now, type=EventType.SLAP)] * has_race(rules, finish)
    return [*slap, replace(score.settle(finish, doubt, None, None, left.last_t), called_at=now)]


def _in_rows(rules: Rules, score: Score, left: Left) -> dict[Player, int]:
    dealt, tally = {player: sum(deal_for(rules, cards).stockpiles) for player, cards in score.cards.items()}, left.tally
    return {player: max(dealt[player] - tally.by(player, spat=False), 0) for player in Player}
