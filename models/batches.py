"""Endless training batches, cut from rendered scenes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from datasets.chance import Chance
from datasets.decks.printed import BACK, JOKER
from datasets.render import camera, courts, decoys, scenes
from datasets.render.scenes import Label, Scene
from datasets.render.stage import ARM
from referee._arrays import Array, Image, Quad
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.geometry import area, from_axes, half_axes, overlap, project, width

Batch = dict[str, Tensor]
_FINDER_SIZE = 192
_LARGEST = 68  # the widest card, in pixels, that the finder is to find
_SHUFFLED_CROPS = 2000
_DECOYS = 0.12  # bare patterned tables, for each scene
_COURTS = 0.22  # pictures of court cards, for each scene
_MIRROR = [1, 0, 3, 2]


def _paths(folder: Path, chance: Chance) -> Iterator[Path]:
    while True:
        paths = sorted(folder.glob("*.json"))
        if not paths:
            raise FileNotFoundError(f"no scenes in {folder}: make them with `python -m datasets scenes`")
        chance.shuffle(paths)
        yield from paths


@cache
def _shrunk(path: Path) -> Scene:
    """Kept in memory, at 200 kB each, since decoding would take a third of the finder's training time."""
    scene = scenes.load(path)
    return replace(scene, picture=cv2.resize(scene.picture, (230, 230), interpolation=cv2.INTER_AREA))


def _recoloured(picture: Image, chance: Chance) -> Image:
    vivid = chance.uniform(0.6, 1.25)
    mix = (np.eye(3) * vivid + (1 - vivid) / 3) * (1 + chance.normal(3, 1) * 0.04) * chance.uniform(0.85, 1.15)
    curve = (255 * np.linspace(0, 1, 256) ** chance.scale(0.7, 1.4)).astype(np.uint8)
    return cv2.LUT(cv2.transform(picture, mix), curve)


def _shaded(crop: Image, chance: Chance) -> Image:
    """Now and then a lamp's hard shadow crosses the card. Its edge is not the edge of another card."""
    height, across = crop.shape[:2]
    if chance.often(0.07):  # a lamp mirrored in the varnish turns ink grey
        sheen = np.clip(chance.clouds(across, height, 2) * 0.4 + 0.3, 0, 0.8)[..., None]
        return np.asarray(crop + (crop.max(axis=(0, 1)) - crop) * sheen).astype(np.uint8)
    if not chance.often(0.12):
        return crop
    shadow = (chance.clouds(across, height, chance.randint(2, 3)) > 0.2).astype(np.float32)
    light = 1 - cv2.GaussianBlur(shadow, (0, 0), chance.scale(0.7, 5)) * chance.uniform(0.2, 0.62)
    return (crop * light[..., None]).astype(np.uint8)


def _smeared(crop: Image, chance: Chance) -> Image:
    """Now and then a card is still sliding, or the camera shakes."""
    return camera.streak(crop, chance.gauss(0, 5), chance.gauss(0, 5)) if chance.often(0.05) else crop


def _pictures(pictures: list[Image]) -> Tensor:
    return torch.from_numpy(np.concatenate([coding.planes(p) for p in pictures])).to(memory_format=torch.channels_last)


def for_finder(folder: Path, chance: Chance, size: int = 16) -> Iterator[Batch]:
    source = _paths(folder, chance)
    while True:
        pictures, masks, rows, outlines, close_ups = [], [], [], [], []
        for number in range(size):
            # Photos are searched at many sizes, so the finder must learn that a huge pip is not a card.
            close_up = chance.often(0.07)
            scene = (scenes.load if close_up else _shrunk)(next(source))
            picture, arms, warp = _reframed(
                scene, chance, chance.scale(2, 7) if close_up else chance.uniform(0.92, 1.25)
            )
            pictures.append(_recoloured(picture, chance))
            masks.append(arms)
            close_ups.append(close_up)
            for label in scene.labels:
                quad = project(warp, label.quad)
                if np.linalg.det(warp) < 0:
                    quad = quad[_MIRROR]
                centre = quad.mean(axis=0)
                if label.visible > 0.42 and width(quad) < _LARGEST and centre.min() > 0 and centre.max() < _FINDER_SIZE:
                    box = np.concatenate([centre, np.ptp(quad, axis=0)]) / _FINDER_SIZE
                    rows.append([number, coding.TOP if label.uncovered > 0.85 else coding.UNDER, *box])
                    outlines.append(coding.encode_outline(quad))
        table = torch.tensor(np.array(rows, np.float32).reshape(-1, 6))
        yield {
            "pictures": _pictures(pictures),
            "arms": torch.from_numpy(np.stack(masks)) / 255,
            "close_up": torch.tensor(close_ups),
            "batch_idx": table[:, 0].contiguous(),
            "cls": table[:, 1],
            "bboxes": table[:, 2:],
            "outlines": torch.from_numpy(np.array(outlines, np.float32).reshape(-1, 9)),
        }


