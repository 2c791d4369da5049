"""Labelled training scenes: piles, fans and loose cards among arms and clutter."""

import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK, JOKER
from datasets.render import arms, camera, tables
from datasets.render.stage import ARM, Pose, Stage
from referee._arrays import Array, Image, Quad
from referee.vision.geometry import area, project

TRAINING_SCENES = 12000
SIZE = 576
_SMALLEST = 2200  # square pixels; no index survives on a smaller card
CARD = 128  # in `Scene.owner`, beside 0 for the table and `ARM`


@dataclass(frozen=True)
class Label:
    index: int  # into `DECK`, or `BACK`
    quad: Quad
    uncovered: float  # the share that no other card lies on
    visible: float  # the share in view, arms and the picture's edge counted too


@dataclass(frozen=True)
class Scene:
    picture: Image
    owner: Image  # a third of the size
    labels: list[Label]


@lru_cache(2)
def _deck(seed: int, held_out: bool) -> Deck:
    return Deck(seed, held_out=held_out)


@lru_cache(4)
def _table(seed: int) -> Image:
    return tables.draw(Chance(f"table {seed}"))


@lru_cache(8)
def _arm(seed: int) -> Image:
    return arms.draw(seed, Chance(seed).random())


def render(seed: int, held_out: bool = False) -> Scene:
    """Neighbouring seeds share a deck, a table and arms, since making those costs more than using them."""
    chance = Chance(f"scene {seed}")
    # Fouls happen on untidy piles whose white edges barely show, so a quarter of all scenes hold little else.
    heaps = seed // 6 % 4 == 0
    strewn = seed // 6 % 4 == 1
    px_per_cm = chance.scale(9, 15) if heaps else chance.scale(12, 22) if strewn else chance.scale(8.5, 21)
    tilt = chance.choice([chance.uniform(0, 20), chance.uniform(0, 58)])
    turn = chance.choice([chance.uniform(0, 360), 90 * chance.randrange(4) + chance.gauss(0, 5)])
    view = camera.view((SIZE, SIZE), px_per_cm, tilt, turn, chance.uniform(950, 1900) / px_per_cm)
    view = _off_centre(view, chance.uniform(-450, 450), chance.uniform(-120, 120))
    shadow = (
        chance.uniform(-1, 1),
        chance.uniform(-1, 1),
        chance.scale(0.02, 0.3) if heaps or strewn else chance.uniform(0.08, 0.55),
    )
    stage = Stage(np.zeros((SIZE, SIZE, 3), np.uint8), view, shadow)
    stage.cover(_table(seed // 3), px_per_cm * chance.scale(0.5, 1.3), Pose(0, 0, chance.choice([0, 90, turn])))
    reach = SIZE / px_per_cm / 2
    _clutter(stage, chance, reach, _table(seed // 3 - 1))
    deck = _deck(seed // 6, held_out)
    cards = _strew(chance, reach) if strewn else _lay_out(stage, chance, reach, deck, heaps)[:250]
    quads = [
        stage.card(deck, index, pose, n + 1, chance.uniform(0.985 if heaps or strewn else 0.95, 1))
        for n, (index, pose) in enumerate(cards)
    ]
    uncovered = np.bincount(stage.owner.ravel(), minlength=256)
    for n in range(chance.choice([0, 0, 1] if strewn else [0, 1, 1, 2, 2, 3]) if cards else 1):
        near = chance.choice(cards)[1] if cards else Pose(0, 0)
        knuckles = Pose(near.x + chance.gauss(0, 6), near.y + chance.gauss(0, 6), chance.uniform(0, 360))
        blur = (chance.gauss(0, 14), chance.gauss(0, 14)) if chance.often(0.4) else (0, 0)
        stage.arm(_arm(seed // 3 + n), knuckles, chance.uniform(0.8, 1.35), chance.uniform(0, 8), blur)
    visible = np.bincount(stage.owner.ravel(), minlength=256)
    frame = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)], np.float32)
    labels = []
    for mark, ((index, _), quad) in enumerate(zip(cards, quads, strict=True), start=1):
        if visible[mark] > 0.1 * area(quad):
            in_frame = cv2.intersectConvexConvex(quad.astype(np.float32), frame)[0]
            labels.append(Label(index, quad, uncovered[mark] / (0.96 * in_frame), visible[mark] / (0.96 * area(quad))))
    picture = stage.picture
    if chance.often(0.1):
        picture = camera.streak(picture, chance.gauss(0, 2.5), chance.gauss(0, 2.5))
    owner = np.where(stage.owner == ARM, ARM, (stage.owner > 0) * CARD).astype(np.uint8)[1::3, 1::3]
    return Scene(camera.Lens(chance, (SIZE, SIZE)).develop(picture), owner, labels)


def _off_centre(view: Array, dx: float, dy: float) -> Array:
    """The view of a patch towards the edge of a wider picture, where cards lean sideways."""
    x, y = project(np.linalg.inv(view), np.array([(SIZE / 2 + dx, SIZE / 2 + dy)]))[0]
    return np.asarray(
        np.array([(1, 0, -dx), (0, 1, -dy), (0, 0, 1)]) @ view @ np.array([(1, 0, x), (0, 1, y), (0, 0, 1)])
    )


def _any_face(chance: Chance) -> int:
    return JOKER if chance.often(0.02) else chance.randrange(52)


def _strew(chance: Chance, reach: float) -> list[tuple[int, Pose]]:
    """Cards dropped in clusters, each over part of another, as on a pile that has spread."""
    cards: list[tuple[int, Pose]] = []
    for _ in range(chance.randint(3, 4)):
        at = complex(chance.uniform(-reach, reach), chance.uniform(-reach, reach)) * 0.6
        angle, spin = chance.uniform(0, 180), chance.choice([8, 25, 60])
        for _ in range(chance.randint(2, 4)):
            cards.append((_any_face(chance), Pose(at.real, at.imag, angle + chance.gauss(0, spin))))
            at += chance.uniform(3.5, 7.5) * np.exp(1j * chance.uniform(0, 2 * np.pi))
    return cards


def _lay_out(stage: Stage, chance: Chance, reach: float, deck: Deck, heaps: bool) -> list[tuple[int, Pose]]:
    width, height = deck.size
    tidy = chance.often(0.55) and not heaps
    across = width * chance.uniform(1.04, 1.6) if tidy else height * chance.uniform(0.9, 1.7)
    down = height * chance.uniform(1.08, 1.6)
    across, down = (height * 1.45, height * 1.45) if heaps else (across, down)
    buried = [chance.randrange(52) for _ in range(5)]
    fill, cards = min(0.9, (15 if heaps else chance.uniform(7, 22)) * across * down / (2 * reach) ** 2), []
    for y in np.arange(-reach * 1.7 + chance.uniform(0, down), reach * 1.7, down):
        for x in np.arange(-reach * 1.7 + chance.uniform(0, across), reach * 1.7, across):
            quad = project(stage.view, Pose(x, y).corners(-width / 2, -height / 2, width / 2, height / 2))
            at = quad.mean(axis=0)
            if at.min() < 10 or at.max() > SIZE - 10 or area(quad) < _SMALLEST or not chance.often(fill):
                continue
            angle = chance.gauss(0, 4) if tidy else chance.uniform(0, 180)
            style = (
                "heap"
                if heaps
                else chance.choice(["single", "stock", "stock", "single", "heap", "heap", "heap", "fan"])
            )
            depth = {"single": 0, "heap": chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 7, 19])}.get(
                style, chance.choice([1, 1, 2, 2, 4])
            )
            depth += heaps
            slip, spin = (chance.uniform(0.2, 0.9), chance.uniform(5, 26)) if style == "heap" else (0.14, 2)
            step = chance.uniform(0.5, 2.6) * chance.choice([-1, 1]) if style == "fan" else 0
            face_down = style == "stock" or (style == "fan" and chance.often(0.5))
            for layer in range(depth, -1, -1):
                under = BACK if face_down else chance.choice(buried)
                top = BACK if style != "heap" and chance.often(0.16) else _any_face(chance)
                pose = Pose(
                    x + chance.gauss(0, slip),
                    y + chance.gauss(0, slip) - step * layer,
                    angle + chance.gauss(0, spin) + 180 * chance.randrange(2),
                )
                cards.append((under if layer else top, pose))
    return cards


def _clutter(stage: Stage, chance: Chance, reach: float, texture: Image) -> None:
    """Mats, mugs, phones and paper: things with edges that are not cards."""
    for _ in range(chance.choice([0, 0, 1, 2, 4])):
        sprite = np.zeros((96, 96, 4), np.uint8)
        sprite[..., :3] = texture[:96, :96] if chance.often(0.4) else chance.choice([chance.colour(), (240, 240, 240)])
        width = height = chance.scale(1.5, 18)
        if chance.often(0.4):
            cv2.circle(sprite, (48, 48), chance.randint(10, 40), chance.colour(), chance.choice([-1, 3]))
            sprite[..., 3] = cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 46, 255, -1, cv2.LINE_AA)
        else:
            height = min(width * chance.scale(0.2, 3), 22)
            sprite[1:-1, 1:-1, 3] = 255
        pose = Pose(chance.uniform(-reach, reach), chance.uniform(-reach, reach), chance.uniform(0, 180))
        stage.paste(sprite, project(stage.view, pose.corners(-width, -height, width, height)), 0, 3, 1, (0, 0))


def save(seed: int, folder: Path, held_out: bool = False) -> None:
    """Writes the labels last, so a scene that has them is whole and need not be made again."""
    path = folder / f"{seed:06}.json"
    if path.exists():
        return
    scene = render(seed, held_out)
    cv2.imwrite(str(path.with_suffix(".jpg")), scene.picture, [cv2.IMWRITE_JPEG_QUALITY, Chance(seed).randint(45, 95)])
    cv2.imwrite(str(path.with_suffix(".png")), scene.owner)
    rows = [[c.index, c.quad.round(2).tolist(), round(c.uncovered, 3), round(c.visible, 3)] for c in scene.labels]
    path.with_suffix(".part").write_text(json.dumps(rows))
    path.with_suffix(".part").replace(path)


def save_many(seeds: range, folder: Path, held_out: bool = False) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        saving = pool.map(partial(save, folder=folder, held_out=held_out), seeds, chunksize=30)
        for _ in track(saving, "Rendering", len(seeds)):
            pass


def load(path: Path) -> Scene:
    labels = [
        Label(index, np.array(quad, np.float32), *shares) for index, quad, *shares in json.loads(path.read_text())
    ]
    picture = np.asarray(cv2.imread(str(path.with_suffix(".jpg"))))
    return Scene(picture, np.asarray(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE)), labels)
