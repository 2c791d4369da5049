"""The tracking stage: what vision found in one frame goes in, and an `Observation` comes out."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from referee.capture.arrays import Array
from referee.rules.cards import Player
from referee.slap.strikes import MotionMeter
from referee.tracking import whose
from referee.tracking.background import Background
from referee.tracking.cards import SHOWS, CardTracks, Placed, Trace, name_in_flight
from referee.tracking.flight import Sighting
from referee.tracking.grip import contacts
from referee.tracking.hands import Arms, cards_held
from referee.tracking.landings import landing_of
from referee.tracking.layout import Finding, Layout
from referee.tracking.leaning import A_HANDFUL, Leaning
from referee.tracking.observations import NEVER, STILL_THERE, Hand, Observation, Shows, Track
from referee.tracking.recent import RecentArms
from referee.tracking.seating import Seating
from referee.tracking.steadying import NUDGE, camera_move
from referee.tracking.streaks import Streaks
from referee.tracking.whose import Brought
from referee.vision.detections import Detections, Look
from referee.vision.geometry import centre_of, project, project_each, shares_covered, width
from referee.vision.window import CARD_PX, Window

_GAP_S = 0.4  # a card can be played between two looks this far apart
_A_ROW = 2  # cards. With as many in each row, it is many looks before either is cleared
_IN_A_ROW, _ROW_ENDS = 0.6, 3.5  # card widths
_ROW_PROBES = np.linspace(-2.7, 2.7, 7).tolist()


class Tracker:
    def __init__(self, find: Finding, recent: RecentArms | None = None) -> None:
        self.seating, self._background, self.recent = Seating(find), Background(), recent or RecentArms()
        self._cards, self._meter, self._leaning = CardTracks(), MotionMeter(), Leaning()
        self._to_steady = np.eye(3)  # from the picture to the picture as it was before the camera moved
        self._placed_before: dict[int, Placed] = {}
        self._probed = {player: [NEVER] * len(_ROW_PROBES) for player in Player}
        self._streaks, self._told = Streaks(), set[int]()
        self._window: Window | None = None
        self._looked: float | None = None
        self._blind, self._serial = NEVER, 0
        self._rows_are_full = False  # no race can begin yet, so the frames between looks are not kept for one

    @property
    def lying(self) -> list[Trace]:
        return self._cards.lying

    def track(self, detections: Detections, motion_since: float | None = None) -> Observation:
        """The forearms' motion is measured only from `motion_since`, when the judge has a use for it."""
        changed = self._look(detections, detections.look) if detections.look else None
        layout = self.seating.layout
        observation = Observation(
            detections.t, layout, None if changed is None else (), knocks=detections.knocks, deaf=detections.deaf
        )
        if layout is None:
            return observation
        to_table = layout.to_table @ self._to_steady
        from_window = to_table @ detections.window.to_picture
        if layout.rows and (detections.look or not self._rows_are_full):
            self._meter.keep(detections.t, detections.picture, from_window, layout.piles)
        movements = () if motion_since is None else self._meter.measure(motion_since)
        if changed is None or detections.look is None:
            return replace(observation, movements=movements)
        if layout.serial != self._serial:
            self._serial, changed = layout.serial, self._cards.traces
        looks = self.recent.on_table(layout)
        changed = _without_fans(changed, layout, self._told)
        for trace in changed:
            if _is_to_be_weighed(trace, layout, detections.t):
                trace.brought = whose.weigh(looks, landing_of(trace, self._cards, layout))
        tracks = _as_tracks(changed, layout.to_table)
        self._rows_are_full = all(_lying_in(y, tracks, detections.t) >= _A_ROW for y in layout.rows.values())
        return replace(
            observation,
            tracks=tracks,
            hands=self._hands(detections.t, looks[-1].arms, detections.look, from_window, layout),
            to_picture=np.linalg.inv(to_table),
            blind=self._blind,
            movements=movements,
        )

    def steadied(self) -> tuple[tuple[Track, ...], Array]:
        """Every track that has not ended, layout or none, in the steadied picture; and the homography to that."""
        return _as_tracks([one for one in self._cards.traces if one.gone == STILL_THERE], np.eye(3)), self._to_steady

    def _look(self, detections: Detections, look: Look) -> list[Trace]:
        t, to_mask = detections.t, detections.window.to_mask
        if (drift := self._background.move(detections, look.arms)) is not None:
            self._to_steady, self._placed_before = self._to_steady @ drift, {}
        found = self._detect(look, to_mask)
        faces = [one for one in found if one.shows == Shows.FACE and one.is_free]
        lying = self._cards.lying
        known = [trace for trace in lying if trace.shows == Shows.FACE and trace.let_go]
        if move := camera_move(faces, known):
            self._to_steady, self._placed_before = move[0] @ self._to_steady, {}
            self._blind = t if move[1] >= NUDGE else self._blind
            found = self._detect(look, to_mask)
            self._background.forget()
        is_blind = all(one.shows == Shows.NOTHING for one in found) and len(known) > 1
        was_blind = self._looked is not None and t - self._looked > _GAP_S
        self._looked, self._blind = t, t if is_blind or was_blind else self._blind
        found = self._leaning.believed(found, lying, t)
        found = [] if is_blind and len(known) > A_HANDFUL else self._of_card_size(found)
        changed = self._cards.follow(found, self._passing(detections, look), t)
        unseen = [trace for trace in self._cards.traces if trace.gone == STILL_THERE and trace.seen < t]
        in_mask = project_each(to_mask @ np.linalg.inv(self._to_steady), [trace.quad for trace in unseen])
        hidden = [
            self._blind == t or trace in self._leaning.covered or share > 0.1
            for trace, share in zip(unseen, shares_covered(look.arms, in_mask), strict=True)
        ]
        changed += self._cards.expire(zip(unseen, hidden, strict=True), t)
        self.seating.update(self._cards.lying, self._to_steady, t)
        self.recent.add(t, look.arms, detections.in_view, self._to_steady @ detections.window.to_picture)
        return changed

    def _passing(self, detections: Detections, look: Look) -> list[Sighting]:
        """Every card on the move since the last look, whether it was read or not."""
        if look.paper is None:
            return []
        if detections.window is not self._window:
            self._window, self._streaks = detections.window, Streaks()
        to_steady, size = self._to_steady @ detections.window.to_picture, CARD_PX / detections.window.scale
        sightings = []
        for t, quads, readings, paper in filter(None, (look.skipped, (detections.t, look.passing, (), look.paper))):
            outlined = _places(self._to_steady, np.array([centre_of(quad) for quad in quads]))
            streaks = _places(to_steady, self._streaks.find(paper))
            streaks = [at for at in streaks if all(abs(at - other) > size * 0.8 for other in outlined)]
            names = zip_longest((*outlined, *streaks), map(name_in_flight, readings))
            sightings += [Sighting(t, at, size, odds) for at, odds in names]
        self._streaks.watch(look.paper, look.arms)
        return sightings

    def _detect(self, look: Look, to_mask: Array) -> list[Placed]:
        """Vision gives the same reading again while a card's pixels stay as they were."""
        readings = [reading for reading in look.readings if reading.kind in SHOWS and not reading.is_ambiguous]
        placed = {key: one for key, one in self._placed_before.items() if one.is_free and not one.is_touched}
        if new := [reading for reading in readings if id(reading) not in placed]:
            quads = [reading.quad for reading in new]
            steadied, arms = project_each(self._to_steady, quads), contacts(look.arms, project_each(to_mask, quads))
            placed |= {id(one): Placed(one, quad, *on) for one, quad, on in zip(new, steadied, arms, strict=True)}
        self._placed_before = {id(reading): placed[id(reading)] for reading in readings}
        return [one for one in self._placed_before.values() if one.shows != Shows.NOTHING or one.is_whole]

    def _of_card_size(self, found: list[Placed]) -> list[Placed]:
        """A card that is held up to the camera is not on the table."""
        layout = self.seating.layout
        if layout is None or not found:
            return found
        quads = project_each(layout.to_table, [one.quad for one in found])
        sized = [one for one, quad in zip(found, quads, strict=True) if 0.7 < width(quad) < 1.4]
        return sized if 2 * len(sized) >= len(found) else found  # or it is the layout that is wrong

    def _hands(self, t: float, arms: Arms, look: Look, from_window: Array, layout: Layout) -> dict[Player, Hand]:
        for player, y in layout.rows.items():
            probes = zip(_ROW_PROBES, self._probed[player], strict=True)
            self._probed[player] = [t if arms.over(complex(x, y)) <= 0.3 else seen for x, seen in probes]
        piles = [complex(x, y) for x, y in layout.piles.tolist()]
        ways = {p: tuple(round(arms.across(at, p), 2) for at in piles if layout.rows) for p in Player}
        holds = {} if layout.rows or look.paper is None else cards_held(look.paper, from_window, layout.depth)
        return {
            p: Hand(tuple(arms.over(at, p) for at in piles), min(self._probed[p]), ways[p], holds.get(p))
            for p in Player
        }


