"""Forearms, written as a speed for each frame."""

from referee import Pile, Player
from referee.slap.stops import Motion
from referee.slap.strikes import Movement

STEP = 1 / 30
REST = [0] * 18
STRIKE = [10, 18, 24, 28, 30, 15]  # it lands in the middle of the last


def motions(speeds, matched=True, pile=Pile.LEFT, start=0.0, step=STEP):
    """A speed is negative on the way back."""
    return [
        Motion(
            start + n * step, start + (n + 1) * step, 4 * bool(speed), abs(speed), -1 if speed < 0 else bool(speed),
            matched and bool(speed), pile if speed else None, 0,
        )
        for n, speed in enumerate(speeds)
    ]  # fmt: skip


def movements(a, b, **how):
    arms = zip(motions(a, **how), motions(b, **how), strict=True)
    return [Movement(dict(zip(Player, both, strict=True)), ()) for both in arms]


def striking(t, until=4.0, speeds=STRIKE):
    """The speeds of an arm that is still but for those, the last of which is in the frame that holds `t`."""
    before = int(t / STEP) + 1 - len(speeds)
    return ([0] * before + list(speeds) + [0] * round(until / STEP))[: round(until / STEP)]
