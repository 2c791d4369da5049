"""Labelled training scenes: piles, fans and loose cards among arms and clutter."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck, any_designs
from datasets.decks.printed import BACK
from datasets.render import arms, camera, hand_photos, held, piles, real, tables, things
from datasets.render.labels import CARD, SIZE, THING, Decoy, Label, Scene
from datasets.render.people import Person, in_coloured_light, side_lit
from datasets.render.stage import ARM, Pose, Stage
from referee.capture.arrays import Array, Image, Quad
from referee.vision.geometry import area, project

TRAINING_SCENES = 12000
_THING_MARK = 254  # in `Stage.owner`
_INDEX = [(x, y) for x in (0.05, 0.2) for y in (0.05, 0.16, 0.27)]  # where it is printed, in shares of the card


@lru_cache(2)
def _deck(seed: int, held_out: bool, photographed: Path | None, plain_back: float = 0) -> Deck:
    chance = Chance(f"shape {seed}")
    designs = any_designs(chance, unusual=0.25) + ("plain-back",) * chance.often(plain_back)
    return Deck(seed, held_out=held_out, designs=designs, photographed=photographed if chance.often(0.07) else None)


@lru_cache(4)
def _table(seed: int) -> Image:
    chance = Chance(f"table {seed}")
    return tables.draw(chance, kind=chance.choice(tables.UNUSUAL) if chance.often(0.3) else None)


def _smooth_table(chance: Chance) -> Image:
    return tables.draw(chance, 320, chance.choice(["worn", "worn", "plain"]))


@lru_cache(8)
def _arm(seed: int, photos: Path | None, held_out: bool) -> Image:
    chance = Chance(seed)
    person = Person(seed, rumpled=chance.often(0.35))
    if photos and chance.often(0.8):
        arm = person.photographed_arm(chance.choice(hand_photos.listed(photos, held_out)), chance.random() ** 2)
    else:
        arm = arms.draw(seed, chance.random()) if chance.often(0.4) else person.drawn_arm(chance.random())
    return in_coloured_light(arm, chance) if chance.often(0.4) else arm


def render(
    seed: int,
    held_out: bool = False,
    photos: Path | None = None,
    people: Path | None = None,
    photographed: Path | None = None,
) -> Scene:
    """Neighbouring seeds share a deck, a table and arms, since making those costs more than using them.

    `photos` is a folder for `hand_photos`. Without it every hand is drawn. `people` is one for `real`, and
    `photographed` one for `Deck`.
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
    focal = chance.uniform(950, 1900)
    if Chance(f"low {seed}").often(0.12):  # a phone that stands on the table
        tilt, focal, px_per_cm = chance.uniform(56, 72), chance.uniform(2000, 2600), chance.scale(14, 26)
    view = camera.view((SIZE, SIZE), px_per_cm, tilt, turn, focal / px_per_cm)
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
    deck = _deck(seed, held_out, None, plain_back=0.3) if face_down else _deck(seed // 6, held_out, photographed)
    cards = piles.strew(chance, reach) if strewn else piles.lay_out(stage, chance, reach, deck, heaps)[:240]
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
        quads.append(held.in_flight(stage, chance, deck, *cards[-1], len(cards)))
    shown = [index for index, _ in cards]
    if chance.often(0.22):
        pose = Pose(chance.gauss(0, reach / 2), chance.gauss(0, reach / 2), chance.uniform(0, 360))
        for index, quad in held.fan(stage, chance, deck, _arm(seed // 2 + 1, photos, held_out), pose, len(cards) + 1):
            shown.append(index)
            quads.append(quad)
    uncovered = np.bincount(stage.owner.ravel(), minlength=256)
    for n in range(chance.choice([0, 0, 1] if strewn and not sparse else [0, 1, 1, 2, 2, 3])):
        holds = holding and n == 0
        near = cards[-1][1] if holds else chance.choice(cards)[1] if cards else Pose(0, 0)
        _reach_in(stage, chance, _arm(seed // 2 + n, photos, held_out), near, holds)
    if people and chance.often(0.3):
        _paste_people(stage, chance, chance.choice(real.frames(people)), px_per_cm)
    if chance.often(0.1):
        angle = chance.uniform(0, 360)
        x, y = Pose(0, 0, angle).corners(0, reach * chance.uniform(0.4, 1.1), 0, 0)[0]
        stage.head(Person(seed).head(), Pose(x, y, angle), chance.uniform(1, 1.7))
    visible = np.bincount(stage.owner.ravel(), minlength=256)
    frame = np.array([(0, 0), (SIZE, 0), (SIZE, SIZE), (0, SIZE)], np.float32)
    labels = []
    for mark, (index, quad) in enumerate(zip(shown, quads, strict=True), start=1):
        if visible[mark] > 0.1 * area(quad):
            in_frame = cv2.intersectConvexConvex(quad.astype(np.float32), frame)[0]
            shares = uncovered[mark] / (0.96 * in_frame), visible[mark] / (0.96 * area(quad))
            ends = quad, np.roll(quad, 2, axis=0)
            labels.append(
                Label(
                    index, quad, *shares, tuple(index != BACK and _shows_index(stage.owner, mark, end) for end in ends)
                )
            )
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
    """The one at its first corner."""
    corner, beside, _, below = quad
    points = np.array([corner + (beside - corner) * x + (below - corner) * y for x, y in _INDEX]).astype(int)
    return bool(points.min() >= 0 and points.max() < SIZE and (owner[points[:, 1], points[:, 0]] == mark).all())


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


def _reach_in(stage: Stage, chance: Chance, arm: Image, near: Pose, holding: bool) -> None:
    angle, away = chance.uniform(0, 360), chance.uniform(5, 8) if holding else chance.gauss(0, 7)
    aside = chance.choice([0, chance.uniform(-7, 7)]) if holding else chance.gauss(0, 6)
    x, y = Pose(near.x, near.y, angle).corners(aside, away, 0, 0)[0]
    blur = (chance.gauss(0, 16), chance.gauss(0, 16)) if chance.often(0.4) else (0, 0)
    size = chance.uniform(0.8, 1.35) if chance.often(0.88) else chance.uniform(1.35, 2.2)
    arm = arm[:, :: chance.choice([-1, 1])].copy()
    stage.arm(
        side_lit(arm, chance) if chance.often(0.65) else arm, Pose(x, y, angle), size, chance.uniform(0, 9) * size, blur
    )


def _paste_people(stage: Stage, chance: Chance, frame: real.RealFrame, px_per_cm: float) -> None:
    """They are not laid flat on the table, since a low camera sees hands from the side."""
    sprite = real.cut_out(frame, chance)[:, :: chance.choice([-1, 1])].copy()
    height, width = np.multiply(sprite.shape[:2], px_per_cm / frame.px_per_cm * chance.scale(0.8, 1.5) / 2)
    middle = Pose(chance.uniform(0.2, 0.8) * SIZE, chance.uniform(0.2, 0.8) * SIZE, chance.uniform(0, 360))
    blur = (chance.gauss(0, 12), chance.gauss(0, 12)) if chance.often(0.25) else (0, 0)
    stage.paste(
        sprite, middle.corners(-width, -height, width, height), ARM, px_per_cm * chance.uniform(0.4, 2), 1, blur
    )