def _reframed(scene: Scene, chance: Chance, zoom: float) -> tuple[Image, Image, Array]:
    """The scene zoomed, turned, skewed and perhaps mirrored; its arm mask; and the homography that did it."""
    spin = np.linalg.matrix_power([[0, -1], [1, 0]], chance.randrange(4)) * (chance.choice([-1, 1]), 1)
    skew = np.eye(2) + np.clip(chance.normal(2, 2), -2, 2) * chance.choice([0, 0.06, 0.13, 0.16])
    linear = spin @ skew * zoom * _FINDER_SIZE / scenes.SIZE
    slack = scenes.SIZE * abs(1 - 1 / zoom) / 2
    middle = [scenes.SIZE / 2 + chance.uniform(-slack, slack) for _ in "xy"]
    warp = np.vstack([np.column_stack([linear, _FINDER_SIZE / 2 - linear @ middle]), (0, 0, 1)])

    def warped(picture: Image) -> Image:
        step = scenes.SIZE / len(picture)
        to_scene = np.array([(step, 0, (step - 1) / 2), (0, step, (step - 1) / 2), (0, 0, 1)])
        return cv2.warpAffine(
            picture, (warp @ to_scene)[:2], (_FINDER_SIZE,) * 2, borderValue=cv2.mean(picture[::9, ::9])
        )

    arms = warped((scene.owner == ARM).astype(np.uint8) * 255)
    return warped(scene.picture), cv2.resize(arms, (_FINDER_SIZE // 4,) * 2, interpolation=cv2.INTER_AREA), warp


def for_reader(folder: Path, chance: Chance, size: int = 64) -> Iterator[Batch]:
    waiting: list[tuple[Image, Kind, Label | None, Array, bool]] = []
    for scene in map(scenes.load, _paths(folder, chance)):
        if chance.often(_DECOYS):
            table, quads = decoys.render(chance)
            for quad in quads:
                crop = coding.straighten(table, _jittered(quad, chance, chance.choice([0.2, 0.7])))[0]
                waiting.append((_recoloured(_shaded(crop, chance), chance), Kind.TABLE, None, np.zeros(8), False))
        outlined = [(scene.picture, *outline) for outline in _outlines(scene, chance)]
        for picture, quad, kind, label in (*outlined, *(_courts(chance) if chance.often(_COURTS) else ())):
            mirrored = kind == Kind.FACE and chance.often(0.1)  # as some front cameras give it
            crop, warp = coding.straighten(picture, quad[_MIRROR] if mirrored else quad)
            corners = np.zeros((4, 2), np.float32)
            if label:
                seen = project(warp, label.quad[_MIRROR] if mirrored else label.quad)
                corners = min((np.roll(seen, n, 0) - coding.CROP_CARD for n in (0, 2)), key=lambda c: np.abs(c).sum())
            crop = _recoloured(_shaded(_smeared(crop, chance), chance), chance)
            waiting.append((crop, kind, label, corners.ravel() / coding.CORNER_UNIT, mirrored))
        if len(waiting) >= _SHUFFLED_CROPS:
            crops, kinds, labels, offsets, flipped = zip(
                *(waiting.pop(chance.randrange(len(waiting))) for _ in range(size)), strict=True
            )
            faces = [divmod(c.index, 13) if c and c.index < JOKER else (-1, -1) for c in labels]
            yield {
                "pictures": _pictures(list(crops)),
                "kind": torch.tensor(kinds),
                "suit": torch.tensor([suit for suit, _ in faces]),
                "rank": torch.tensor([rank for _, rank in faces]),
                "joker": torch.tensor([c is not None and c.index == JOKER for c in labels]),
                "mirrored": torch.tensor(flipped).float(),
                "clear": torch.tensor([min(c.visible, 1.0) if c else 0.0 for c in labels]),
                "outlined": torch.tensor([c is not None for c in labels]),
                "corners": torch.from_numpy(np.array(offsets, np.float32)),
            }


def _courts(chance: Chance) -> Iterator[tuple[Image, Quad, Kind, Label]]:
    picture, cards = courts.render(chance)
    for index, quad in cards:
        label = Label(index, quad, 1, 1, shows_index=True)
        for end in (0, 2)[: 1 if index % 13 == 0 else 2]:
            yield picture, _jittered(np.roll(quad, end, axis=0), chance, chance.choice([0.2, 0.5])), Kind.FACE, label


def _outlines(scene: Scene, chance: Chance) -> Iterator[tuple[Quad, Kind, Label | None]]:
    """Outlines as the finder might draw them: mostly on cards, some sideways, some on no card."""
    for label in scenes.index_only(scene.labels):
        if label.uncovered > 0.9 or chance.often(0.5):
            yield _jittered(np.roll(label.quad, 2 * chance.randrange(2), axis=0), chance, 0.35), Kind.FACE, label
    # Where other cards hide most of one, and its index too, it would not be plain which card is meant.
    cards = [c for c in scene.labels if c.visible > (0.25 if c.uncovered > 0.9 else scenes.MOSTLY_HIDDEN)]
    for label in cards:
        # Courts and the tops of untidy piles are the hardest to read, and backs the easiest.
        on_heap = sum(overlap(label.quad, other.quad) > 0.35 for other in scene.labels) > 1
        wanted = 0.4 if label.index == BACK else 1 if on_heap or label.index % 13 in (0, 10, 11, 12) else 0.6
        if label.index == BACK and label.visible > 0.6 and _is_plain(scene.picture, label.quad):
            # Few decks have them, and each must be told from the squares of a cloth and from a printed box.
            yield from ((_jittered(label.quad, chance, amount), Kind.BACK, label) for amount in (0.4, 0.9))
        if label.index < JOKER and label.index % 13 >= 10 and label.visible > 0.85 and chance.often(0.6):
            yield _jittered(np.roll(label.quad, 2 * chance.randrange(2), axis=0), chance, 0.3), Kind.FACE, label
        if not chance.often(wanted if label.visible > 0.6 else wanted / 2):
            continue
        quad = np.roll(label.quad, 2 * chance.randrange(2), axis=0)
        if chance.often(0.035):
            yield _jittered(np.roll(quad, 1, axis=0), chance, 0.6), Kind.SIDEWAYS, None
        else:
            yield (
                _jittered(quad, chance, chance.choice([0.3, 0.6, 1.5 if on_heap else 1.3])),
                Kind.BACK if label.index == BACK else Kind.FACE,
                label,
            )
    if cards and chance.often(0.5):
        like = chance.choice(cards).quad
        size = chance.scale(0.13, 0.65) if chance.often(0.8) else chance.scale(2.2, 5)
        aside = chance.choice([0.1, 0.7])  # the frame printed on a jumbo card looks like a small card
        inside = like.mean(axis=0) + half_axes(like) @ [chance.uniform(-aside, aside) for _ in "xy"]
        axes = half_axes(np.roll(like, chance.often(0.3), 0)) * size
        yield _jittered(from_axes(inside, axes), chance, 1), Kind.OTHER, None
    for number, label in enumerate(scene.labels):
        if 0.25 < label.uncovered < 0.6 and chance.often(0.12):
            yield _jittered(_exposed_end(label, scene.labels[number + 1 :]), chance, 0.7), Kind.OTHER, None
    for _ in range(chance.randint(0, 2) if cards else 0):
        like = chance.choice(scene.labels).quad
        anywhere = np.array([chance.uniform(30, scenes.SIZE - 30) for _ in "xy"])
        quad = from_axes(anywhere if chance.often(0.7) else like.mean(axis=0), half_axes(like))
        if all(overlap(quad, label.quad) < 0.4 for label in scene.labels if label.visible > 0.25):
            marks = _marks(scene, quad)
            if len(marks):
                yield quad, Kind.TABLE if (marks > 0).mean() < 0.15 else Kind.OTHER, None
    for decoy in scene.decoys:
        marks = _marks(scene, decoy.quad)
        if len(marks) * 9 > 0.7 * area(decoy.quad) and (marks == scenes.CARD).mean() < 0.2 and chance.often(0.7):
            quad = _jittered(np.roll(decoy.quad, chance.choice([0, 0, 1, 2, 2]), axis=0), chance, 0.6)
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


def _jittered(quad: Quad, chance: Chance, amount: float) -> Quad:
    turn, zoom = chance.gauss(0, 0.13 * amount), chance.gauss(0, 0.05 * amount)
    bend = np.array([[zoom, -turn], [turn, zoom]]) + chance.normal(2, 2) * 0.05 * amount
    slip = (chance.normal(1, 2) * 0.055 + chance.normal(4, 2) * 0.012) * amount * np.linalg.norm(quad[1] - quad[0])
    return np.asarray(quad + (quad - quad.mean(axis=0)) @ bend.T + slip, np.float32)


CUTTERS: dict[str, Callable[[Path, Chance], Iterator[Batch]]] = {"finder": for_finder, "reader": for_reader}
