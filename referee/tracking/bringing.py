"""Whose hand brought a card. A tossed card is let go far from its pile, while a hand that hovers there brings nothing.

A small network watches the arm mask around the card's place for a second and a half, once from each player's side.
`python -m models.bringing` fits it to simulated players.
"""

import io
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from referee._arrays import Array
from referee.tracking.hands import Arms
from referee.tracking.observations import NEVER

WEIGHTS = files(__package__) / "bringing.npz"
MOMENTS = np.arange(-21, 3) / 15  # the seconds that it watches, from when the card first showed
AFTER_S = 0.15
# Where the mask is read, in card widths from the card: closely near it, and coarsely where the cards come from.
ACROSS = np.array([-4.6, -3.5, -2.5, -1.7, -1.1, -0.6, -0.2, 0.2, 0.6, 1.1, 1.7, 2.5, 3.5, 4.6])
ALONG = np.array([-3.8, -2.9, -2.15, -1.55, -1.05, -0.6, -0.2, 0.2, 0.6, 1.05, 1.55, 2.15, 2.9, 3.8])
# A moment's clues are the mask, then those that change sign with x, those that change sign with y, and the rest.
MASK = len(ACROSS) * len(ALONG)
WITH_X, WITH_Y, CLUES = slice(MASK, MASK + 2), slice(MASK + 2, MASK + 5), MASK + 15
FACES = [MASK + n for n in (0, 1, 2, 3, 5, 6, 7)]  # those that tell of loose faces
_DOUBT, _APART = 0.005, 0.8  # two opinions on one card rest partly on the same looks
_NEAR = 4  # card widths; a face that is further off has nothing to do with this card


class Glimpse(NamedTuple):
    """A face that has not come to rest."""

    at: complex
    ranks: Array


class Seen(NamedTuple):
    t: float
    arms: Arms
    glimpses: Sequence[Glimpse]


class Landing(NamedTuple):
    at: complex
    ranks: Array
    since: float  # when it first showed
    was_clear: float  # when its place was last seen without it
    last_came: float  # when the card that lay there before first showed


class Brought(NamedTuple):
    """Chances, in pairs for A and for B."""

    hands: tuple[float, float] = (0, 0)  # that they brought it. What is left is for a card that was there already
    under: tuple[float, float] = (0, 0)  # that they laid another card there first, which nobody saw
    turned: float = 0  # that either took it from a side pile, in Speed

    def after(self, glimpse: "Brought | None") -> "Brought":
        """With a second opinion on whose hand it was, from a glimpse on its way. It cannot move a chance of 0."""
        if glimpse is None or not all(self.hands):
            return self
        a, b = ((now * (then + _DOUBT)) ** _APART for now, then in zip(self.hands, glimpse.hands, strict=True))
        return self._replace(hands=(sum(self.hands) * a / (a + b), sum(self.hands) * b / (a + b)))


Weighing = Callable[[Sequence[Seen], Landing], Brought]
_LAYERS = {name: layer.astype(np.float32) for name, layer in np.load(io.BytesIO(WEIGHTS.read_bytes())).items()}


def weigh(looks: Sequence[Seen], landing: Landing) -> Brought:
    from_a = clues(looks, landing)
    brought, under, from_the_side = scores(np.stack([from_a, turned(from_a)]), _LAYERS).astype(float).clip(-30, 30).T
    hands = np.exp(brought) / (1 + np.exp(brought).sum())
    a, b, is_turned = (1 / (1 + np.exp(-np.append(under, from_the_side.sum())))).tolist()
    return Brought(tuple(hands.tolist()), (a, b), is_turned)


def clues(looks: Sequence[Seen], landing: Landing) -> Array:
    """A row for each moment, as A sees the table. Moments with no look, such as those still to come, are all 0."""
    rows, times = np.zeros((len(MOMENTS), CLUES), np.float32), landing.since + MOMENTS
    cells = Arms.cells(landing.at.real + ACROSS, landing.at.imag + ALONG)
    hidden_s = 0 if landing.was_clear == NEVER else min(landing.since - landing.was_clear, 4)
    latest = np.searchsorted([look.t for look in looks], times + 0.03) - 1
    for row, t, n in zip(rows, times.tolist(), latest.tolist(), strict=True):
        if n >= 0 and t < looks[-1].t + 0.04:
            look = looks[n]
            (way, alike), (other_way, other) = _faces(look, landing)
            row[:MASK] = look.arms.blurred.take(cells)
            row[MASK:] = (
                way.real, other_way.real, way.imag, other_way.imag, landing.at.imag / 2, alike, other, abs(way), 1,
                t - landing.since, min(4 * abs(t - look.t), 2), look.t <= landing.was_clear, hidden_s / 2, not hidden_s,
                look.t < landing.last_came,
            )  # fmt: skip
    rows[:, :MASK] /= 255
    return rows


def turned(rows: Array) -> Array:
    """The same clues as B sees the table."""
    from_b = np.concatenate([rows[..., MASK - 1 :: -1], rows[..., MASK:]], axis=-1)
    from_b[..., WITH_X.start : WITH_Y.stop] *= -1
    return from_b


def scores(rows: Array, layers: dict[str, Array]) -> Array:
    """The network. It gives three logits for the player from whose side it looks. Training passes it tensors."""

    def layer(name: str, inputs: Array) -> Array:
        flat: Array = inputs.reshape(-1, inputs.shape[-1]) @ layers[name][:-1] + layers[name][-1]
        return flat.reshape(*inputs.shape[:-1], -1)

    seen = layer("moment", rows).clip(0)
    for name, apart in (("step", 1), ("reach", 3)):  # each joins three moments that far apart
        before, now, after = (layer(f"{name}{n}", seen) for n in range(3))
        seen = (before[:, : -2 * apart] + now[:, apart:-apart] + after[:, 2 * apart :]).clip(0) + seen[:, 2 * apart :]
    return layer("answer", layer("whole", seen.reshape(len(seen), -1)).clip(0))


def _faces(look: Seen, landing: Landing) -> list[tuple[complex, float]]:
    """The way to the loose face that is most like this card, and to the plainest other, each with how plain it is."""
    same, others = [(0j, 0.0)], [(0j, 0.0)]
    for at, ranks in look.glimpses:
        if abs(way := at - landing.at) < _NEAR:
            alike = min(float(ranks @ landing.ranks / (ranks.max() * landing.ranks.max())), 1)
            (same if alike > 0.2 else others).append((way / 2, alike if alike > 0.2 else float(ranks.max())))
    return [max(faces, key=lambda face: face[1]) for faces in (same, others)]
