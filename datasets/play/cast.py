"""Draws the players, and the cards that they move, over the table."""

import math
from dataclasses import replace

import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK
from datasets.play import thumb
from datasets.play.script import GRIP_CM, HANDS, SIDE, Hand, Key, Script, Spell, between
from datasets.play.shot import Shot, larger
from datasets.render import arms, hand_photos, overhead, people
from datasets.render.stage import Pose, Stage
from referee.capture.arrays import Array, Image
from referee.rules.cards import Card, Player
from referee.vision.geometry import project

Moving = list[tuple[Card, Spell]]
_CURLS = (0.7, 0.05)  # on a card, and flat
_NEAREST = 0.2  # of the way from the lens to the middle of the table; nothing nearer is drawn


def lowest_first(script: Script, t: float) -> list[Hand]:
    """Of two hands that race for a pile, the one that strikes later is on top all the way down."""

    def height(hand: Hand) -> tuple[float, float]:
        struck = max((key.t for key in script.hands[hand] if key.strike and key.t <= t + 0.15), default=0)
        return 0 if struck > t else script.hand(hand, t).lift, struck

    return sorted(HANDS, key=height)


class TidyCast:
    """Arms alone, which grow as they rise but keep their place over the table."""

    def __init__(self, script: Script, shot: Shot, seed: int, deck: Deck, faces: dict[Card, int]) -> None:
        self._script, self._shot, self._deck, self._faces = script, shot, deck, faces
        self._arms: dict[Hand, list[Image]] = {}
        for n, player in enumerate(Player):
            pair = self._arms[Hand(player)] = [arms.draw(seed * 2 + n, curl, shot.hands[n]) for curl in _CURLS]
            self._arms[Hand(player, True)] = [sprite[:, ::-1].copy() for sprite in pair]

    def draw(self, stage: Stage, t: float, moving: Moving) -> None:
        for hand in lowest_first(self._script, t):
            key, before = self._script.hand(hand, t), self._script.hand(hand, t - self._shot.shutter_s)
            dx, dy = np.diff(project(stage.view, np.array([(before.x, before.y), (key.x, key.y)])), axis=0)[0]
            for card, spell in [(card, spell) for card, spell in moving if spell.holder == hand][-3:]:
                stage.card(self._deck, self._faces[card] if spell.face_up else BACK, spell.pose, blur=(dx, dy))
            pose = Pose(key.x, key.y, _bearing(self._script.shoulder(hand), key.x, key.y))
            stage.arm(self._arms[hand][key.flat], pose, larger(key.lift), key.lift, (dx, dy))


