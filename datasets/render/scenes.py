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
from datasets.decks.printed import BACK
from datasets.render import arms, camera, hand_photos, piles, tables, things
from datasets.render.people import Person, side_lit
from datasets.render.stage import ARM, Pose, Stage
from referee._arrays import Array, Image, Quad
from referee.vision.geometry import area, overlap, project

TRAINING_SCENES = 12000
SIZE = 576
MOSTLY_HIDDEN = 0.4  # with no more than this share in view
THING, CARD = 64, 128  # in `Scene.owner`, beside 0 for the table and `ARM` for any part of a person
_THING_MARK = 254  # in `Stage.owner`
_INDEX = [(x, y) for x in (0.05, 0.2) for y in (0.05, 0.16, 0.27)]  # where it is printed, in shares of the card


@dataclass(frozen=True)
class Label:
    index: int  # into `DECK`, or `BACK`
    quad: Quad
    uncovered: float  # the share that no other card lies on
    visible: float  # the share in view, arms and the picture's edge counted too
    shows_index: bool  # one of its two corner indices is in view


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


@lru_cache(2)
def _deck(seed: int, held_out: bool, plain: float = 0.16) -> Deck:
    chance = Chance(f"shape {seed}")
    odds = {"plain-back": plain, "long": 0.14, "squat": 0.04, "corner-pips": 0.12}
    designs = tuple(design for design, often in odds.items() if chance.often(often))
    return Deck(seed, held_out=held_out, designs=designs)


@lru_cache(4)
def _table(seed: int) -> Image:
    chance = Chance(f"table {seed}")
    return tables.draw(chance, kind=chance.choice(tables.UNUSUAL) if chance.often(0.3) else None)


def _smooth_table(chance: Chance) -> Image:
    return tables.draw(chance, 320, chance.choice(["worn", "worn", "plain"]))


@lru_cache(8)
def _arm(seed: int, photos: Path | None, held_out: bool) -> Image:
    chance = Chance(seed)
    if photos and chance.often(0.7):
        return Person(seed).photographed_arm(chance.choice(hand_photos.listed(photos, held_out)))
    return arms.draw(seed, chance.random()) if chance.often(0.5) else Person(seed).drawn_arm(chance.random())


