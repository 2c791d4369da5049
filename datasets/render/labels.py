"""A scene with its labels, in memory and on disk."""

import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from datasets.chance import Chance
from referee.capture.arrays import Image, Quad
from referee.vision.geometry import overlap

SIZE = 576
MOSTLY_HIDDEN = 0.4  # with no more than this share in view
THING, CARD = 64, 128  # in `Scene.owner`, beside 0 for the table and `ARM` for any part of a person


@dataclass(frozen=True)
class Label:
    index: int  # into `DECK`, or `BACK`
    quad: Quad
    uncovered: float  # the share that no other card lies on
    visible: float  # the share in view, arms and the picture's edge counted too
    indices: tuple[bool, ...]  # whether the index at its first corner is in view, and that at its third


@dataclass(frozen=True)
class Decoy:
    """An outline round something that is no card. Cards and arms may lie over it."""

    quad: Quad
    bare: bool  # it is printed on the table


@dataclass(frozen=True)
class Scene:
    picture: Image
    owner: Image  # a third of the size
    labels: list[Label]
    decoys: list[Decoy]


def index_only(labels: list[Label]) -> list[Label]:
    """The cards that show an index and little else. One that lies squarely under another would pass for that one."""
    return [
        label
        for number, label in enumerate(labels)
        if any(label.indices)
        and label.visible <= MOSTLY_HIDDEN
        and all(overlap(label.quad, above.quad) < 0.5 for above in labels[number + 1 :])
    ]


def save(render: Callable[[int], Scene], folder: Path, seed: int) -> None:
    """Writes the labels last, so a scene that has them is whole and need not be made again."""
    path = folder / f"{seed:06}.json"
    if path.exists():
        return
    scene = render(seed)
    cv2.imwrite(str(path.with_suffix(".jpg")), scene.picture, [cv2.IMWRITE_JPEG_QUALITY, Chance(seed).randint(45, 95)])
    cv2.imwrite(str(path.with_suffix(".png")), scene.owner)
    rows = [
        [c.index, c.quad.round(2).tolist(), round(c.uncovered, 3), round(c.visible, 3), c.indices] for c in scene.labels
    ]
    decoys = [[decoy.quad.round(2).tolist(), decoy.bare] for decoy in scene.decoys]
    path.with_suffix(".part").write_text(json.dumps({"cards": rows, "decoys": decoys}))
    path.with_suffix(".part").replace(path)


def save_many(render: Callable[[int], Scene], folder: Path, seeds: range) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for _ in track(pool.map(partial(save, render, folder), seeds, chunksize=30), "Rendering", len(seeds)):
            pass


def load(path: Path) -> Scene:
    saved = json.loads(path.read_text())
    labels = [Label(index, np.array(quad, np.float32), *rest) for index, quad, *rest in saved["cards"]]
    decoys = [Decoy(np.array(quad, np.float32), bare) for quad, bare in saved["decoys"]]
    picture = np.asarray(cv2.imread(str(path.with_suffix(".jpg"))))
    return Scene(picture, np.asarray(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE)), labels, decoys)
