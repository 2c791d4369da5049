"""The finder's batches: rendered scenes, and frames of real people."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch

from datasets.chance import Chance
from datasets.render import labels, real
from datasets.render.labels import Scene
from datasets.render.stage import ARM
from models.batches.material import Batch, Material, endlessly, stacked
from models.batches.variations import MIRROR, on_felt, recoloured
from referee.capture.arrays import Array, Image, Quad
from referee.vision import coding
from referee.vision.geometry import project, width

_SIZE = 192
_LARGEST = 68  # the widest card, in pixels, that the finder is to find
_REAL = 0.14  # of the pictures
_ON_FELT = 0.2  # of the rendered ones
_PX_PER_CM = (3.2, 7)  # in the window, at the height of a hand


class _Example(NamedTuple):
    picture: Image
    masks: Image  # its channels are 255 on arms, on cards, and wherever those two are known
    cards: list[tuple[int, Quad]] | None  # each with its class; None if nobody has outlined them


def for_finder(material: Material, chance: Chance, size: int = 16) -> Iterator[Batch]:
    paths = endlessly(material.scenes, chance)
    while True:
        examples = [
            _photographed(chance.choice(real.frames(material.real)), chance)
            if material.real and chance.often(_REAL)
            else _rendered(next(paths), chance)
            for _ in range(size)
        ]
        examples = [_cut_off(one, chance) if chance.often(0.2) else one for one in examples]
        cards = [(n, layer, quad) for n, one in enumerate(examples) for layer, quad in one.cards or ()]
        rows = [[n, layer, *quad.mean(axis=0) / _SIZE, *np.ptp(quad, axis=0) / _SIZE] for n, layer, quad in cards]
        table = torch.tensor(np.array(rows, np.float32).reshape(-1, 6))
        outlines = np.array([coding.encode_outline(quad) for _, _, quad in cards], np.float32)
        masks = np.stack([cv2.resize(one.masks, (_SIZE // 4,) * 2, interpolation=cv2.INTER_AREA) for one in examples])
        yield {
            "pictures": stacked(recoloured(one.picture, chance) for one in examples),
            **dict(zip(("arms", "paper", "counts"), (torch.from_numpy(masks) / 255).unbind(3), strict=True)),
            "outlined": torch.tensor([one.cards is not None for one in examples]),
            "batch_idx": table[:, 0].contiguous(),
            "cls": table[:, 1],
            "bboxes": table[:, 2:],
            "outlines": torch.from_numpy(outlines.reshape(-1, 9)),
        }


@cache
def _shrunk(path: Path) -> Scene:
    """Kept in memory, at 200 kB each, since decoding would take a third of the finder's training time."""
    scene = labels.load(path)
    return replace(scene, picture=cv2.resize(scene.picture, (230, 230), interpolation=cv2.INTER_AREA))


def _rendered(path: Path, chance: Chance) -> _Example:
    # Photos are searched at many sizes, so the finder must learn that a huge pip is not a card.
    is_close = chance.often(0.07)
    scene = (labels.load if is_close else _shrunk)(path)
    zoom = chance.scale(2, 7) if is_close else chance.uniform(0.92, 1.25)
    slack = labels.SIZE * abs(1 - 1 / zoom) / 2
    middle = [labels.SIZE / 2 + chance.uniform(-slack, slack) for _ in "xy"]
    warp = _framing(chance, middle, zoom * _SIZE / labels.SIZE, 90 * chance.randrange(4))

    def warped(picture: Image) -> Image:
        step = labels.SIZE / len(picture)
        return _warped(picture, warp @ np.array([(step, 0, (step - 1) / 2), (0, step, (step - 1) / 2), (0, 0, 1)]))

    cards, by_index = [], set(map(id, labels.index_only(scene.labels)))
    for label in scene.labels:
        quad = project(warp, label.quad)[MIRROR if np.linalg.det(warp) < 0 else slice(None)]
        centre, shows = quad.mean(axis=0), label.visible > labels.MOSTLY_HIDDEN or id(label) in by_index
        if shows and width(quad) < _LARGEST and centre.min() > 0 and centre.max() < _SIZE:
            cards.append((coding.TOP if label.uncovered > 0.85 else coding.UNDER, quad))
    arms, paper = (warped((scene.owner == mark).astype(np.uint8) * 255) for mark in (ARM, labels.CARD))
    counts = np.full_like(arms, 0 if is_close else 255)  # from very near, an arm is only a blur, and so is a bare table
    picture = warped(scene.picture)
    if chance.often(_ON_FELT):
        picture = on_felt(picture, warped((scene.owner == 0).astype(np.uint8) * 255), chance)
    return _Example(picture, cv2.merge([arms, paper, counts]), cards)


def _photographed(frame: real.RealFrame, chance: Chance) -> _Example:
    scale, (height, across) = chance.scale(*_PX_PER_CM) / frame.px_per_cm, frame.marks.shape
    middle = [chance.uniform(0.25, 0.75) * across, chance.uniform(0.3, 0.7) * height]
    warp = _framing(chance, middle, scale, chance.choice([90 * chance.randrange(4), chance.uniform(0, 360)]))
    picture = cv2.GaussianBlur(frame.picture, (0, 0), 0.35 / scale)
    marks = cv2.warpAffine(frame.marks, warp[:2], (_SIZE, _SIZE), flags=cv2.INTER_NEAREST)
    masks = np.dstack([marks >= real.REST_OF_THE_ARM, np.zeros_like(marks), marks != real.DOUBTFUL]) * np.uint8(255)
    picture = _warped(picture, warp)
    if not frame.shows_cards and chance.often(0.4):
        picture = on_felt(picture, cv2.blur((marks < real.REST_OF_THE_ARM) * np.uint8(255), (2, 2)), chance)
        masks[..., 2] = 255
    return _Example(picture, masks, None if frame.shows_cards else [])


def _cut_off(example: _Example, chance: Chance) -> _Example:
    """The window reaches past the picture's edge, and is filled there with one colour."""
    outside, depth = np.zeros((_SIZE, _SIZE), bool), chance.randint(6, _SIZE // 3)
    np.rot90(outside, chance.randrange(4))[:depth] = True
    example.picture[outside], example.masks[outside] = cv2.mean(example.picture)[:3], (0, 0, 255)
    inside = [(layer, quad) for layer, quad in example.cards or () if not outside[tuple(map(int, quad.mean(0)[::-1]))]]
    return example._replace(cards=example.cards and inside)


def _framing(chance: Chance, middle: list[float], scale: float, degrees: float) -> Array:
    """A homography that zooms, turns, skews and perhaps mirrors."""
    spin = cv2.getRotationMatrix2D((0, 0), degrees, scale)[:, :2] * (chance.choice([-1, 1]), 1)
    linear = spin @ (np.eye(2) + np.clip(chance.normal(2, 2), -2, 2) * chance.choice([0, 0.06, 0.13, 0.16]))
    return np.vstack([np.column_stack([linear, _SIZE / 2 - linear @ middle]), (0, 0, 1)])


def _warped(picture: Image, warp: Array) -> Image:
    outside = cv2.mean(picture[::9, ::9]) if picture.ndim == 3 else (0,)
    return cv2.warpAffine(picture, warp[:2], (_SIZE, _SIZE), borderValue=outside)
