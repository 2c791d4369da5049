"""Outlines, labels and captions. All text here is the referee's own, in ASCII."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Point
from referee.judging.view import TableView
from referee.match.store.marks import Marks
from referee.rules.cards import SIDE, Pile, Player
from referee.vision.geometry import project
from referee.vision.photos import SeenCard

Colour = tuple[int, int, int]  # BGR
_GREEN, _AMBER, _RED, _GREY, _BLUE = (60, 140, 30), (0, 130, 200), (40, 40, 200), (90, 90, 90), (160, 90, 20)
HANDS = {Player.A: (200, 110, 10), Player.B: (10, 95, 215)}
_FONT = cv2.FONT_HERSHEY_DUPLEX
_LOUD = {
    EventType.ILLEGAL: _RED,
    EventType.FOUL: _RED,
    EventType.COUNT: _BLUE,
    EventType.WIN: _GREEN,
    EventType.TOO_LATE: _AMBER,
    EventType.STALEMATE: _AMBER,
    EventType.ROUND_END: _BLUE,
    EventType.SLAP: _GREEN,
}
_CAPTION_S, _LOUD_CAPTION_S = 1.2, 2.5


@dataclass(frozen=True)
class Mark:
    outline: tuple[Point, ...]
    text: str
    at: Point  # the middle of the text
    colour: Colour


def card_mark(card: SeenCard, *, sure: bool = False, in_question: bool = False) -> Mark:
    """With `sure`, the label says how sure, and sits at the edge so that the card can still be read."""
    colour = _RED if in_question else {"back": _GREY, "?": _AMBER}.get(card.card, _GREEN)
    x, y = np.mean(card.corners, axis=0).round().astype(int).tolist()
    if not sure:
        return Mark(card.corners, card.card, (x, y), colour)
    text = "" if card.card == "back" else f"{card.card} {min(int(card.confidence * 100), 99)}%"
    return Mark(card.corners, text, (x, max(y for _, y in card.corners)), colour)


def hand_mark(contact: Contact, *, down: bool) -> Mark:
    """A ring round the hand, labelled at the wrist."""
    wrist, pile = np.array(contact.wrist), np.array(contact.pile)
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = (wrist + pile) / 2 + np.column_stack([np.cos(turn), np.sin(turn)]) * np.hypot(*(wrist - pile)) * 0.5
    outline = tuple((x, y) for x, y in ring.round().astype(int).tolist())
    return Mark(outline, f"{contact.player}{' down' * down}", contact.wrist, HANDS[contact.player])


def draw_mark(picture: Image, mark: Mark, warp: Array | None = None) -> None:
    points = np.array([*mark.outline, mark.at], np.float64)
    points = points if warp is None else project(warp, points)
    height = _text_height(picture) * (3 if warp is not None and warp[0, 0] > 1.8 else 2) // 2
    cv2.polylines(picture, [points[:-1].round().astype(np.int32)], True, mark.colour, max(2, height // 8), cv2.LINE_AA)
    if mark.text and (points[-1] > -height).all() and (points[-1] < np.add(picture.shape[1::-1], height)).all():
        length = cv2.getTextSize(mark.text, _FONT, cv2.getFontScaleFromHeight(_FONT, height), 1)[0][0]
        label(picture, mark.text, points[-1] - (length / 2 + height / 2, height), mark.colour, height)


def draw_cards(picture: Image, cards: Sequence[SeenCard]) -> Image:
    drawn = picture.copy()
    for card in cards:
        draw_mark(drawn, card_mark(card))
    return drawn


def draw_round(picture: Image, t: float, table: TableView | None, calls: list[Event]) -> Image:
    drawn = draw_cards(picture, Marks.of(table).cards)
    if table:
        names = {str(player): (3.9 * side, 2.0 * side) for player, side in SIDE.items()}
        piles = {str(Pile.LEFT): (-2.5, 0), str(Pile.RIGHT): (2.3, 0)} if table.layout.rows else {}
        for name, at in (names | piles).items():
            label(drawn, name, project(table.to_picture, np.array([at]))[0], _BLUE)
    recent = [c for c in calls[-8:] if t - c.called_at < (_LOUD_CAPTION_S if c.type in _LOUD else _CAPTION_S)]
    lines = [(line, call.type) for call in recent[-4:] for line in textwrap.wrap(str(call), 90)]
    for number, (line, kind) in enumerate(lines):
        label(drawn, line, (0, number * _text_height(drawn) * 2.1), _LOUD.get(kind, _GREY))
    return drawn


def label(picture: Image, text: str, top_left: Array | tuple[float, float], colour: Colour, height: int = 0) -> None:
    height = height or _text_height(picture)
    scale, pad = cv2.getFontScaleFromHeight(_FONT, height), height // 2
    length = cv2.getTextSize(text, _FONT, scale, 1)[0][0]
    if length > (room := picture.shape[1] - 2 * pad):
        scale, length = scale * room / length, room
    x, y = int(top_left[0]), int(top_left[1])
    cv2.rectangle(picture, (x, y), (x + length + 2 * pad, y + height + 2 * pad), colour, -1)
    cv2.putText(picture, text, (x + pad, y + height + pad - 2), _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)


def _text_height(picture: Image) -> int:
    return max(11, int(max(picture.shape)) // 70)
