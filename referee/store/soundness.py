"""What holds for every observation that tracking makes. The judge relies on it, so one from a file is checked first."""

import math

import numpy as np

from referee.capture.arrays import Array
from referee.rules.cards import DECK, Player
from referee.rules.house import Game
from referee.slap.strikes import Movement
from referee.tracking.layout import Layout
from referee.tracking.observations import NEVER, STILL_THERE, Hand, Observation, Track

LARGEST_NUMBER = 10**12  # some cameras count their seconds from 1970
_PILES = {Game.SPIT: range(2, 3), Game.SPEED: range(4, 5), Game.CALIFORNIA: range(2, 17)}
_NEARLY = 1e-3  # chances are summed in single precision, and may have been rounded


class Unsound(ValueError):
    """Its message says which part is wrong."""


def check_layout(layout: Layout, game: Game) -> None:
    piles = len(layout.piles) if layout.piles.ndim else 0
    _require("piles", piles in _PILES[game] and _has_shape(layout.piles, piles, 2))
    _require("to_table", _is_mapping(layout.to_table))
    _require("bare", all(pile in range(piles) for pile in layout.bare))
    _require("rows", len(layout.rows) == (len(Player) if game == Game.SPIT else 0) and _finite(*layout.rows.values()))
    _require("grows", game == Game.CALIFORNIA or not layout.grows)


def check_observation(observation: Observation) -> None:
    """But for its layout, which seldom changes."""
    layout = observation.layout
    _require("t", _finite(observation.t))
    _require("blind", observation.blind < STILL_THERE)
    _require("to_picture", observation.to_picture is None or _is_mapping(observation.to_picture))
    _require("knocks", all(_finite(knock.t, knock.loudness) and knock.loudness >= 0 for knock in observation.knocks))
    _require("movements", all(map(_is_movement, observation.movements)))
    _require("layout", layout is not None or not (observation.tracks or observation.hands))
    if layout and (observation.hands or observation.tracks is not None):
        hands = observation.hands.values()
        _require("hands", len(hands) == len(Player) and all(_is_hand(hand, len(layout.piles)) for hand in hands))
    for track in observation.tracks or ():
        _check_track(track)


def _check_track(track: Track) -> None:
    _require("quad", _has_shape(track.quad, 4, 2))
    odds = track.odds
    _require("odds", odds.shape == (len(DECK),) and odds.min() >= 0 and 0 < odds.sum() <= 1 + _NEARLY)
    times = track.seen, track.on_top, track.back_in_view
    _require("tracks", _finite(track.since, track.weight) and max(times) < STILL_THERE and track.gone > NEVER)
    _require("tracks", track.weight >= 0 and _are_shares(*track.hands, *track.under, *track.turned))


def _is_hand(hand: Hand, piles: int) -> bool:
    is_whole = len(hand.over) == piles and len(hand.across) in (0, piles)
    return is_whole and _are_shares(*hand.over, *hand.across) and _finite(hand.holds or 0)


def _is_movement(movement: Movement) -> bool:
    motions = movement.motions.values()
    spans = [(one.start, one.end) for one in motions] + [(one.start, one.end) for one in movement.meetings]
    return (
        len(motions) == len(Player)
        and all(_finite(start, end) and start < end for start, end in spans)
        and all(
            _finite(one.area, one.speed, one.inwards, one.wrist) and min(one.area, one.speed) >= 0 for one in motions
        )
    )


def _is_mapping(homography: Array) -> bool:
    return _has_shape(homography, 3, 3) and bool(np.linalg.det(homography))


def _has_shape(array: Array, *shape: int) -> bool:
    return array.shape == shape and bool(np.abs(array).max() <= LARGEST_NUMBER)


def _finite(*numbers: float) -> bool:
    return all(map(math.isfinite, numbers))


def _are_shares(*numbers: float) -> bool:
    return all(-_NEARLY <= number <= 1 + _NEARLY for number in numbers)


def _require(field: str, holds: object) -> None:
    if not holds:
        raise Unsound(f'its "{field}" cannot be right')
