"""The marked pictures that `read --out` and `watch --out` write."""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.capture.arrays import Image
from referee.judging.events import Event, EventType
from referee.judging.view import TableView
from referee.present.replay.framing import Framing
from referee.present.replay.lettering import wrapped
from referee.present.replay.marks import card_marks
from referee.present.views import palette
from referee.present.views.shapes import Drawing, Label, Plain
from referee.present.words import in_words, who, written
from referee.rules.cards import SIDE, Pile
from referee.store.marks import Marks
from referee.vision.geometry import project
from referee.vision.photos import SeenCard

_LOUD = {
    EventType.ILLEGAL: palette.RED,
    EventType.FOUL: palette.RED,
    EventType.COUNT: palette.BLUE,
    EventType.WIN: palette.DEEP_GREEN,
    EventType.TOO_LATE: palette.BLUE,
    EventType.STALEMATE: palette.BLUE,
    EventType.ROUND_END: palette.BLUE,
    EventType.SLAP: palette.DEEP_GREEN,
}
_CAPTION_S, _LOUD_CAPTION_S = 1.2, 2.5
_BESIDE = 2.0  # card widths from a centre pile to its name
_TEXT_SHARE = 40  # of the picture's longer side


def draw_cards(picture: Image, cards: Sequence[SeenCard], *more: Plain) -> Image:
    from referee.present.share.painter import paint  # Pillow would slow the start of every command

    height, width, _ = picture.shape
    marks = card_marks(cards, Framing((0, 0, width, height), (0, 0, width, height)), _text_size(picture))
    return paint(Drawing(width, height, (*marks, *more)), over=picture)


def draw_round(picture: Image, t: float, table: TableView | None, calls: list[Event]) -> Image:
    size, room = _text_size(picture), picture.shape[1]
    recent = [c for c in calls[-8:] if t - c.called_at < (_LOUD_CAPTION_S if c.type in _LOUD else _CAPTION_S)]
    lines = [
        (line, _ground(call)) for call in recent[-4:] for line in wrapped(in_words(call, written({})), room / size - 1)
    ]
    captions = [
        Label((size / 2, size * (0.8 + 1.4 * n)), line, size, palette.INK, ground, "start")
        for n, (line, ground) in enumerate(lines)
    ]
    return draw_cards(picture, Marks.of(table).cards, *(_places(table, size * 0.8) if table else ()), *captions)


def _ground(call: Event) -> str:
    return palette.BLUE if call.estimate and call.type == EventType.WIN else _LOUD.get(call.type, palette.SLATE)


def _places(table: TableView, size: float) -> Iterator[Label]:
    places = [(who({}, one), (4.6 * side, 2.0 * side), palette.PLAYERS[one]) for one, side in SIDE.items()]
    if table.layout.rows:
        piles = zip(Pile, table.layout.piles.tolist(), (-_BESIDE, _BESIDE), strict=True)
        places += [(str(pile), (x + aside, y), palette.SOFT) for pile, (x, y), aside in piles]
    for text, at, colour in places:
        x, y = project(table.to_picture, np.array([at]))[0].tolist()
        yield Label((x, y), text, size, palette.DARK_INK, colour)


def _text_size(picture: Image) -> float:
    return max(12, int(max(picture.shape)) // _TEXT_SHARE)
