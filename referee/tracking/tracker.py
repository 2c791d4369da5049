"""The tracking stage: what vision found in one frame goes in, and an `Observation` comes out."""

from collections import deque
from dataclasses import replace

import numpy as np

from referee._arrays import Array, Image
from referee.rules.cards import Player
from referee.slap.strikes import MotionMeter
from referee.tracking import bringing
from referee.tracking.bringing import Brought, Glimpse, Landing, Seen
from referee.tracking.cards import SHOWS, CardTracks, Placed, Trace
from referee.tracking.hands import Arms
from referee.tracking.layout import Finding, Layout
from referee.tracking.leaning import A_HANDFUL, Leaning
from referee.tracking.observations import NEVER, STILL_THERE, Hand, Observation, Shows, Track, by_rank
from referee.tracking.seating import Seating
from referee.tracking.steadying import NUDGE, camera_move
from referee.vision.detections import Detections, Look
from referee.vision.geometry import centre_of, project, share_covered, width
from referee.vision.networks import Reading

_GAP_S = 0.4  # a card can be played between two looks this far apart
_ROW_PROBES = np.linspace(-2.7, 2.7, 7).tolist()


class Tracker:
    def __init__(self, find: Finding, weigh: bringing.Weighing = bringing.weigh) -> None:
        self.seating, self._weigh = Seating(find), weigh
        self._cards, self._meter, self._leaning = CardTracks(), MotionMeter(), Leaning()
        self._to_steady = np.eye(3)  # from the picture to the picture as it was before the camera moved
        self._placed_before: dict[int, Placed] = {}
        self._looks: deque[Seen] = deque(maxlen=2 * len(bringing.MOMENTS))
        self._mask: tuple[Image, Array] | None = None
        self._probed = {player: [NEVER] * len(_ROW_PROBES) for player in Player}
        self._looked: float | None = None
        self._blind, self._serial = NEVER, 0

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
        if layout.rows:
            self._meter.keep(detections.t, detections.picture, from_window, layout.piles)
        movements = () if motion_since is None else self._meter.measure(motion_since)
        if changed is None or detections.look is None:
            return replace(observation, movements=movements)
        if layout.serial != self._serial:
            self._serial, changed = layout.serial, self._cards.traces
            self._looks.clear()
        hands = self._hands(detections.t, detections.look.arms, from_window, layout)
        tracks = self._placed(changed, layout, detections.t)
        return replace(
            observation,
            tracks=tracks,
            hands=hands,
            to_picture=np.linalg.inv(to_table),
            blind=self._blind,
            movements=movements,
        )

    def _look(self, detections: Detections, look: Look) -> list[Trace]:
        t, to_mask = detections.t, np.diag([0.25, 0.25, 1]) @ detections.window.from_picture
        found = self._detect(look, to_mask)
        faces = [one for one in found if one.shows == Shows.FACE and one.is_free]
        known = [trace for trace in self._cards.lying if trace.shows == Shows.FACE and trace.let_go]
        if move := camera_move(faces, known):
            self._to_steady, self._placed_before = move[0] @ self._to_steady, {}
            self._blind = t if move[1] >= NUDGE else self._blind
            found = self._detect(look, to_mask)
        is_blind = all(one.shows == Shows.NOTHING for one in found) and len(known) > 1
        was_blind = self._looked is not None and t - self._looked > _GAP_S
        self._looked, self._blind = t, t if is_blind or was_blind else self._blind
        found = self._leaning.believed(found, self._cards.lying, t)
        changed = self._cards.follow([] if is_blind and len(known) > A_HANDFUL else self._of_card_size(found), t)
        steady_to_mask = to_mask @ np.linalg.inv(self._to_steady)
        unseen = [trace for trace in self._cards.traces if trace.gone == STILL_THERE and trace.seen < t]
        hidden = [
            self._blind == t
            or trace in self._leaning.covered
            or share_covered(look.arms, project(steady_to_mask, trace.quad)) > 0.1
            for trace in unseen
        ]
        changed += self._cards.expire(zip(unseen, hidden, strict=True), t)
        self.seating.update(self._cards.lying, self._to_steady, t)
        return changed

    def _detect(self, look: Look, to_mask: Array) -> list[Placed]:
        """Vision gives the same reading again while a card's pixels stay as they were."""

        def placed(reading: Reading) -> Placed:
            under_arm = share_covered(look.arms, project(to_mask, reading.quad))
            return Placed(reading, project(self._to_steady, reading.quad), under_arm)

        readings = [reading for reading in look.readings if reading.kind in SHOWS and not reading.is_ambiguous]
        kept = {key: one for key, one in self._placed_before.items() if one.is_free}
        self._placed_before = {id(reading): kept.get(id(reading)) or placed(reading) for reading in readings}
        return [one for one in self._placed_before.values() if one.shows != Shows.NOTHING or one.is_whole]

    def _of_card_size(self, found: list[Placed]) -> list[Placed]:
        """A card that is held up to the camera is not on the table."""
        layout = self.seating.layout
        if layout is None or not found:
            return found
        quads = project(layout.to_table, np.concatenate([one.quad for one in found])).reshape(-1, 4, 2)
        sized = [one for one, quad in zip(found, quads, strict=True) if 0.7 < width(quad) < 1.4]
        return sized if 2 * len(sized) >= len(found) else found  # or it is the layout that is wrong

    def _hands(self, t: float, mask: Image, from_window: Array, layout: Layout) -> dict[Player, Hand]:
        is_same = self._looks and self._mask and self._mask[0] is mask and np.array_equal(self._mask[1], from_window)
        arms = self._looks[-1].arms if is_same else Arms(mask, from_window)
        loose = self._cards.loose
        places = layout.on_table(one.at for one in loose)
        self._looks.append(
            Seen(t, arms, [Glimpse(at, one.reading.ranks) for at, one in zip(places, loose, strict=True)])
        )
        self._mask = mask, from_window
        for player, y in layout.rows.items():
            probes = zip(_ROW_PROBES, self._probed[player], strict=True)
            self._probed[player] = [t if arms.over(complex(x, y)) <= 0.3 else seen for x, seen in probes]
        piles = [complex(x, y) for x, y in layout.piles.tolist()]
        ways = {p: tuple(round(arms.across(at, p), 2) for at in piles if layout.rows) for p in Player}
        return {p: Hand(tuple(arms.over(at, p) for at in piles), min(self._probed[p]), ways[p]) for p in Player}

    def _placed(self, traces: list[Trace], layout: Layout, t: float) -> tuple[Track, ...]:
        if not traces:
            return ()
        quads = project(layout.to_table, np.concatenate([trace.quad for trace in traces])).reshape(-1, 4, 2)
        for trace, quad in zip(traces, quads, strict=True):
            if trace.shows != Shows.FACE or t > trace.since + bringing.AFTER_S:
                continue
            at = complex(*centre_of(quad).tolist())
            # What the hands do next tells more, and it matters only in the centre.
            if t == trace.since or (t > trace.since + bringing.AFTER_S / 2 and layout.is_in_centre(at)):
                landing = Landing(at, by_rank(trace.odds), trace.since, *self._cards.before(trace))
                if t == trace.since:  # a card that slides keeps its track, and is then its own glimpse
                    glimpse = trace if trace.brought else self._cards.on_its_way(trace)
                    trace.glimpsed = glimpse.brought if glimpse else None
                trace.brought = self._weigh(list(self._looks), landing).after(trace.glimpsed)
        return tuple(
            Track(
                one.id, one.shows, quad, one.odds, one.since, one.seen, one.on_top, one.gone, one.weight, one.let_go,
                one.back_in_view, *(one.brought or Brought()),
            )
            for one, quad in zip(traces, quads, strict=True)
        )  # fmt: skip
