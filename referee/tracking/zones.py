"""A layout from zones that the players have dragged into place, for a table that cannot be found."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.rules.cards import Pile, Player
from referee.tracking.layout import APART, Finding, Layout, california_layout, speed_layout
from referee.tracking.plane import centred_on, flatten
from referee.vision.geometry import centre_of, project


@dataclass(frozen=True)
class Zones:
    """The middle of each row and centre pile, in pixels of the picture."""

    rows: Mapping[Player, tuple[float, float]]
    piles: Mapping[Pile, tuple[float, float]]

    def moved(self, homography: Array) -> "Zones":
        def move(at: tuple[float, float]) -> tuple[float, float]:
            x, y = project(homography, np.array([at]))[0].tolist()
            return x, y

        return Zones({p: move(at) for p, at in self.rows.items()}, {p: move(at) for p, at in self.piles.items()})

    def layout(self, find: Finding, faces: list[Quad], backs: list[Quad]) -> Layout | None:
        """Stands in for `find`. The cards give only the table's plane, so strays do no harm."""
        if len(faces) + len(backs) < 2 or (flat := flatten(faces + backs)) is None:
            return None
        to_table = self._placed(flat)
        if find is california_layout:
            reach = np.abs(project(to_table, np.array(list(self.rows.values())))[:, 1]).max() + 0.8
            inside = [quad for quad in faces if (np.abs(centre_of(project(to_table, quad))) < (4.5, reach)).all()]
            return california_layout(inside, [], to_table)
        piles = np.array(sorted(project(to_table, np.array(list(self.piles.values()))).tolist()))
        centres = [centre_of(project(to_table, quad)) for quad in faces]
        bare = tuple(n for n, pile in enumerate(piles) if all(np.hypot(*(at - pile)) > 0.9 for at in centres))
        cards = len(faces) + len(backs)
        if find is speed_layout:
            line = np.array([piles[0] - (APART, 0), *piles, piles[1] + (APART, 0)])
            return Layout(to_table, line, cards, len(bare) == 2, tuple(n + 1 for n in bare))
        rows = {player: float(project(to_table, np.array([at]))[0, 1]) for player, at in self.rows.items()}
        stocked = all(any(abs(at[1] - y) < 1 for at in centres) for y in rows.values())
        if not stocked or min(rows[Player.A], -rows[Player.B]) < 1:
            return None
        return Layout(to_table, piles, cards, len(bare) == 2, bare, rows)

    def _placed(self, flat: Array) -> Array:
        near, far = project(flat, np.array([self.rows[Player.A], self.rows[Player.B]]))
        along = (near - far) / max(float(np.hypot(*(near - far))), 1e-6)
        turned = np.array([(along[1], -along[0], 0), (*along, 0), (0, 0, 1)]) @ flat
        return np.asarray(centred_on(project(turned, np.array(list(self.piles.values()))).mean(axis=0)) @ turned)
