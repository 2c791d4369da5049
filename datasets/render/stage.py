"""A picture being built up, bottom card first. Positions are centimetres on the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from datasets.decks.deck import Deck
from datasets.render import arms, people
from datasets.render.camera import streak
from datasets.render.things import Thing
from referee.capture.arrays import Array, Image, Quad
from referee.vision.geometry import project

ARM = 255  # in `Stage.owner`, where 0 is the table and cards count up from 1


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    angle: float = 0  # degrees, clockwise

    def corners(self, left: float, top: float, right: float, bottom: float) -> Quad:
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        box = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        return np.asarray(box @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y))


class Stage:
    def __init__(self, picture: Image, view: Array, shadow: tuple[float, float, float]) -> None:
        """`shadow` is the direction in which shadows fall, and their depth."""
        self.picture = picture
        self.owner = np.zeros(picture.shape[:2], np.uint8)
        self.view = view
        self.shadow = shadow

    def cover(self, table: Image, px_per_cm: float, pose: Pose) -> None:
        half = len(table) / px_per_cm / 2
        warp = sprite_warp(table, project(self.view, pose.corners(-half / 8, -half / 8, half / 8, half / 8)))
        warp = warp @ np.array([[8, 0, -3.5 * len(table)], [0, 8, -3.5 * len(table)], [0, 0, 1]])
        cv2.warpPerspective(table, warp, self.picture.shape[1::-1], self.picture, borderMode=cv2.BORDER_REFLECT)

    def card(
        self, deck: Deck, index: int, pose: Pose, mark: int = 1, shade: float = 1, blur: tuple[float, float] = (0, 0)
    ) -> Quad:
        width, height = deck.size
        quad = project(self.view, pose.corners(-width / 2, -height / 2, width / 2, height / 2))
        width_px = float(np.linalg.norm(quad[1] - quad[0]))
        self.paste(deck.picture(index, width_px), quad, mark, max(1, width_px / 55), shade, blur)
        return quad

    def arm(self, sprite: Image, knuckles: Pose, scale: float, lift: float, blur: tuple[float, float]) -> None:
        """`lift` is the height above the table in centimetres, which moves and softens the shadow."""
        cm = scale / arms.PX_PER_CM
        x, y = arms.KNUCKLES
        quad = project(self.view, knuckles.corners(-x * cm, -y * cm, (arms.WIDTH - x) * cm, (arms.LENGTH - y) * cm))
        px_per_cm = float(np.linalg.norm(quad[1] - quad[0])) / (arms.WIDTH * cm)
        self.paste(sprite, quad, ARM, (0.4 + lift * 0.3) * px_per_cm, 1, blur)

    def head(self, sprite: Image, crown: Pose, scale: float) -> None:
        cm, (width, height), (x, y) = scale / arms.PX_PER_CM, people.HEAD_SIZE, people.CROWN
        quad = project(self.view, crown.corners(-x * cm, -y * cm, (width - x) * cm, (height - y) * cm))
        self.paste(sprite, quad, ARM, min(float(np.linalg.norm(quad[1] - quad[0])) / 25, 40), 1, (0, 0))

    def thing(self, thing: Thing, pose: Pose, mark: int) -> Quad:
        width, height = thing.size
        quad = project(self.view, pose.corners(-width / 2, -height / 2, width / 2, height / 2))
        px_per_cm = float(np.linalg.norm(quad[1] - quad[0])) / width
        self.paste(thing.sprite, quad, mark, thing.thickness * 0.3 * px_per_cm, 1, (0, 0))
        return quad

    def paste(self, sprite: Image, quad: Quad, mark: int, drop: float, shade: float, blur: tuple[float, float]) -> None:
        pad = 2 * drop + 2 + max(map(abs, blur)) / 2
        limit = self.picture.shape[1::-1]
        left, top = np.clip(quad.min(axis=0) - pad, 0, limit).astype(int)
        right, bottom = np.clip(quad.max(axis=0) + pad, 0, limit).astype(int)
        size = (int(right - left), int(bottom - top))
        if min(size) < 2:
            return
        layer = streak(cv2.warpPerspective(sprite, sprite_warp(sprite, quad - (left, top)), size), *blur)
        alpha = cv2.extractChannel(layer, 3)
        dx, dy, depth = self.shadow
        shadow = cv2.warpAffine(alpha, np.array([[1, 0, dx * drop], [0, 1, dy * drop]], np.float32), size)
        shadow = cv2.blur(shadow, (int(drop) * 2 + 1,) * 2)
        cover = alpha.astype(np.float32) / 255
        patch = self.picture[top:bottom, left:right]
        lit = cv2.cvtColor(255 - cv2.convertScaleAbs(shadow, alpha=depth), cv2.COLOR_GRAY2BGR)
        colour = cv2.convertScaleAbs(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), alpha=shade)
        patch[:] = cv2.blendLinear(colour, cv2.multiply(patch, lit, scale=1 / 255), cover, 1 - cover)
        self.owner[top:bottom, left:right][alpha > 127] = mark


def sprite_warp(sprite: Image, quad: Quad) -> Array:
    height, width = sprite.shape[:2]
    source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    return cv2.getPerspectiveTransform(source, quad.astype(np.float32))
