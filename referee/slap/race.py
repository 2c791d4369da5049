"""Decides who slapped first, from when each hand stopped and from the sounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import NamedTuple

from referee.rules.cards import Pile, Player
from referee.slap.overlap import Meeting, last_meeting
from referee.slap.stops import Stop
from referee.vision.hearing import Knock

LOUD = 0.04  # the least for a slap
LIFTS_S = 0.2
HELD_S = 0.25  # a silent hand must stay down this long to count
_OUT_OF_STEP_S = 0.13  # how far sound and picture may be apart
_REBOUND_S = (0.06, 0.3)
_BOUNCE_S = 0.17  # a rival that stopped longer before was hovering; half that, against a hand that stayed down
_LATE_CARD_S = 0.3  # a card that was on its way when the round ended is down by then
_HEARD_TO_S = 0.003  # onsets are found to the millisecond, and sound takes one to cross the piles
_AS_GOOD_S = 0.008  # two ways to match stops with knocks cannot be told apart by less
_EXACT_TO_S = 0.008  # the last step is never at quite the speed of the one before
_OVERLAP_STEP_S = 0.045  # with frames further apart the hands may meet unseen, so overlap can only raise a doubt
_WAIT_FOR_RIVAL_S = 0.9
_WAIT_FOR_HOVER_S = 0.5
_NOBODY_S = 2.0  # with no strike this long after a gap, the race was run inside it


@dataclass(frozen=True)
class Ending:
    """How the round ended. The last card landed some time between `after` and `by`, hidden by its hand."""

    finisher: Player | None
    pile: Pile | None
    after: float
    by: float


@dataclass(frozen=True)
class Slap:
    """The result of a race."""

    t: float
    player: Player | None = None  # None if it is too close to call
    pile: Pile | None = None
    margin_ms: int | None = None
    uncertainty_ms: int | None = None
    hands: tuple[Stop, ...] = ()  # the earlier first
    knocks: tuple[float, ...] = ()  # the sounds that timed them
    underneath: Player | None = None


def judge_race(
    ending: Ending,
    stops: list[Stop],
    knocks: Sequence[Knock],
    meetings: Sequence[Meeting],
    now: float,
) -> Slap | None:
    """None while the race may still be on."""

    def call(
        hands: Sequence[Stop], clear: bool, margin: tuple[float, float] | None, heard: tuple[float, ...] = ()
    ) -> Slap:
        lower = None
        on_one_pile = len(hands) == 2 and hands[0].pile == hands[1].pile
        if margin and on_one_pile and (met := last_meeting(meetings, hands[0].pile, hands[1].t)) and met.upper:
            if max(hand.step for hand in hands) > _OVERLAP_STEP_S:
                clear = clear and met.upper == hands[1].player
            else:
                lower, (hands, clear) = met.upper.opponent, _by_overlap(hands[0], hands[1], met, heard=bool(heard))
                margin = margin if heard else (hands[1].t - hands[0].t, margin[1])
        margin_ms, uncertainty_ms = (max(round(s * 1000), 1) for s in margin) if margin else (None, None)
        first, in_order = hands[0], tuple(sorted(hands, key=lambda stop: stop.t))
        winner = first.player if clear else None
        return Slap(first.t, winner, first.pile, margin_ms, uncertainty_ms, in_order, heard, lower)

    stops = _without_rebounds(_in_the_race(ending, stops), knocks)
    heard = [k for k in knocks if any(abs(k.t - stop.t) < _OUT_OF_STEP_S for stop in stops)]
    loudest = max((knock.loudness for knock in heard), default=0)
    bangs = [knock.t for knock in knocks if knock.loudness > loudest / 3]  # with a stop near them or not
    loud = [knock.t for knock in heard if knock.t in bangs]
    stops = [stop for stop in stops if not (_is_silent(stop, heard) and _struck_later(stop, stops))]
    landed = [stop for stop in stops if _has_landed(stop, ending) and not _is_lone_tap(stop, stops, loud)]
    held = {p: min((s for s in landed if s.player == p), key=lambda s: s.t, default=None) for p in Player}
    down = sorted((stop for stop in held.values() if stop), key=lambda stop: stop.t)
    if fits := _both_heard(stops, loud):
        misfit, first, second, (early, late) = fits[0]
        gap = late - early
        if now < second.t + HELD_S:
            return None
        # Two knocks prove that one hand was first, so the picture need only tell which.
        clear = second.t - first.t > max(0.35 * max(first.step, second.step), gap / 3)
        clear &= all(fit.first.player == first.player for fit in fits if fit.misfit < misfit + _AS_GOOD_S)
        clear &= any(stop.abrupt or stop.held_s > first.step for stop in (first, second))  # or neither was seen to land
        return call((first, second), clear, (gap, _HEARD_TO_S), (early, late))
    if len(down) == 2:
        first, second = down
        if now < min(second.t + _WAIT_FOR_HOVER_S, first.t + 1.2):
            return None
        # A hand that stops twice in quick succession may have touched only the second time.
        touched = max(s.t for s in stops if s.player == first.player and s.t < first.t + HELD_S)
        seen_to = _seen_to(first, second)
        clear = second.t - touched > seen_to and not _is_silent(first, heard)
        clear &= not (_is_silent(second, heard) and _has_an_unseen_rival(first, loud, bangs))
        # Knocks that fit no two stops show that one of these is no landing, however the hands seem to lie.
        is_belied = second.t - first.t < seen_to and len(loud) > 1 and loud[1] - loud[0] > seen_to + second.step
        if is_belied or _may_have_bounced_first(first, stops, seen_to) or _may_have_hovered(first, second):
            return call(down, False, None)
        return call(down, clear, (abs(second.t - touched), seen_to))
    # Where cards can be heard, a lone hand that came down no louder than they do may only be hovering.
    is_soft = bool(knocks) and loudest < LOUD
    if down and now > down[0].t + (_NOBODY_S if is_soft else _WAIT_FOR_RIVAL_S):
        # A rival that came and went at once may have bounced off the pile; without sound nobody can say.
        rivals = [
            s for s in stops if s.player != down[0].player and -0.2 < s.t - down[0].t < s.step and not s.struck_again
        ]
        met = last_meeting(meetings, down[0].pile, down[0].t)
        lies_on_rival = met is not None and met.upper == down[0].player
        was_outdone = is_soft and any(knock.t > down[0].t and knock.loudness > LOUD for knock in knocks)
        is_clear = not (rivals or lies_on_rival or was_outdone or _has_an_unseen_rival(down[0], loud, bangs))
        return call([*down, *rivals[:1]], is_clear, None)
    return None


def _seen_to(first: Stop, second: Stop) -> float:
    """How far out the time between two stops may be."""
    step = max(first.step, second.step)
    return max(0.3 * step, _EXACT_TO_S) if first.exact and second.exact else 0.75 * step


def _by_overlap(first: Stop, second: Stop, met: Meeting, heard: bool) -> tuple[tuple[Stop, Stop], bool]:
    """The hands in order, and whether that is clear. The lower one was first, unless good timing says otherwise."""
    if met.upper == second.player:
        return (first, second), True
    frames = (second.t - first.t) / second.step
    was_still_moving = met.start > first.t  # so its stop was only a slowing down
    to_the_end = was_still_moving and met.end >= second.t and not heard
    well_timed = first.abrupt and second.abrupt and frames >= 1
    if not well_timed and (to_the_end or frames < (1.5 if was_still_moving else 0.3)):
        return (second, replace(first, t=second.t + 0.001)), True
    return (first, second), heard and frames >= 1.5


def through_gaps(
    slap: Slap | None, ending: Ending, gaps: Sequence[tuple[float, float]], stops: list[Stop], now: float
) -> Slap | None:
    """A hand may have come down unseen while frames were being lost, so no later one can be called first."""
    lost = [(start, end) for start, end in gaps if end > ending.after + LIFTS_S]
    hands = slap.hands if slap else ()
    settled = hands[-1].t + HELD_S if len(hands) == 2 else now  # until then, what looked like a slap may be a hover
    if slap and any(start < settled for start, _ in lost):
        return replace(slap, player=None, margin_ms=None, uncertainty_ms=None)
    if not slap and lost and not _in_the_race(ending, stops) and now > lost[0][1] + _NOBODY_S:
        return Slap(lost[0][0])
    return slap


def _in_the_race(ending: Ending, stops: list[Stop]) -> list[Stop]:
    """The hand that lays the last card is not thereby slapping: it must lift and strike again."""
    lays = [s.t for s in stops if (s.player, s.pile) == (ending.finisher, ending.pile) and s.t < ending.by + 0.1]
    laid = min(lays, default=ending.by - LIFTS_S)
    return [stop for stop in stops if stop.t > laid + LIFTS_S * (stop.player == ending.finisher)]


def _without_rebounds(stops: list[Stop], knocks: Sequence[Knock]) -> list[Stop]:
    """A hand that stops dead and comes away has landed. Where it stops next is not a second slap.

    But one that stopped in silence, while other hands were heard, had only checked in the air. So may one that then
    stops dead again nearer to a knock, and the knocks are left to choose between the two.
    """
    heard = [knock for knock in knocks if any(abs(knock.t - stop.t) < _OUT_OF_STEP_S for stop in stops)]
    landings = [stop for stop in stops if stop.abrupt and not stop.struck_again and not _is_silent(stop, heard)]
    soonest, latest = _REBOUND_S

    def off_the_beat(stop: Stop) -> float:
        return min((abs(knock.t - stop.t) for knock in heard), default=0)

    def is_rebound(stop: Stop, landing: Stop) -> bool:
        is_better_heard = stop.abrupt and off_the_beat(stop) < off_the_beat(landing) - stop.step
        return stop.player == landing.player and soonest < stop.t - landing.t < latest and not is_better_heard

    return [stop for stop in stops if not any(is_rebound(stop, landing) for landing in landings)]


def _may_have_bounced_first(first: Stop, stops: list[Stop], seen_to: float) -> bool:
    """The rival struck again, but had come down just as early, and no less firmly than `first`."""
    early = [s for s in stops if s.player != first.player and s.struck_again and -_BOUNCE_S < s.t - first.t < seen_to]
    return any(first.held_s < HELD_S or (stop.abrupt and first.t - stop.t < _BOUNCE_S / 2) for stop in early)


def _may_have_hovered(first: Stop, second: Stop) -> bool:
    """It stopped softly, and moved a little as its rival landed. From above, that may be all that a slap shows."""
    return not first.abrupt and any(-second.step < t - second.t < _REBOUND_S[0] for t in first.stirred)


def _is_silent(stop: Stop, heard: list[Knock]) -> bool:
    """Another hand was heard to land, and this one was not, so it may only have hovered."""
    return bool(heard) and all(abs(knock.t - stop.t) >= _OUT_OF_STEP_S for knock in heard)


def _has_an_unseen_rival(stop: Stop, loud: list[float], bangs: list[float]) -> bool:
    """A bang came before this hand's own. Sound and picture may be out of step, so its own may be the later of two."""
    own = max((t for t in loud if abs(t - stop.t) < _OUT_OF_STEP_S), default=None)
    return own is not None and any(0 < own - t < 0.4 for t in bangs)


