"""Outlines, labels and captions."""

import textwrap

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.judging.events import Event, EventType
from referee.rules.cards import DECK, Pile
from referee.tracking.views import SIDE, Shows, TableView
from referee.vision.geometry import project
from referee.vision.photos import SeenCard

_Colour = tuple[int, int, int]
_GREEN, _AMBER, _RED, _GREY, _BLUE = (60, 140, 30), (0, 130, 200), (40, 40, 200), (90, 90, 90), (160, 90, 20)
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


def draw_cards(picture: Image, cards: list[SeenCard]) -> Image:
    drawn = picture.copy()
    for card in cards:
        colour = {"back": _GREY, "?": _AMBER}.get(card.card, _GREEN)
        _outline(drawn, np.array(card.corners), card.card, colour)
    return drawn


def draw_round(picture: Image, t: float, table: TableView | None, calls: list[Event]) -> Image:
    drawn = picture.copy()
    if table:
        _draw_table(drawn, table)
    recent = [c for c in calls[-8:] if t - c.called_at < (_LOUD_CAPTION_S if c.type in _LOUD else _CAPTION_S)]
    lines = [(line, call.type) for call in recent[-4:] for line in textwrap.wrap(str(call), 90)]
    for number, (line, kind) in enumerate(lines):
        _label(drawn, line, (0, number * _text_height(drawn) * 2.1), _LOUD.get(kind, _GREY))
    return drawn


def _draw_table(picture: Image, table: TableView) -> None:
    for place in table.places:
        if (top := place.top) and top.shows != Shows.NOTHING and table.t - top.seen < 0.15:
            name = str(DECK[top.odds.argmax()]) if top.odds.max() > 0.5 else "?"
            face = top.shows == Shows.FACE
            _outline(picture, project(table.to_picture, top.quad), name if face else "", _GREEN if face else _GREY)
    names = {str(player): (3.9 * side, 2.0 * side) for player, side in SIDE.items()}
    piles = {str(Pile.LEFT): (-2.5, 0), str(Pile.RIGHT): (2.3, 0)} if table.rows else {}
    for name, at in (names | piles).items():
        _label(picture, name, project(table.to_picture, np.array([at]))[0], _BLUE)


def _outline(picture: Image, corners: Array, name: str, colour: _Colour) -> None:
    thickness = max(2, _text_height(picture) // 8)
    cv2.polylines(picture, [corners.round().astype(np.int32)], True, colour, thickness, cv2.LINE_AA)
    if name:
        _label(picture, name, corners.mean(axis=0) - _text_height(picture), colour)


def _text_height(picture: Image) -> int:
    return max(11, int(max(picture.shape)) // 70)


def _label(picture: Image, text: str, top_left: Array | tuple[float, float], colour: _Colour) -> None:
    height = _text_height(picture)
    scale, pad = cv2.getFontScaleFromHeight(_FONT, height), height // 2
    length = cv2.getTextSize(text, _FONT, scale, 1)[0][0]
    if length > (room := picture.shape[1] - 2 * pad):
        scale, length = scale * room / length, room
    x, y = int(top_left[0]), int(top_left[1])
    cv2.rectangle(picture, (x, y), (x + length + 2 * pad, y + height + 2 * pad), colour, -1)
    cv2.putText(picture, text, (x + pad, y + height + pad - 2), _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