class NaturalCast:
    """Dressed people with heads. Whatever rises is seen where the camera would see it, away from its shadow."""

    def __init__(self, script: Script, shot: Shot, seed: int, deck: Deck, faces: dict[Card, int]) -> None:
        self._script, self._shot, self._deck, self._faces = script, shot, deck, faces
        self._arms: dict[Hand, list[Image]] = {}
        self._heads: dict[Player, Image] = {}
        self._thumbs: dict[Player, Image] = {}
        photos = hand_photos.listed(shot.photos, True, "flat") if shot.photos else []
        for n, player in enumerate(Player):
            person = people.Person(seed * 2 + n, shot.hands[n])
            photo = Chance(f"hand {seed} {n}").choice(photos) if photos else None
            pair = [person.photographed_arm(photo, curl) if photo else person.drawn_arm(curl) for curl in _CURLS]
            pair = [sprite[:, :: script.handed(player)].copy() for sprite in pair]
            self._thumbs[player] = overhead.prepared(thumb.draw(pair[0]))
            self._arms[Hand(player)] = [overhead.prepared(sprite) for sprite in pair]
            self._arms[Hand(player, True)] = [sprite[:, ::-1].copy() for sprite in self._arms[Hand(player)]]
            self._heads[player] = overhead.prepared(person.head())

    def draw(self, stage: Stage, t: float, moving: Moving) -> None:
        script, shutter = self._script, self._shot.shutter_s
        for card, spell in moving:
            if not spell.holder:
                was = script.spell(card, t - shutter).pose
                self._card(stage, card, spell, 0, self._blur(was, spell.pose, 0))
        held = script.held(t)
        for hand in lowest_first(script, t):
            self._hand(stage, hand, t, held[hand])
        for player, keys in script.heads.items():
            key = between(keys, t)
            if abs(key.y) < 59:
                pose = Pose(key.x, key.y, 90 - 90 * SIDE[player] - key.x * SIDE[player])
                self._body(stage, self._heads[player], people.CROWN, pose, key.lift, np.zeros(2))

    def _hand(self, stage: Stage, hand: Hand, t: float, held: Moving) -> None:
        key = self._script.hand(hand, t)
        if self._shot.lens_cm and key.lift > self._shot.lens_cm - 2:  # it is flat, and would be seen edge on
            key = replace(key, lift=self._shot.lens_cm - 2)
        blur = self._blur(self._script.hand(hand, t - self._shot.shutter_s), key, key.lift)
        for card, spell in held:
            if not spell.in_palm:
                self._card(stage, card, spell, key.lift, blur)
        # The arm swings about its fingertips.
        x, y = key.x + key.pinch.real, key.y + key.pinch.imag - SIDE[hand.player] * GRIP_CM
        tips = Pose(x, y, _bearing(self._script.shoulder(hand), x, y))
        self._body(stage, self._arms[hand][key.flat], arms.KNUCKLES, _back_from(tips, GRIP_CM), key.lift, blur)
        if palmed := [(card, spell) for card, spell in held if spell.in_palm]:
            for card, spell in palmed:
                self._card(stage, card, spell, key.lift, blur, above=0.5)
            at = _back_from(tips, thumb.SHORT_CM)
            self._body(stage, self._thumbs[hand.player], thumb.TIP, at, key.lift, blur, above=0.5)

    def _card(
        self, stage: Stage, card: Card, spell: Spell, lift: float, blur: Array, above: float | None = None
    ) -> None:
        """It is that far `above` whatever its shadow falls on, if that is not the table."""
        width, height = self._deck.size
        width *= max(abs(math.cos(spell.roll)), 0.08)
        corners = spell.pose.corners(-width / 2, -height / 2, width / 2, height / 2)
        view = self._shot.canvas_view(lift)
        if _depths(view, corners).min() < _NEAREST:
            return
        quad = project(view, corners)
        index = self._faces[card] if spell.face_up == (spell.roll < math.pi / 2) else BACK
        sprite = overhead.prepared(self._deck.picture(index, float(np.linalg.norm(quad[2] - quad[1])) / 1.4))
        overhead.draw(stage.picture, sprite, quad, blur, self._shadow(stage, 0.1 + (above or lift) * 0.3))

    def _body(
        self,
        stage: Stage,
        sprite: Image,
        anchor: tuple[int, int],
        at: Pose,
        lift: float,
        blur: Array,
        above: float | None = None,
    ) -> None:
        (x, y), width, view = anchor, sprite.shape[1], self._shot.canvas_view(lift)
        if self._shot.lens_cm and lift > self._shot.lens_cm - 1:
            return
        for height in range(len(sprite), y, -40):  # an arm that passes the camera is cut short
            corners = at.corners(*(side / arms.PX_PER_CM for side in (-x, -y, width - x, height - y)))
            if _depths(view, corners).min() > _NEAREST:
                shadow = self._shadow(stage, 0.5 + (above or lift) * 0.25)
                overhead.draw(stage.picture, sprite[:height], project(view, corners), blur, shadow)
                return

    def _blur(self, before: Key | Pose, now: Key | Pose, lift: float) -> Array:
        start, end = project(self._shot.view(lift), np.array([(before.x, before.y), (now.x, now.y)]))
        return np.asarray(end - start)

    def _shadow(self, stage: Stage, centimetres: float) -> tuple[float, float, float]:
        dx, dy, depth = stage.shadow
        pixels = centimetres * min(self._shot.size) / 50
        return dx * pixels, dy * pixels, depth


def _bearing(shoulder: complex, x: float, y: float) -> float:
    return float(np.degrees(np.arctan2(x - shoulder.real, shoulder.imag - y)))


def _back_from(tips: Pose, centimetres: float) -> Pose:
    x, y = tips.corners(0, centimetres, 0, 0)[0]
    return Pose(x, y, tips.angle)


def _depths(view: Array, points: Array) -> Array:
    return np.asarray(points @ view[2, :2] + view[2, 2])
