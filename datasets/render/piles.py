"""Where the cards of a training scene lie: in rows, heaps, fans and clusters. The lowest comes first."""

import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK, JOKER
from datasets.render.stage import Pose, Stage
from referee.vision.geometry import area, project

Laid = list[tuple[int, Pose]]
_SMALLEST = 2200  # square pixels; no index survives on a smaller card


def any_face(chance: Chance) -> int:
    return JOKER if chance.often(0.02) else chance.randrange(52)


def sprawl(chance: Chance, x: float, y: float, faces: list[int]) -> Laid:
    """A centre pile in fast play: each card lands at any angle, and the pile walks."""
    cards, slip = [], chance.uniform(0.7, 1.6)
    for face in faces:
        x, y = x + chance.gauss(0, 0.3), y + chance.gauss(0, 0.3)
        cards.append((face, Pose(chance.gauss(x, slip), chance.gauss(y, slip), chance.uniform(0, 360))))
    return cards


def strew(chance: Chance, reach: float) -> Laid:
    """Cards dropped in clusters, each over part of another, as on a pile that has spread."""
    cards: Laid = []
    for _ in range(chance.randint(3, 4)):
        at = complex(chance.uniform(-reach, reach), chance.uniform(-reach, reach)) * 0.6
        angle, spin = chance.uniform(0, 180), chance.choice([8, 25, 60])
        for _ in range(chance.randint(2, 4)):
            cards.append((any_face(chance), Pose(at.real, at.imag, angle + chance.gauss(0, spin))))
            at += chance.uniform(3.5, 7.5) * np.exp(1j * chance.uniform(0, 2 * np.pi))
    return cards


def lay_out(stage: Stage, chance: Chance, reach: float, deck: Deck, heaps: bool) -> Laid:
    width, height = deck.size
    tidy = chance.often(0.55) and not heaps
    across = width * chance.uniform(1.04, 1.6) if tidy else height * chance.uniform(0.9, 1.7)
    down = height * chance.uniform(1.08, 1.6)
    across, down = (height * 1.6, height * 1.6) if heaps else (across, down)
    buried = [chance.randrange(52) for _ in range(5)]
    fill, cards = min(0.9, (15 if heaps else chance.uniform(7, 22)) * across * down / (2 * reach) ** 2), []
    for y in np.arange(-reach * 1.7 + chance.uniform(0, down), reach * 1.7, down):
        for x in np.arange(-reach * 1.7 + chance.uniform(0, across), reach * 1.7, across):
            quad = project(stage.view, Pose(x, y).corners(-width / 2, -height / 2, width / 2, height / 2))
            at = quad.mean(axis=0)
            if at.min() < 10 or at.max() > len(stage.picture) - 10 or area(quad) < _SMALLEST or not chance.often(fill):
                continue
            angle = chance.gauss(0, 4) if tidy else chance.uniform(0, 180)
            style = (
                "heap"
                if heaps
                else chance.choice(["single", "stock", "stock", "single", "heap", "heap", "heap", "fan", "fan"])
            )
            depth = {"single": 0, "heap": chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 7, 19])}.get(
                style, chance.choice([1, 1, 2, 2, 4])
            )
            depth += heaps
            if style == "heap" and chance.often(0.45):
                cards += sprawl(chance, x, y, [*chance.choices(buried, k=min(depth + 2, 9)), any_face(chance)])
                continue
            slip, spin = (chance.uniform(0.2, 0.9), chance.uniform(5, 26)) if style == "heap" else (0.14, 2)
            step = chance.scale(0.4, 2.6) * chance.choice([-1, 1]) if style == "fan" else 0
            face_down = style == "stock" or (style == "fan" and chance.often(0.7))
            for layer in range(depth, -1, -1):
                under = BACK if face_down else chance.choice(buried)
                top = BACK if style != "heap" and chance.often(0.16) else any_face(chance)
                pose = Pose(
                    x + chance.gauss(0, slip),
                    y + chance.gauss(0, slip) - step * layer,
                    angle + chance.gauss(0, spin) + 180 * chance.randrange(2),
                )
                cards.append((under if layer else top, pose))
    return cards
