"""Finds where an arm's movement ends on a pile, and when, to a fraction of a frame."""

from dataclasses import dataclass

from referee.rules.cards import Pile, Player

_LEAST_PUSH = 1.8  # moving area times speed
_STIR = _LEAST_PUSH / 2
_SETTLES_S = 0.1
_STILL = 0.15  # of the speed just before
_JOLT = 0.3  # the same
_STRIKE = 7.0  # card widths a second
_FULL_SPEED = 0.75
_DEAD_STOP = 0.95


@dataclass(frozen=True)
class Stop:
    """A hand came down on a pile, or hovered over it."""

    player: Player
    pile: Pile
    t: float
    step: float  # the time between the frames either side, or between the next two if that is longer
    held_s: float  # how long it then stayed still, so far
    struck_again: bool  # its next move was not away from the pile
    wrist: float = 0  # where the arm lay across the table
    abrupt: bool = False  # from full speed, as only the table can stop a hand
    exact: bool = False  # and the arm's last steps were measured, not estimated
    stirred: tuple[float, ...] = ()  # when it moved a little while it was held, as one does that comes straight down


@dataclass(frozen=True)
class Motion:
    """One player's movement between two frames. Lengths are in card widths."""

    start: float
    end: float
    area: float
    speed: float
    inwards: float  # the share of that which is towards the centre, from -1 to 1
    matched: bool  # the arm slid as one piece; otherwise the speed is rough, and falls short when it is high
    pile: Pile | None  # the pile under the moving hand
    wrist: float

    @property
    def push(self) -> float:
        return self.area * self.speed


def stops_of(player: Player, motions: list[Motion]) -> list[Stop]:
    stops: list[Stop] = []
    for n in range(1, len(motions) - 1):
        last, following = motions[n], motions[n + 1]
        run_up = [m for m in motions[max(n - 12, 0) : n + 1] if last.end - m.end < 0.11]
        peak = max(run_up, key=lambda m: m.push)
        bounced = following.matched and _moves(following, peak) and following.inwards < -0.4 < last.inwards
        goes_on = _moves(following, peak) and not bounced and not _is_jolt(last, following)
        if peak.push < _LEAST_PUSH or not _moves(last, peak) or goes_on:
            continue
        # A hand that slides under the other may show at the pile only as it comes to rest.
        coming_to_rest = [following] * (following.push > _LEAST_PUSH and following.inwards > 0.4)
        pile, wrist = _aim([m for m in run_up if m.pile and _moves(m, peak)] or coming_to_rest)
        if pile is None and stops and stops[-1].struck_again and last.inwards > 0.4:
            pile, wrist = stops[-1].pile, stops[-1].wrist  # or never, if it was hovering there
        if pile is None or _is_leaving(run_up) or (stops and stops[-1].t > last.start - 0.005 and not bounced):
            continue
        t = _stopped_at(motions[n - 1], last, following)
        later = [m for m in motions[n + 1 :] if m.push > _LEAST_PUSH and _moves(m, peak)]
        away = _is_leaving([m for m in later if m.start - later[0].start < 0.1])
        held_s = (later[0].start if later else motions[-1].end) - t
        kept = _speed_kept(run_up, t)
        abrupt = kept > _FULL_SPEED
        exact = abrupt and last.matched and motions[n - 1].matched
        # A hand that rises from the table swells, which rough flow can take for a move inwards.
        rebounds = exact and kept > _DEAD_STOP and not any(m.matched and m.inwards > 0.4 for m in later[:4])
        again = bool(later) and not away and not rebounds
        # A hand that travels far across a skipped frame is lost, and seems to have stopped before it.
        step = max(last.end - last.start, following.end - following.start)
        stirred = tuple(m.end for m in motions[n + 1 :] if _SETTLES_S < m.start - t < held_s and m.push > _STIR)
        stops.append(Stop(player, pile, t, step, held_s, again, wrist, abrupt, exact, stirred))
    return stops


def _moves(motion: Motion, peak: Motion) -> bool:
    if motion.matched and peak.matched:  # less of a smooth arm shows to move once its hand is past
        return motion.speed > peak.speed * _STILL and motion.push > _LEAST_PUSH / 2
    return motion.push > _LEAST_PUSH / 2 and (motion.push > peak.push * _STILL or motion.area > peak.area / 2)


def _is_jolt(last: Motion, following: Motion) -> bool:
    """A strike ends, and shakes a phone that stands on the table, so the arm seems to drift sideways."""
    is_strike = last.matched and last.speed > _STRIKE and last.inwards > 0.4
    return is_strike and following.matched and following.speed < last.speed * _JOLT and following.inwards < 0.4


def _stopped_at(before: Motion, last: Motion, following: Motion) -> float:
    """The last step is shorter than the one before by the part of the frame that was spent at rest."""
    rest = following.speed if following.matched and following.inwards > 0.4 else 0
    part = min(last.speed / max(before.speed, 1e-6), 1)
    if before.matched != last.matched:  # the two speeds cannot be compared
        part = 1 if rest > last.speed * _STILL / 2 else 0.5
    return last.start + (last.end - last.start) * (part + min(rest / max(before.speed, last.speed), 0.5))


def _speed_kept(run_up: list[Motion], t: float) -> float:
    """The share of its speed that a fast hand had as it stopped. One that stops itself slows down first."""
    at_the_end = max((m.speed for m in run_up if m.end > t - 0.035), default=0)
    just_before = max((m.speed for m in run_up if m.end > t - 0.075 and m.push > _LEAST_PUSH), default=0)
    return at_the_end / max(just_before, at_the_end) if at_the_end > _STRIKE else 0


def _aim(motions: list[Motion]) -> tuple[Pile | None, float]:
    """By a vote of the last steps, since one alone may show little but a thumb or the arm's edge.

    Later steps count for more, as an arm that comes in at a slant points at the other pile on its way.
    """
    pile = max(Pile, key=lambda pile: sum(m.area * n for n, m in enumerate(motions[-3:], 2) if m.pile == pile))
    return next(((pile, m.wrist) for m in reversed(motions) if m.pile == pile), (None, 0))


def _is_leaving(motions: list[Motion]) -> bool:
    return sum(m.push * m.inwards for m in motions) < -0.3 * sum(m.push for m in motions)
