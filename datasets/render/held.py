"""Cards in a hand: one on its way to a pile, or a fan or a pack with a thumb on it."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK
from datasets.render import arms, piles
from datasets.render.stage import Pose, Stage
from referee.capture.arrays import Image, Quad
from referee.vision.geometry import project


def in_flight(stage: Stage, chance: Chance, deck: Deck, index: int, pose: Pose, mark: int) -> Quad:
    """A card that is carried or tossed: nearer the camera, tilted and blurred."""
    width, height = np.multiply(deck.size, chance.uniform(0.5, 0.62))
    quad = project(stage.view, _tilted(pose.corners(-width, -height, width, height), chance, 0.45))
    across = float(np.linalg.norm(quad[1] - quad[0]))
    smear = across * chance.scale(0.02, 0.3)
    blur = (chance.gauss(0, smear), chance.gauss(0, smear))
    stage.paste(deck.picture(index, across), quad, mark, across / 12, chance.uniform(0.7, 1), blur)
    return quad


def fan(stage: Stage, chance: Chance, deck: Deck, arm: Image, at: Pose, first_mark: int) -> list[tuple[int, Quad]]:
    """The hand lies under the cards and its thumb on them. Returns the cards, the lowest first."""
    size, is_pack = chance.uniform(1, 1.35), chance.often(0.25)
    stage.arm(arm, at, size, 8, (0, 0))
    count, step = chance.randint(2, 6), chance.gauss(0, 1.5) if is_pack else chance.uniform(8, 24)
    is_face_up, lean = not is_pack and chance.often(0.75), chance.gauss(0, 30)
    width, height = np.multiply(deck.size, size)
    x, y = at.corners(0, chance.uniform(0, 3), 0, 0)[0]
    flat = [
        Pose(x, y, at.angle + lean + step * (n - count / 2)).corners(-width * 0.4, -height, width * 0.6, 0)
        for n in range(count)
    ]
    cards, shade = [], chance.uniform(0.65, 1)
    for n, corners in enumerate(_tilted(np.concatenate(flat), chance, 0.35).reshape(-1, 4, 2)):
        index, quad = piles.any_face(chance) if is_face_up else BACK, project(stage.view, corners)
        across = float(np.linalg.norm(quad[1] - quad[0]))
        stage.paste(deck.picture(index, across), quad, first_mark + n, across / 50, shade, (0, 0))
        cards.append((index, quad))
    stage.arm(_thumb(arm, chance), at, size, 0, (0, 0))
    return cards


def _thumb(arm: Image, chance: Chance) -> Image:
    """The strip of the hand that stands for it."""
    (x, y), strip = arms.KNUCKLES, np.zeros(arm.shape[:2], np.uint8)
    tip = (x + chance.randint(-15, 15), y - chance.randint(0, 22))
    cv2.line(strip, (x + chance.randint(-22, 22), y + 60), tip, 255, chance.randint(16, 24), cv2.LINE_AA)
    return cv2.merge([*cv2.split(arm)[:3], np.minimum(strip, arm[..., 3])])


def _tilted(corners: Quad, chance: Chance, most: float) -> Quad:
    axis = np.array([np.cos(turn := chance.uniform(0, np.pi)), np.sin(turn)])
    along = (corners - corners.mean(axis=0)) @ axis
    return np.asarray(corners - np.outer(along, axis) * chance.uniform(0, most))
