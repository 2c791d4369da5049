"""The table and the cards that lie still on it. Only what has changed is drawn again."""

import numpy as np

from datasets.decks.deck import Deck
from datasets.render.stage import Pose, Stage
from referee.capture.arrays import Array, Image
from referee.vision.geometry import project

Lying = tuple[int, Pose]  # an index into the deck


class Tabletop:
    def __init__(self, bare: Stage, deck: Deck) -> None:
        self._bare, self._deck = bare.picture, deck
        self._scratch = Stage(bare.picture.copy(), bare.view, bare.shadow)
        self._picture = bare.picture.copy()
        self._boxes: dict[Lying, Array] = {}

    def showing(self, cards: list[Lying]) -> Image:
        """The lowest card comes first. The picture is used again, so it must not be drawn on."""
        if cards == list(self._boxes):
            return self._picture
        before = self._boxes
        self._boxes = {card: before[card] if card in before else self._box(card[1]) for card in cards}
        changed = [box for card, box in (before | self._boxes).items() if (card in before) != (card in self._boxes)]
        changed = changed or list(before.values())  # only their order is new
        (left, top), (right, bottom) = np.min(changed, axis=0)[:2], np.max(changed, axis=0)[2:]
        stale = np.s_[top:bottom, left:right]
        self._scratch.picture[stale] = self._bare[stale]
        for card in cards:
            box = self._boxes[card]
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
                self._scratch.card(self._deck, *card)
        self._picture[stale] = self._scratch.picture[stale]
        return self._picture

    def _box(self, pose: Pose) -> Array:
        """Round a card and its shadow."""
        width, height = self._deck.size
        quad = project(self._scratch.view, pose.corners(-width / 2, -height / 2, width / 2, height / 2))
        pad = 6 + np.linalg.norm(quad[1] - quad[0]) / 25
        return np.asarray(np.maximum([*quad.min(axis=0) - pad, *quad.max(axis=0) + pad], 0), int)
