"""Sorts what the camera showed into the classes by which the likelihood's tables are counted and read."""

from enum import StrEnum, auto

from referee.judging.scales import APART, LONG_S, MOMENT_S, SAME_PLACE, UNLIKE
from referee.judging.visits import Sign, sign
from referee.tracking.observations import Track


class Zone(StrEnum):
    CENTRE = auto()
    ROW = auto()


def look_of(track: Track, zone: Zone, now: float) -> str:
    """Of a face: whether fingers are still on it, and whether it still shows."""
    grip = "let go" if track.let_go else "held" if track.held or not track.is_settled else "lying"
    return f"{zone} {grip} {'showing' if track.seen > now - MOMENT_S else 'past'}"


def look_beneath(track: Track, until: float) -> str:
    """Of a back or bare table: for how long it had shown by then."""
    is_long = min(track.seen, until) - track.since >= LONG_S
    return f"{track.shows} {'long' if is_long and track.is_settled else 'settled' if track.is_settled else 'glance'}"


def look_of_arms(left_a_card: float) -> str:
    """Of one player during a visit, from tracking's chance that they left a card there."""
    return "their hand came" if left_a_card > UNLIKE else "no sign of them"


def shows_through(under: Track, track: Track) -> bool:
    """The card that would lie under that one has shown whole, at the same place, since it came."""
    reach = SAME_PLACE if track.let_go else APART
    return sign(under, track.since) == Sign.STAYED and abs(under.at - track.at) < reach


def shows_alone(track: Track, top_seen: float) -> bool:
    """It has lain whole for a while, with no sign of the card that would lie on it."""
    return track.let_go and track.on_top > max(track.since, top_seen) + MOMENT_S