def _struck_later(stop: Stop, stops: list[Stop]) -> bool:
    return any(other.player == stop.player and other.t > stop.t for other in stops)


def _has_landed(stop: Stop, ending: Ending) -> bool:
    """It stayed down. Or it stopped dead and left, which is a bounce unless it was laying a card too late."""
    laying = ending.finisher == stop.player.opponent and stop.t < ending.by + _LATE_CARD_S
    return (stop.held_s > HELD_S or (stop.abrupt and not laying)) and not stop.struck_again


def _is_lone_tap(stop: Stop, stops: list[Stop], loud: list[float]) -> bool:
    """It came and went with no sound and no rival near, as a hand that lays a card in a hurry does."""
    raced = any(other.player != stop.player and abs(other.t - stop.t) < _WAIT_FOR_HOVER_S for other in stops)
    return stop.held_s <= HELD_S and not raced and all(abs(t - stop.t) >= _OUT_OF_STEP_S for t in loud)


def _may_be_a_shake(stop: Stop, stops: list[Stop]) -> bool:
    """It is soft, and comes just after the same hand stopped dead."""
    firm = (other.t for other in stops if other.player == stop.player and other.abrupt)
    return not stop.abrupt and any(0 < stop.t - t < _REBOUND_S[1] for t in firm)


class _Heard(NamedTuple):
    misfit: float  # in seconds
    first: Stop
    second: Stop
    knocks: tuple[float, float]


def _both_heard(stops: list[Stop], loud: list[float]) -> list[_Heard]:
    """Each two stops that are as far apart as two knocks, the best fit first. A hover makes no sound."""
    fits = []
    for pair in product(*([stop for stop in stops if stop.player == player] for player in Player)):
        first, second = sorted(pair, key=lambda stop: stop.t)
        for early, late in combinations(loud, 2):
            misfit, lag = abs((second.t - first.t) - (late - early)), abs(early - first.t)
            if misfit < max(first.step, second.step, 0.025) and lag < _OUT_OF_STEP_S:
                # A slap shakes a phone on the table, so a hand that stopped dead may only seem to strike again.
                doubts = sum(stop.struck_again / (1 + stop.exact) + _may_be_a_shake(stop, stops) for stop in pair)
                fits.append(_Heard(misfit + lag / 4 + 0.03 * doubts, first, second, (early, late)))
    return sorted(fits, key=lambda fit: fit.misfit)
