"""Fits what the camera shows of a hand that comes down on a pile, from rendered races."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import lgamma, log, pi
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play.film import Shot, pictures_at
from datasets.play.spit import races
from referee.capture.arrays import Array
from referee.rules.cards import Player
from referee.slap import overlap, slide, strikes
from referee.slap.beliefs import REACTS_S, SELDOM
from referee.slap.pace import in_real_time
from referee.slap.race import doing, telling
from referee.slap.stops import Halt, Motion, halts, scatter, weighed
from referee.slap.strikes import MotionMeter, Movement

_STRAIGHT, _SWOOPING = 500, 300  # races
_CARD_CM = 6.2
_NEAR_S = 0.12  # a stop that is further from a touch does not show it
_CUT_EVERY_S = 0.45  # a stop is judged long before all that follows it has been seen
_ON_TOP_STEPS = (-2, -1, 0.3, 1, 1.7, 2.5, 4)  # from a meeting's end until the later hand touched
_ROUNDS = 4
_TAILS = (2, 3, 4, 6, 10)


@dataclass(frozen=True)
class Filmed:
    """Times are real, and the movements are as the video shows them."""

    pace: float
    laid: float
    touched: dict[Player, float]
    movements: list[Movement]


class _Arm(NamedTuple):
    player: Player
    laid: float
    touched: float
    motions: list[Motion]
    near: list[Halt]  # to the touch
    as_they_come: list[Halt]  # each several times, with more and more of what followed


def fit(work: Path) -> dict[str, Any]:
    return tables([_kept(seed, work) for seed in range(_STRAIGHT + _SWOOPING)])


def tables(filmed: Sequence[Filmed]) -> dict[str, Any]:
    """Which stop shows a touch, if any does, is first guessed, and then settled by the tables as they improve."""
    steps, arms = [in_real_time(race.movements, race.pace) for race in filmed], []
    for race, movements in zip(filmed, steps, strict=True):
        for player in Player:
            motions = [movement.motions[player] for movement in movements]
            stops, touched = list(halts(motions)), race.touched.get(player, np.inf)
            near = [halt for halt in stops if abs(halt.t - touched) < _NEAR_S]
            arms.append(_Arm(player, race.laid, touched, motions, near, list(_as_they_come(motions))))
    shown = [max((h for h in arm.near if h.traits["speed"] > 1.5), key=_speed, default=None) for arm in arms]
    for _ in range(_ROUNDS):
        table = _counted(arms, shown)
        shown = [_showing(arm, table) for arm in arms]
    return table | {"on top": _on_top(filmed, steps)}


def _speed(halt: Halt) -> float:
    return halt.traits["speed"]


def _showing(arm: _Arm, table: dict[str, Any]) -> Halt | None:
    moving = next((motion for motion in arm.motions if motion.end >= arm.touched), arm.motions[-1])
    best, most, untouched = None, 0.0, 1.0
    for halt in arm.near:
        stop, tails = weighed(arm.player, halt, table), table["tails"]
        density = scatter(np.array((arm.touched - stop.t) / stop.error_s), tails) * np.exp(_log_height(tails))
        if (weight := untouched * stop.chance * float(density) / stop.error_s) > most:
            best, most = halt, weight
        untouched *= 1 - stop.chance
    return best if most > table["unseen"][doing(moving)] else None


def _counted(arms: list[_Arm], shown: list[Halt | None]) -> dict[str, Any]:
    judged, timed = list[tuple[Halt, bool, float]](), list[tuple[Halt, float]]()
    unseen, watched_s = defaultdict[str, int](int), defaultdict[str, float](float)
    for arm, touch in zip(arms, shown, strict=True):
        last = touch.t if touch else arm.touched
        # A card is seldom laid once the race is on, so the last one's stop counts for little.
        judged += [
            (h, h.t == last, 1 if h.t > arm.laid + REACTS_S else SELDOM) for h in arm.as_they_come if h.t <= last
        ]
        if touch:
            timed.append((touch, (arm.touched - touch.t) / touch.step))
        for motion in (one for one in arm.motions if arm.laid + REACTS_S < one.start < arm.touched):
            watched_s[doing(motion)] += motion.lasts
            unseen[doing(motion)] += not touch and motion.end >= arm.touched
    stops, truth, counts = zip(*judged, strict=True)
    touches, off = zip(*timed, strict=True)
    _, tails, late, error = max(_timing(_traits(touches), np.array(off), tails) for tails in _TAILS)
    # Rendered arms are seldom lost, so there are too few such stops for the weights to be trusted on them.
    rough = np.abs(off - _traits(touches) @ late)[[not touch.traits["matched in full"] for touch in touches]]
    sums = {"touched": _logistic(_traits(stops), np.array(truth), np.array(counts)), "late": late, "error": error}
    return {
        **{key: dict(zip(stops[0].traits, weights.round(3).tolist(), strict=True)) for key, weights in sums.items()},
        "tails": tails,
        "least rough error": round(float(np.median(rough)), 3),
        "unseen": {kind: round((unseen[kind] + 1) / watched_s[kind], 4) for kind in sorted(watched_s)},
    }


def _as_they_come(motions: list[Motion]) -> Iterator[Halt]:
    for now in np.arange(motions[-1].end, motions[0].end, -_CUT_EVERY_S):
        yield from (halt for halt in halts([m for m in motions if now - 1.6 < m.end <= now]) if halt.t > now - 1.3)


def _traits(stops: Sequence[Halt]) -> Array:
    return np.array([list(halt.traits.values()) for halt in stops], float)


def _logistic(traits: Array, truth: Array, counts: Array) -> Array:
    """By Newton's method. A pull towards 0 keeps it from being sure of what few races have shown."""
    weights, pull = np.zeros(traits.shape[1]), np.eye(traits.shape[1])
    for _ in range(25):
        chance = 1 / (1 + np.exp(-traits @ weights))
        slope = traits.T @ (counts * (truth - chance)) - pull @ weights
        weights += np.linalg.solve((traits.T * counts * chance * (1 - chance)) @ traits + pull, slope)
    return weights