def render(seed: int, held_out: bool = False, photos: Path | None = None) -> Scene:
    """Neighbouring seeds share a deck, a table and arms, since making those costs more than using them.

    `photos` is a folder for `hand_photos`. Without it every hand is drawn.
    """
    chance = Chance(f"scene {seed}")
    # Fouls happen on untidy piles whose white edges barely show, so a quarter of all scenes hold little else.
    heaps = seed // 6 % 4 == 0
    strewn = seed // 6 % 4 == 1
    # With few cards the exposure is stretched, and a smooth table in uneven light looks much like an arm.
    sparse = seed % 5 == 4
    # Speed is dealt face down. Unless some scenes are too, the finder learns that a back needs a face beside it.
    face_down = not heaps and Chance(f"face down {seed}").often(0.25)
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
    table = _smooth_table(chance) if sparse and chance.often(0.65) else _table(seed // 3)
    stage = Stage(np.zeros((SIZE, SIZE, 3), np.uint8), view, shadow)
    stage.cover(table, px_per_cm * chance.scale(0.5, 1.3), Pose(0, 0, chance.choice([0, 90, turn])))
    reach = SIZE / px_per_cm / 2
    deck = _deck(seed, held_out, plain=0.4) if face_down else _deck(seed // 6, held_out)
    cards = piles.strew(chance, reach) if strewn else piles.lay_out(stage, chance, reach, deck, heaps)[:250]
    cards = cards[: chance.choice([0, 0, 0, 1, 3, 8])] if sparse else cards
    if face_down:
        cards = [(BACK, pose) for _, pose in cards[: chance.choice([6, 12, 30, 250])]]
    decoys = _furnish(stage, chance, seed, reach, deck, cards)
    quads = [
        stage.card(deck, index, pose, n + 1, chance.uniform(0.985 if heaps or strewn else 0.95, 1))
        for n, (index, pose) in enumerate(cards)
    ]
    if holding := chance.often(0.1 if sparse else 0.35):
        pose = Pose(chance.gauss(0, reach / 3), chance.gauss(0, reach / 3), chance.uniform(0, 360))
        cards.append((BACK if chance.often(0.2) else piles.any_face(chance), pose))
        quads.append(_in_flight(stage, chance, deck, *cards[-1], len(cards)))
    uncovered = np.bincount(stage.owner.ravel(), minlength=256)
    for n in range(chance.choice([0, 0, 1] if strewn and not sparse else [0, 1, 1, 2, 2, 3])):
        holds = holding and n == 0
        near = cards[-1][1] if holds else chance.choice(cards)[1] if cards else Pose(0, 0)
        _reach_in(stage, chance, _arm(seed // 2 + n, photos, held_out), near, holds)
    if chance.often(0.1):
        angle = chance.uniform(0, 360)
        x, y = Pose(0, 0, angle).corners(0, reach * chance.uniform(0.4, 1.1), 0, 0)[0]
        stage.head(Person(seed).head(), Pose(x, y, angle), chance.uniform(1, 1.7))
    visible = np.bincount(stage.owner.ravel(), minlength=256)
    frame = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)], np.float32)
    labels = []
    for mark, ((index, _), quad) in enumerate(zip(cards, quads, strict=True), start=1):
        if visible[mark] > 0.1 * area(quad):
            in_frame = cv2.intersectConvexConvex(quad.astype(np.float32), frame)[0]
            shares = uncovered[mark] / (0.96 * in_frame), visible[mark] / (0.96 * area(quad))
            labels.append(Label(index, quad, *shares, index != BACK and _shows_index(stage.owner, mark, quad)))
    picture = camera.lamplight(stage.picture, chance) if chance.often(0.7 if sparse else 0.1) else stage.picture
    if chance.often(0.1):
        picture = camera.streak(picture, chance.gauss(0, 2.5), chance.gauss(0, 2.5))
    marks = stage.owner[1::3, 1::3]
    owner = np.select([marks == ARM, marks == _THING_MARK, marks > 0], [ARM, THING, CARD]).astype(np.uint8)
    if chance.often(0.08):
        picture = camera.bloom(picture, chance.uniform(3, 12), chance.uniform(0.15, 0.5))
    lens = camera.Lens(chance, (SIZE, SIZE), dim=chance.uniform(0.4, 1.3) if chance.often(0.12) else 0)
    return Scene(lens.develop(picture), owner, labels, decoys)


def _shows_index(owner: Image, mark: int, quad: Quad) -> bool:
    for corner, beside, _, below in (quad, np.roll(quad, 2, axis=0)):
        points = np.array([corner + (beside - corner) * x + (below - corner) * y for x, y in _INDEX]).astype(int)
        if points.min() >= 0 and points.max() < SIZE and (owner[points[:, 1], points[:, 0]] == mark).all():
            return True
    return False


def index_only(labels: list[Label]) -> list[Label]:
    """The cards that show an index and little else. One that lies squarely under another would pass for that one."""
    return [
        label
        for number, label in enumerate(labels)
        if label.shows_index
        and label.visible <= MOSTLY_HIDDEN
        and all(overlap(label.quad, above.quad) < 0.5 for above in labels[number + 1 :])
    ]


def _off_centre(view: Array, dx: float, dy: float) -> Array:
    """The view of a patch towards the edge of a wider picture, where cards lean sideways."""
    x, y = project(np.linalg.inv(view), np.array([(SIZE / 2 + dx, SIZE / 2 + dy)]))[0]
    return np.asarray(
        np.array([(1, 0, -dx), (0, 1, -dy), (0, 0, 1)]) @ view @ np.array([(1, 0, x), (0, 1, y), (0, 0, 1)])
    )


def _furnish(stage: Stage, chance: Chance, seed: int, reach: float, deck: Deck, cards: piles.Laid) -> list[Decoy]:
    """Draws what lies beneath the cards: the floor past the table's edge, printing, and things left about."""

    def anywhere() -> Pose:
        return Pose(chance.uniform(-reach, reach), chance.uniform(-reach, reach), chance.uniform(0, 360))

    if chance.often(0.15):
        floor = cv2.convertScaleAbs(_table(seed // 3 - 1), alpha=chance.uniform(0.3, 1))
        edge = Pose(0, 0, chance.uniform(0, 360)).corners(-1.5 * reach, -2.2 * reach, 1.5 * reach, -0.6 * reach)
        stage.paste(cv2.cvtColor(floor, cv2.COLOR_BGR2BGRA), project(stage.view, edge), 0, 2, 1, (0, 0))
    decoys = []
    if chance.often(0.2):
        room = chance.uniform(0, 1.8)
        box = things.printed_box(chance, deck.size[0] + room, deck.size[1] + room)
        for pose in [anywhere() for _ in range(4)] + [pose for _, pose in chance.sample(cards, min(len(cards), 3))]:
            decoys.append(Decoy(stage.thing(box, pose, 0), bare=True))
    for _ in range(chance.choice([0, 0, 1, 2, 3, 4])):
        thing, pose = things.draw(chance), anywhere()
        stage.thing(thing, pose, _THING_MARK)
        width, height = thing.size
        if height > 1.7 * width or chance.often(0.3):  # the finder may outline a card's worth of it
            width = min(width, 8)
            height = 1.45 * width
        decoys.append(Decoy(project(stage.view, pose.corners(-width / 2, -height / 2, width / 2, height / 2)), False))
    return decoys


def _in_flight(stage: Stage, chance: Chance, deck: Deck, index: int, pose: Pose, mark: int) -> Quad:
    """A card that is carried or tossed: nearer the camera, tilted and blurred."""
    width, height = np.multiply(deck.size, chance.uniform(0.5, 0.58))
    flat = pose.corners(-width, -height, width, height)
    axis = np.array([np.cos(turn := chance.uniform(0, np.pi)), np.sin(turn)])
    along = (flat - flat.mean(axis=0)) @ axis
    quad = project(stage.view, flat - np.outer(along, axis) * chance.uniform(0, 0.45))
    across = float(np.linalg.norm(quad[1] - quad[0]))
    smear = across * chance.scale(0.02, 0.25)
    blur = (chance.gauss(0, smear), chance.gauss(0, smear))
    stage.paste(deck.picture(index, across), quad, mark, across / 12, chance.uniform(0.75, 1), blur)
    return quad


def _reach_in(stage: Stage, chance: Chance, arm: Image, near: Pose, holding: bool) -> None:
    angle, away = chance.uniform(0, 360), chance.uniform(5, 8) if holding else chance.gauss(0, 7)
    x, y = Pose(near.x, near.y, angle).corners(0 if holding else chance.gauss(0, 6), away, 0, 0)[0]
    blur = (chance.gauss(0, 16), chance.gauss(0, 16)) if chance.often(0.4) else (0, 0)
    size = chance.uniform(0.8, 1.35) if chance.often(0.88) else chance.uniform(1.35, 2.2)
    arm = arm[:, :: chance.choice([-1, 1])].copy()
    stage.arm(
        side_lit(arm, chance) if chance.often(0.65) else arm, Pose(x, y, angle), size, chance.uniform(0, 9) * size, blur
    )


def save(seed: int, folder: Path, held_out: bool = False, photos: Path | None = None) -> None:
    """Writes the labels last, so a scene that has them is whole and need not be made again."""
    path = folder / f"{seed:06}.json"
    if path.exists():
        return
    scene = render(seed, held_out, photos)
    cv2.imwrite(str(path.with_suffix(".jpg")), scene.picture, [cv2.IMWRITE_JPEG_QUALITY, Chance(seed).randint(45, 95)])
    cv2.imwrite(str(path.with_suffix(".png")), scene.owner)
    rows = [
        [c.index, c.quad.round(2).tolist(), round(c.uncovered, 3), round(c.visible, 3), c.shows_index]
        for c in scene.labels
    ]
    decoys = [[decoy.quad.round(2).tolist(), decoy.bare] for decoy in scene.decoys]
    path.with_suffix(".part").write_text(json.dumps({"cards": rows, "decoys": decoys}))
    path.with_suffix(".part").replace(path)


def save_many(seeds: range, folder: Path, held_out: bool = False, photos: Path | None = None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        saving = pool.map(partial(save, folder=folder, held_out=held_out, photos=photos), seeds, chunksize=30)
        for _ in track(saving, "Rendering", len(seeds)):
            pass


def load(path: Path) -> Scene:
    saved = json.loads(path.read_text())
    labels = [Label(index, np.array(quad, np.float32), *rest) for index, quad, *rest in saved["cards"]]
    decoys = [Decoy(np.array(quad, np.float32), bare) for quad, bare in saved["decoys"]]
    picture = np.asarray(cv2.imread(str(path.with_suffix(".jpg"))))
    return Scene(picture, np.asarray(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE)), labels, decoys)