def _places(homography: Array, points: Array) -> list[complex]:
    return [complex(x, y) for x, y in project(homography, points).tolist()] if len(points) else []


def _lying_in(row: float, tracks: tuple[Track, ...], t: float) -> int:
    """How many faces were seen at rest along that line, at this very look."""
    seen = (one for one in tracks if one.seen == t and one.let_go and one.shows == Shows.FACE)
    return sum(abs(one.at.imag - row) < _IN_A_ROW and abs(one.at.real) < _ROW_ENDS for one in seen)


def _without_fans(traces: list[Trace], layout: Layout, told: set[int]) -> list[Trace]:
    """What is read in a secret hand is a clue to whose card it was, and goes no further. The rest join `told`."""
    if layout.rows:
        return traces
    places = zip(traces, layout.on_table(trace.at for trace in traces), strict=True)
    kept = [one for one, at in places if one.id in told or one.shows != Shows.FACE or not layout.is_in_a_hand(at)]
    told.update(one.id for one in kept)
    return kept


def _is_to_be_weighed(trace: Trace, layout: Layout, t: float) -> bool:
    if trace.shows != Shows.FACE or t > trace.since + whose.KEPT_S / 2:
        return False
    if trace.brought is None or t == trace.since:
        return True
    has_waited = trace.grip.is_held and t > trace.since + whose.A_WAIT_S
    return (t <= trace.since + whose.AFTER_S or has_waited) and layout.is_in_centre(layout.on_table([trace.at])[0])


def _as_tracks(traces: list[Trace], homography: Array) -> tuple[Track, ...]:
    quads = project_each(homography, [trace.quad for trace in traces])
    return tuple(
        Track(
            one.id, one.shows, quad, one.odds, one.since, one.seen, one.on_top, one.gone, one.weight, one.let_go,
            one.back_in_view, *(one.brought or Brought()), one.grip.is_touched, one.grip.is_held, one.joker,
        )
        for one, quad in zip(traces, quads, strict=True)
    )  # fmt: skip
