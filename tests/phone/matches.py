"""Matches on the paper camera, which cost next to nothing."""

from dataclasses import replace
from functools import cache

from referee.session.plan import Plan
from tests.judging.paper_camera import first_with, sights
from tests.session.paper_match import QUICK, between, first, time_of, two_rounds

NAMES = {"A": "<i>Zoë</i>", "B": "Ben"}


def begin(computer, cards=12):
    with computer.desk.lock:
        computer.desk.start(Plan(names=NAMES, cards=cards))
    return computer.desk.session


def around_the_foul():
    """The sights up to just before the first foul, those that show it, and the rest."""
    script, seen = two_rounds()
    t = time_of(script, "illegal")
    return between(seen, 0, t - 0.3), between(seen, t - 0.3, t + 2), between(seen, t + 2)


def to_the_foul(computer):
    session, (before, during, _) = begin(computer), around_the_foul()
    computer.play(before + during)
    return first(session.state(), "illegal")


@cache
def dead_heat():
    return list(sights(first_with('"slap"', replace(QUICK, slap_margin_s=0.0, fouls=0))))
