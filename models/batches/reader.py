"""The reader's batches: cards, and things that are none, in outlines as the finder might draw them."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch

from datasets.chance import Chance
from datasets.decks.printed import BACK, JOKER
from datasets.render import decoys, labels
from datasets.render.labels import Label, Scene
from models.batches.material import Batch, Material, endlessly, stacked
from models.batches.variations import MIRROR, jittered, recoloured, shaded, smeared
from referee.capture.arrays import Array, Image, Quad
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.geometry import area, from_axes, half_axes, overlap, project

_SHUFFLED_CROPS = 2000
_DECOYS = 0.12  # bare patterned tables, for each scene
_SAMPLERS = 0.6  # for each scene


def for_reader(material: Material, chance: Chance, size: int = 64) -> Iterator[Batch]:
    waiting: list[tuple[Image, Kind, Label | None, Array, bool]] = []
    samplers = map(labels.load, endlessly(material.samplers or material.scenes, chance))
    for scene in map(labels.load, endlessly(material.scenes, chance)):
        if chance.often(_DECOYS):
            table, quads = decoys.render(chance)
            for quad in quads:
                crop = coding.straighten(table, jittered(quad, chance, chance.choice([0.2, 0.7])))[0]
                waiting.append((recoloured(shaded(crop, chance), chance), Kind.TABLE, None, np.zeros(8), False))
        outlined = [(scene.picture, *outline) for outline in _outlines(scene, chance)]
        if material.samplers and chance.often(_SAMPLERS):
            outlined += _sampled(next(samplers), chance)
        for picture, quad, kind, label in outlined:
            mirrored = kind == Kind.FACE and chance.often(0.1)  # as some front cameras give it
            crop, warp = coding.straighten(picture, quad[MIRROR] if mirrored else quad)
            corners = np.zeros((4, 2), np.float32)
            if label:
                seen = project(warp, label.quad[MIRROR] if mirrored else label.quad)
                corners = min((np.roll(seen, n, 0) - coding.CROP_CARD for n in (0, 2)), key=lambda c: np.abs(c).sum())
            crop = recoloured(shaded(smeared(crop, chance), chance), chance)
            waiting.append((crop, kind, label, corners.ravel() / coding.CORNER_UNIT, mirrored))
        while len(waiting) >= _SHUFFLED_CROPS:
            crops, kinds, cards, offsets, flipped = zip(
                *(waiting.pop(chance.randrange(len(waiting))) for _ in range(size)), strict=True
            )
            faces = [divmod(c.index, 13) if c and c.index < JOKER else (-1, -1) for c in cards]
            yield {
                "pictures": stacked(crops),
                "kind": torch.tensor(kinds),
                "suit": torch.tensor([suit for suit, _ in faces]),
                "rank": torch.tensor([rank for _, rank in faces]),
                "joker": torch.tensor([c is not None and c.index == JOKER for c in cards]),
                "mirrored": torch.tensor(flipped).float(),
                "clear": torch.tensor([min(c.visible, 1.0) if c else 0.0 for c in cards]),
                "outlined": torch.tensor([c is not None for c in cards]),
                "corners": torch.from_numpy(np.array(offsets, np.float32)),
            }


def _sampled(sampler: Scene, chance: Chance) -> Iterator[tuple[Image, Quad, Kind, Label]]:
    for label in sampler.labels:
        quad = jittered(np.roll(label.quad, 2 * chance.randrange(2), axis=0), chance, chance.choice([0.2, 0.5, 1]))
        yield sampler.picture, quad, Kind.BACK if label.index == BACK else Kind.FACE, label


def _outlines(scene: Scene, chance: Chance) -> Iterator[tuple[Quad, Kind, Label | None]]:
    """Outlines as the finder might draw them: mostly on cards, some sideways, some on no card."""
    for label in labels.index_only(scene.labels):
        if label.uncovered > 0.9 or chance.often(0.5):
            yield jittered(np.roll(label.quad, 2 * chance.randrange(2), axis=0), chance, 0.35), Kind.FACE, label
    # Where other cards hide most of one, and its index too, it would not be plain which card is meant.
    cards = [c for c in scene.labels if c.visible > (0.25 if c.uncovered > 0.9 else labels.MOSTLY_HIDDEN)]
    for label in cards:
        # Courts and the tops of untidy piles are the hardest to read, and backs the easiest.
        on_heap = sum(overlap(label.quad, other.quad) > 0.35 for other in scene.labels) > 1
        wanted = 0.4 if label.index == BACK else 1 if on_heap or label.index % 13 in (0, 10, 11, 12) else 0.6
        if label.index == BACK and label.visible > 0.6 and _is_plain(scene.picture, label.quad):
            # Few decks have them, and each must be told from the squares of a cloth and from a printed box.
            yield from ((jittered(label.quad, chance, amount), Kind.BACK, label) for amount in (0.4, 0.9))
        if label.index < JOKER and label.index % 13 >= 10 and label.visible > 0.85 and chance.often(0.6):
            yield jittered(np.roll(label.quad, 2 * chance.randrange(2), axis=0), chance, 0.3), Kind.FACE, label
        if not chance.often(wanted if label.visible > 0.6 else wanted / 2):
            continue
        quad = np.roll(label.quad, 2 * chance.randrange(2), axis=0)
        if chance.often(0.035):
            yield jittered(np.roll(quad, 1, axis=0), chance, 0.6), Kind.SIDEWAYS, None
        else:
            yield (
                jittered(quad, chance, chance.choice([0.3, 0.6, 1.5 if on_heap else 1.3])),
                Kind.BACK if label.index == BACK else Kind.FACE,
                label,
            )
    if cards and chance.often(0.5):
        like = chance.choice(cards).quad
        size = chance.scale(0.13, 0.65) if chance.often(0.8) else chance.scale(2.2, 5)
        aside = chance.choice([0.1, 0.7])  # the frame printed on a jumbo card looks like a small card
        inside = like.mean(axis=0) + half_axes(like) @ [chance.uniform(-aside, aside) for _ in "xy"]
        axes = half_axes(np.roll(like, chance.often(0.3), 0)) * size
        yield jittered(from_axes(inside, axes), chance, 1), Kind.OTHER, None
    for number, label in enumerate(scene.labels):
        if 0.25 < label.uncovered < 0.6 and chance.often(0.12):
            yield jittered(_exposed_end(label, scene.labels[number + 1 :]), chance, 0.7), Kind.OTHER, None
    for _ in range(chance.randint(0, 2) if cards else 0):
        like = chance.choice(scene.labels).quad
        anywhere = np.array([chance.uniform(30, labels.SIZE - 30) for _ in "xy"])
        quad = from_axes(anywhere if chance.often(0.7) else like.mean(axis=0), half_axes(like))
        if all(overlap(quad, label.quad) < 0.4 for label in scene.labels if label.visible > 0.25):
            marks = _marks(scene, quad)
            if len(marks):
                yield quad, Kind.TABLE if (marks > 0).mean() < 0.15 else Kind.OTHER, None
    for decoy in scene.decoys:
        marks = _marks(scene, decoy.quad)
        if len(marks) * 9 > 0.7 * area(decoy.quad) and (marks == labels.CARD).mean() < 0.2 and chance.often(0.7):
            quad = jittered(np.roll(decoy.quad, chance.choice([0, 0, 1, 2, 2]), axis=0), chance, 0.6)
            yield quad, Kind.TABLE if decoy.bare and (marks > 0).mean() < 0.15 else Kind.OTHER, None


def _is_plain(picture: Image, quad: Quad) -> bool:
    middle = coding.straighten(picture, quad)[0][34:94, 28:68]
    return bool(np.median(np.abs(middle - np.median(middle, axis=(0, 1)))) < 4)


def _marks(scene: Scene, quad: Quad) -> Array:
    """What owns each pixel inside an outline."""
    return np.asarray(scene.owner[cv2.fillConvexPoly(np.zeros_like(scene.owner), (quad / 3).astype(np.int32), 1) > 0])


def _exposed_end(label: Label, above: list[Label]) -> Quad:
    """The strip that shows of a card in a fan, which has the shape of a small card on its side."""
    centre, axes = label.quad.mean(axis=0), half_axes(label.quad)
    ends = [from_axes(centre + side * axes[:, 1] * 0.55, axes * (1, 0.45)) for side in (-1, 1)]
    return np.roll(min(ends, key=lambda end: sum(overlap(end, card.quad) for card in above)), 1, axis=0)