def _timing(traits: Array, off: Array, tails: int) -> tuple[float, int, Array, Array]:
    """The log likelihood, and the weights for the middle and the log scale of Student's curve, by Fisher's scoring."""
    late, error, pull = np.zeros(traits.shape[1]), np.zeros(traits.shape[1]), 10 * np.eye(traits.shape[1])
    for _ in range(80):
        scale = np.exp(traits @ error)
        errors = (off - traits @ late) / scale
        trust = (tails + 1) / (tails + errors**2)
        late = np.linalg.solve((traits.T * trust / scale**2) @ traits + pull, traits.T @ (trust * off / scale**2))
        error += np.linalg.solve(2 * traits.T @ traits + pull, traits.T @ (trust * errors**2 - 1) - pull @ error)
    return float(np.sum(np.log(scatter(errors, tails) / scale) + _log_height(tails))), tails, late, error


def _log_height(tails: int) -> float:
    return lgamma((tails + 1) / 2) - lgamma(tails / 2) - log(tails * pi) / 2


def _on_top(filmed: Sequence[Filmed], steps: list[list[Movement]]) -> dict[str, Any]:
    """How often the fingers that showed were the later hand's. Each count begins even."""
    right = {view: np.full(len(_ON_TOP_STEPS), 0.5) for view in ("plain", "muddled")}
    seen = {view: 2 * counts for view, counts in right.items()}
    for race, movements in zip(filmed, steps, strict=True):
        for later, touched in list(race.touched.items())[1:]:
            for meeting, view in telling(movements):
                after = (touched - meeting.end) / (meeting.end - meeting.start)
                shares = np.array([np.interp(after, _ON_TOP_STEPS, row, 0, 0) for row in np.eye(len(_ON_TOP_STEPS))])
                right[view] += shares * (meeting.upper == later)
                seen[view] += shares
    return {"steps": _ON_TOP_STEPS} | {view: (right[view] / seen[view]).round(3).tolist() for view in right}


def _kept(seed: int, work: Path) -> Filmed:
    """It is filmed again if the races or their measuring have changed."""
    code = b"".join(Path(str(module.__file__)).read_bytes() for module in (races, strikes, slide, overlap))
    path = work / f"races-{hashlib.sha256(code).hexdigest()[:12]}" / f"{seed}.pickle"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(film(seed)))
    filmed: Filmed = pickle.loads(path.read_bytes())
    return filmed


def film(seed: int) -> Filmed:
    """Only the forearms are measured, on a table whose place in the picture is given, so no network has to run."""
    chance = Chance(f"fitting {seed}")
    margin_s, natural, unruly = chance.scale(0.004, 0.4), chance.often(0.8), chance.often(0.65)
    race = races.stage_race(seed, margin_s, natural=natural, unruly=unruly, swooping=seed >= _STRAIGHT)
    pace = chance.choices((1, 1 / 2, 1 / 4, 1 / 8), (90, 3, 5, 2))[0]
    fps = chance.choices((15, 20, 24, 30, 60), (1, 1, 2, 13, 3))[0] if pace == 1 else 30
    shot = Shot((560, 350), fps, handheld=chance.often(0.08) * chance.random()).in_any_room(seed)
    shot = shot.standing_low(chance.uniform(18, 30)) if chance.often(0.12) else shot
    shot = shot if pace == 1 else replace(shot, dim=0)
    first = race.touched[race.winner]
    times = np.arange(max(race.laid - 0.3, first - 1.5), first + 1.25, pace / fps).tolist()
    times = [t for t in times if not (seed % 10 == 0 and chance.often(0.1))]  # a busy phone drops frames
    lying = np.array([(spell.pose.x, spell.pose.y) for _, spell in race.script.lying(first) if spell.face_up])
    middle = lying[(np.abs(lying[:, 1]) < 5) & (np.abs(lying[:, 0]) < 12)]
    sides = [middle[middle[:, 0] * side > 0] for side in (-1, 1)]
    piles = np.array([cards[-1] if len(cards) else (6 * side, 0) for cards, side in zip(sides, (-1, 1), strict=True)])
    to_table = np.diag([1 / _CARD_CM, 1 / _CARD_CM, 1]) @ np.linalg.inv(shot.view())
    meter, movements = MotionMeter(), list[Movement]()
    for t, picture in zip(times, pictures_at(times, race.script, shot, seed), strict=True):
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
        meter.keep(t / pace, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)).view, to_table, piles / _CARD_CM)
        movements += meter.measure(0)
    return Filmed(pace, race.laid, race.touched, movements)
