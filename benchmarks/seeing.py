"""The networks on hands and decks that were left out of training."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import typer

from benchmarks import reliability
from datasets.chance import Chance
from datasets.decks import printed
from datasets.decks.deck import Deck
from datasets.render import arms, camera, hand_photos, piles, scenes, tables
from datasets.render.labels import MOSTLY_HIDDEN, index_only
from datasets.render.people import Person
from datasets.render.stage import ARM, Pose, Stage
from referee.capture.arrays import Image
from referee.vision.coding import FINDER_SIZE, Kind
from referee.vision.geometry import overlap, project
from referee.vision.networks import Reading, confirm, find_cards, read_card
from referee.vision.runtimes import Networks
from referee.vision.survey import survey

_FIRST_SEED = 800_000  # far from those of training and its validation
_SIZE = (FINDER_SIZE[0] * 3, FINDER_SIZE[1] * 3)
_PX_PER_CM = 13.5  # as when a 720p camera takes in a game of Spit
_TONES = (0.2, 1.4, 2.6, 3.8)
_WRIST = arms.KNUCKLES[1] + 95


class Guess(NamedTuple):
    confidence: float
    right: bool
    right_rank: bool


def _table(chance: Chance) -> Stage:
    view = camera.view(_SIZE, _PX_PER_CM, chance.uniform(0, 45), chance.uniform(0, 360), 85)
    shadow = (chance.uniform(-1, 1), chance.uniform(-1, 1), chance.uniform(0.1, 0.4))
    stage = Stage(np.zeros((*_SIZE[::-1], 3), np.uint8), view, shadow)
    stage.cover(tables.draw(chance, kind=chance.choice(tables.UNUSUAL) if chance.often(0.3) else None), 10, Pose(0, 0))
    return stage


def _photographed(stage: Stage, chance: Chance) -> Image:
    return camera.compressed(camera.Lens(chance, _SIZE, 0.5).develop(stage.picture), 80)


def hands(folder: Path, networks: Networks) -> None:
    """Each photo in four skin tones, over cards or a bare table. The hand is measured up to its wrist."""
    found, marked = {tone: list[bool]() for tone in _TONES}, []
    for number, photo in enumerate(hand_photos.listed(folder, held_out=True)):
        chance, deck = Chance(f"hands {number}"), Deck(_FIRST_SEED + number // 8, held_out=True)
        for n, tone in enumerate(_TONES):
            stage = _table(chance)
            for _ in range(chance.choice([0, 8])):
                stage.card(
                    deck, chance.randrange(52), Pose(chance.gauss(0, 14), chance.gauss(0, 12), chance.gauss(0, 40))
                )
            arm = Person(_FIRST_SEED + number * len(_TONES) + n, tone).photographed_arm(photo)
            at, lift = Pose(chance.gauss(0, 7), chance.gauss(0, 7), chance.uniform(0, 360)), chance.uniform(0, 8)
            alone = Stage(stage.picture.copy(), stage.view, stage.shadow)
            stage.arm(arm, at, 1.05, lift, (0, 0))
            arm[_WRIST:] = 0
            alone.arm(arm, at, 1.05, lift, (0, 0))
            window = cv2.resize(_photographed(stage, chance), FINDER_SIZE, interpolation=cv2.INTER_AREA)
            mask = networks.run(find_cards(window)).arms > 127
            found[tone].append(bool(mask[alone.owner[6::12, 6::12] == ARM].mean() >= 0.5))
            marked.append(mask[stage.owner[6::12, 6::12] == 0].mean())
    every = [flag for flags in found.values() for flag in flags]
    by_tone = ", ".join(str(sum(flags)) for flags in found.values())
    print(f"hands at least half marked: {_share(every)}; from the darkest skin to the lightest: {by_tone}")
    print(f"bare table marked: {np.mean(marked):.2%}")


def _guess(reading: Reading, index: int) -> Guess:
    suit, rank = divmod(index, 13)
    right_rank = reading.kind == Kind.FACE and reading.rank == rank
    return Guess(reading.confidence, right_rank and reading.suit == suit, right_rank)


def sprawling_tops(count: int, networks: Networks) -> Iterator[Guess]:
    """Nine piles of 3 to 12 cards a picture. Of the cards found at a pile, the one most in view is its top."""
    places = [(x, y) for x in (-18, 0, 18) for y in (-18, 0, 18)]
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        chance, deck = Chance(f"piles {seed}"), Deck(seed, held_out=True)
        stage, tops = _table(chance), []
        for x, y in places:
            for index, pose in piles.sprawl(chance, x, y, chance.sample(range(52), chance.randint(3, 12))):
                quad = stage.card(deck, index, pose, shade=chance.uniform(0.985, 1))
            tops.append((index, quad))
        picture = _photographed(stage, chance)
        readings = [networks.run(confirm(picture, one)) for one in networks.run(survey(picture, (1,), digs=True))]
        for place, (index, quad) in zip(places, tops, strict=True):
            if (quad > 0).all() and (quad < _SIZE).all():
                pile = project(stage.view, Pose(*place).corners(-6, -6, 6, 6))
                there = [reading for reading in readings if overlap(reading.quad, pile) > 0.1]
                yield _guess(max(there, key=lambda reading: reading.clear), index) if there else Guess(0, False, False)


def hard_cards(count: int, networks: Networks, photos: Path | None) -> tuple[list[Guess], list[Guess]]:
    """Faces in scenes like those of training, read from their true outlines.

    First those that are at least 40% in view, and then those that show an index and little else.
    """
    guesses: tuple[list[Guess], list[Guess]] = [], []
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        scene = scenes.render(seed, held_out=True, photos=photos)
        in_view = [label for label in scene.labels if label.visible > MOSTLY_HIDDEN]
        for made, labels in zip(guesses, (in_view, index_only(scene.labels)), strict=True):
            for label in (label for label in labels if label.index < printed.JOKER):
                made.append(_guess(networks.run(read_card(scene.picture, label.quad.astype(np.float32))), label.index))
    return guesses


def _share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / max(len(flags), 1):.1%})"


def measure(
    pictures: Annotated[int, typer.Option(min=1, help="Of piles. There are three times as many hard scenes.")] = 120,
    photos: Annotated[Path, typer.Option("--hands", help="Photos of hands on a green screen.")] = hand_photos.FOLDER,
    plot: Annotated[Path | None, typer.Option(help="Draw the reliability plot here. Needs matplotlib.")] = None,
) -> None:
    if not printed.available():
        typer.echo(f"Using made-up decks only. For the printed ones left out of training: {printed.INSTALL}", err=True)
    networks, has_hands = Networks(), bool(hand_photos.listed(photos, held_out=True))
    if has_hands:
        hands(photos, networks)
    else:
        typer.echo(f"There are no photos of hands in {photos}, so the mask is not measured.", err=True)
    in_view, index_only = hard_cards(3 * pictures, networks, photos if has_hands else None)
    guesses = {
        "tops of sprawling piles": list(sprawling_tops(pictures, networks)),
        "covered, blurred and plain cards": in_view,
        "cards that show only an index": index_only,
    }
    for name, made in guesses.items():
        wrong = [not guess.right for guess in made if guess.confidence >= 0.99]
        right, ranks = _share([guess.right for guess in made]), _share([guess.right_rank for guess in made])
        print(f"{name}: {right} right, {ranks} by rank alone; wrong when given at 0.99: {_share(wrong)}")
    if plot:
        reliability.draw(guesses, plot)
