"""What to ask the finder and the reader, and what their answers mean."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.geometry import Shape, area, overlap, project, spun
from referee.vision.indices import log_chances, read_index
from referee.vision.steps import Question, Steps, together

CLEAR = 0.85  # the share in view of a card that counts as uncovered
_LEAST_SCORE = 0.2
_FINDER_IS_SURE, _FINDERS_WORD = 0.6, 1.2  # a score, and what it adds to the logit of a back
_DOUBTFUL = 0.9
_INDEX_WORD, _FACE_WORD = 0.6, 0.8  # the reader sees the index too, so the two opinions are not independent
_INDEX_IS_SURE = 0.95
_REREAD_BEYOND = 3.5  # crop pixels between the outline given and the card found
_SURE_WITHIN = 7.0  # up to this far, a second glance at a plain card tells nothing new


@dataclass(frozen=True)
class Outline:
    quad: Quad
    score: float
    on_top: bool

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.quad)


class Found(NamedTuple):
    """All that the finder makes of one window."""

    outlines: list[Outline]  # the likeliest first
    arms: Image  # 0 to 255, at a quarter of the size
    paper: Image


@dataclass(frozen=True)
class Reading:
    quad: Quad
    logits: Array
    is_named_by_index: bool = False  # surely, although the rest of it is hidden

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.quad)

    @cached_property
    def kinds(self) -> list[float]:
        return _shares(self.logits[coding.KIND])

    @cached_property
    def ranks(self) -> list[float]:
        return _shares(self.logits[coding.RANK])

    @cached_property
    def suits(self) -> list[float]:
        return _shares(self.logits[coding.SUIT])

    @cached_property
    def rank(self) -> int:
        """The likeliest."""
        return self.ranks.index(self.rank_chance)

    @property
    def suit(self) -> int:
        return self.suits.index(max(self.suits))

    @cached_property
    def rank_chance(self) -> float:
        return max(self.ranks)

    @cached_property
    def kind(self) -> Kind:
        """A plain table and a sleeve look alike from close up. The arm mask tells them apart later."""
        best = Kind(self.kinds.index(max(self.kinds)))
        return Kind.TABLE if best == Kind.OTHER and self.kinds[Kind.TABLE] > 0.25 else best

    @cached_property
    def is_ambiguous(self) -> bool:
        """Is it unclear whether there is a card at all, or which way up?"""
        sure = self.kinds[self.kind] if self.is_card else self.kinds[Kind.TABLE] + self.kinds[Kind.OTHER]
        return sure < 0.6

    @cached_property
    def is_card(self) -> bool:
        return self.kind in (Kind.FACE, Kind.BACK)

    @cached_property
    def confidence(self) -> float:
        """That it is a face, and that its likeliest rank and suit are right."""
        return self.kinds[Kind.FACE] * self.rank_chance * max(self.suits)

    @cached_property
    def joker(self) -> float:
        """The chance that it is one."""
        return self.kinds[Kind.FACE] * _chance(self.logits[coding.JOKER])

    @cached_property
    def clear(self) -> float:
        """The share of the card that nothing hides."""
        return _chance(self.logits[coding.CLEAR])

    @property
    def is_whole_face(self) -> bool:
        return self.kind == Kind.FACE and self.clear > CLEAR

    @property
    def is_plain(self) -> bool:
        """A whole face that is easy to read."""
        return self.clear > CLEAR and self.confidence > 0.8

    @property
    def astray(self) -> float:
        """How far the card lay from the outline that it was read in, in crop pixels."""
        return float(sum(map(abs, self.logits[coding.CORNERS].tolist()))) / 8 * coding.CORNER_UNIT

    def is_like(self, other: Reading) -> bool:
        return self.kind == other.kind and (self.kind != Kind.FACE or self.rank == other.rank)

    def outlined_at(self, score: float) -> Reading:
        """From close up a plain back looks like table. The finder sees its edges, so its score is a second opinion."""
        if score < _FINDER_IS_SURE or self.kind == Kind.FACE:
            return self
        logits = self.logits.copy()
        logits[coding.KIND.start + Kind.BACK] += _FINDERS_WORD
        return Reading(self.quad, logits)

    def with_index(self, index: Array | None) -> Reading:
        """Its name, from the index and the whole face together. Where the two disagree, neither is believed."""
        if index is None:
            return self
        logits = self.logits.copy()
        for part in (coding.RANK, coding.SUIT):
            face = log_chances(logits[part])
            is_at_odds = face.argmax() != index[part].argmax() and math.exp(min(face.max(), index[part].max())) > 0.9
            both = np.logaddexp(face, index[part]) if is_at_odds else _INDEX_WORD * index[part] + _FACE_WORD * face
            logits[part] = both
        return Reading(self.quad, logits)

    def as_bare(self) -> Reading:
        logits = self.logits.copy()
        logits[coding.KIND] = np.eye(len(Kind))[Kind.TABLE] * 8
        return Reading(self.quad, logits)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())


def _shares(logits: Array) -> list[float]:
    """`softmax` in plain Python, which is quicker on so few numbers."""
    most = max(values := logits.tolist())
    total = sum(odds := [math.exp(value - most) for value in values])
    return [one / total for one in odds]


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(float(logit) / 2)


def _sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def find_cards(picture: Image) -> Steps[Found]:
    """The picture is of `FINDER_SIZE`."""
    (maps,) = yield [Question("finder", picture)]
    return found_in(maps)


def found_in(maps: Array) -> Found:
    chances = _sigmoid(maps)
    top, under = chances[coding.TOP], chances[coding.UNDER]
    scores = np.minimum(top + under, 1)
    ys, xs = np.nonzero(scores > _LEAST_SCORE)
    cells = zip(*(one.tolist() for one in (scores[ys, xs], ys, xs, maps[: coding.ARMS.start, ys, xs].T)), strict=True)
    outlines: list[Outline] = []
    centres: list[complex] = []
    for score, y, x, said in sorted(cells, key=lambda cell: -cell[0])[:200]:
        code = said[coding.OUTLINE]
        centre, reach = complex(x + code[0], y + code[1]), 0.55 * (1 + min(code[2], code[3]))
        if reach > 0.1 and min([abs(centre - other) for other in centres], default=math.inf) > reach:
            centres.append(centre)
            outlines.append(Outline(coding.decode_outline(code, (x, y)), score, said[coding.TOP] > said[coding.UNDER]))
    return Found(outlines, _mask(chances[coding.ARMS]), _mask(chances[coding.PAPER]))


def _mask(patches: Array) -> Image:
    rows, columns = patches.shape[1:]
    levels = (patches * 255).astype(np.uint8).reshape(4, 4, rows, columns)
    return levels.transpose(2, 0, 3, 1).reshape(rows * 4, columns * 4)


def read_card(picture: Image, quad: Quad, known: Reading | None = None) -> Steps[Reading]:
    """Reads what lies in a rough outline, and again if the card turns out to lie askew of it.

    Mostly it is a `known` card that a hand or a shadow has crossed, and one glance in its exact outline is enough.
    """
    if known and (same := (yield from glance(picture, known.quad))).is_like(known) and same.astray < _REREAD_BEYOND:
        return same
    reading = yield from glance(picture, quad)
    if reading.kind == Kind.SIDEWAYS:
        reading = yield from glance(picture, np.roll(quad, 1, axis=0))
    is_plain = reading.clear > _DOUBTFUL and max(reading.confidence, reading.kinds[Kind.BACK]) > _DOUBTFUL
    if reading.is_card and reading.astray > (_SURE_WITHIN if is_plain else _REREAD_BEYOND):
        reading = yield from glance(picture, reading.quad)
    return reading


def confirm(picture: Image, reading: Reading) -> Steps[Reading]:
    """A slower second opinion: the same card read from its other end, and by its index.

    On an untidy pile the outline may have caught the edges of lower cards, so a doubtful card is
    first tried at other angles.
    """
    if reading.kind == Kind.FACE and reading.confidence < _DOUBTFUL:
        turned = yield from together(read_card(picture, spun(reading.quad, angle)) for angle in (-22, 22))
        reading = max((reading, *turned), key=lambda r: r.confidence * r.clear)
    other = yield from glance(picture, np.roll(reading.quad, 2, axis=0))
    both = Reading((np.roll(reading.quad, 2, axis=0) + other.quad) / 2, (reading.logits + other.logits) / 2)
    return both.with_index((yield from read_index(picture, both.quad))) if both.kind == Kind.FACE else both


def by_its_index(picture: Image, reading: Reading) -> Steps[Reading]:
    """For a card that lies on top, with a hand over much of it."""
    index = yield from read_index(picture, reading.quad)
    both = reading.with_index(index)
    is_sure = index is not None and min(math.exp(index[coding.RANK].max()), both.rank_chance) > _INDEX_IS_SURE
    return Reading(both.quad, both.logits, is_sure)


def glance(picture: Image, quad: Quad) -> Steps[Reading]:
    """One pass of the reader."""
    crop, warp = coding.straighten(picture, quad)
    (logits,) = yield [Question("reader", crop)]
    reading = Reading(quad, logits)
    if not reading.is_card:
        return reading
    corners = coding.CROP_CARD + reading.logits[coding.CORNERS].reshape(4, 2) * coding.CORNER_UNIT
    refined = project(np.linalg.inv(warp), corners).astype(np.float32)
    plausible = cv2.isContourConvex(refined) and area(refined) > 50 and overlap(refined, quad) > 0.3
    return Reading(refined, logits) if plausible else reading
