"""What is drawn over the live picture: the cards that have been read, the players' names and the coach's hints."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from referee.coaching.hints import Corners, Hint, Mark
from referee.present.views import palette
from referee.present.views.commands import Command, command
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Overlay, Point, Shape, Symbol
from referee.present.words import Names, card_text, who
from referee.rules.cards import Card
from referee.session.snapshot import ShownCard, Snapshot

_LONGEST_TAG = 14  # letters of a name
_LINES_ACROSS = 46  # lines of text that would fill the picture's longer side
_LINES_IN_A_LESSON = 20  # where the picture is small
_GRID = 2  # pixels. A card that only trembles gives the same overlay, which need not be drawn again
_REMEMBERED = 64  # cards, most of which lie still from one overlay to the next
_HINTS = {Mark.DONE: palette.GREEN, Mark.MOVE: palette.INK, Mark.TURN_UP: palette.ROSE}


def overlay(snapshot: Snapshot, names: Names, *, tappable: bool = False, more: Sequence[Shape] = ()) -> Overlay | None:
    """A tap on a card sends `card` with the number of its track, or with None before the round has begun."""
    if snapshot.picture is None:
        return None
    height, width = snapshot.picture.shape[:2]
    size = max(width, height) / _LINES_ACROSS
    shapes = [shape for card in snapshot.cards for shape in _card(card.name, card.corners, size, not snapshot.hints)]
    shapes += _tags(snapshot, names, size, (width, height))
    shapes += [shape for hint in snapshot.hints for shape in _hint(hint, size)]
    shapes += [shape for hint in snapshot.hints for shape in _hint_words(hint, size)]
    targets = [
        _target(card.corners, _track(card))
        for card in snapshot.cards
        if tappable and (card.known or (card.name != "back" and not snapshot.is_following))
    ]
    return Overlay(Drawing(width, height, (*_apart(shapes), *more)), tuple(targets))


def for_a_learner(snapshot: Snapshot, names: Names | None = None) -> Overlay | None:
    """The picture is small, so the marks are bold, and only the first move has its words."""
    if snapshot.picture is None:
        return None
    height, width = snapshot.picture.shape[:2]
    size = max(width, height) / _LINES_IN_A_LESSON
    shapes = [shape for card in snapshot.cards for shape in _card(card.name, card.corners, size / 2, labelled=False)]
    shapes += () if names is None else _tags(snapshot, names, size * 0.7, (width, height))
    shapes += [shape for hint in snapshot.hints for shape in _hint(hint, size * 0.7)]
    outlines = [hint for hint in snapshot.hints if hint.mark in (Mark.GHOST, Mark.DONE)]
    shapes += [shape for hint in outlines or snapshot.hints[:1] for shape in _hint_words(hint, size)]
    return Overlay(Drawing(width, height, _apart(shapes)))


def _tags(snapshot: Snapshot, names: Names, size: float, picture: tuple[int, int]) -> Iterator[Label]:
    for player, seat in snapshot.seats.items():
        name = who(names, player)
        text = name if len(name) <= _LONGEST_TAG else name[: _LONGEST_TAG - 1] + "…"
        (x, y), across, down = _steady(seat), size * (len(text) * 0.4 + 0.8), size * 1.1
        at = min(max(x, across), picture[0] - across), min(max(y, down), picture[1] - down)
        yield Label(at, text, size * 1.1, palette.DARK_INK, palette.PLAYERS[player])


def _apart(shapes: Iterable[Shape]) -> tuple[Shape, ...]:
    """Without the labels that a later one would cover."""
    kept, labels = list[Shape](), list[Label]()
    for shape in reversed(list(shapes)):
        if isinstance(shape, Label):
            if any(_touch(shape, one) for one in labels):
                continue
            labels.append(shape)
        kept.append(shape)
    return tuple(reversed(kept))


def _touch(one: Label, other: Label) -> bool:
    if abs(one.at[1] - other.at[1]) >= (one.size + other.size) * 0.72:
        return False
    return abs(one.at[0] - other.at[0]) < _half_width(one) + _half_width(other)


def _half_width(label: Label) -> float:
    return label.size * (len(label.text) * 0.29 + 0.4)


def _track(card: ShownCard) -> int | None:
    return card.known.track.id if card.known else None


@lru_cache(_REMEMBERED)
def _card(name: str, corners: Corners, size: float, labelled: bool) -> tuple[Shape, ...]:
    colour = {"back": palette.SOFT, "?": palette.GOLD}.get(name, palette.GREEN)
    outline = Outline(tuple(map(_steady, corners)), colour, size / 9, closed=True)
    if name == "back" or not labelled:
        return (outline,)
    text = name if name in ("?", "joker") else card_text(Card.parse(name))
    return outline, Label(_foot(corners), text, size, palette.INK, palette.NIGHT)


@lru_cache(_REMEMBERED)
def _target(corners: Corners, track: int | None) -> tuple[Point, int, Command]:
    return (at := _middle(corners)), round(math.dist(corners[0], at)), command("card", track)


def _hint(hint: Hint, size: float) -> Iterator[Shape]:
    points, colour = tuple(map(_steady, hint.at)), _HINTS.get(hint.mark, palette.GOLD)
    if hint.mark == Mark.GHOST:
        yield Outline(points, palette.NIGHT, size / 4, closed=True)
        yield Outline(points, palette.INK, size / 8, closed=True, dashed=True)
        return
    yield Outline(points, colour, size / 4, closed=True)
    if hint.to:
        if hint.mark == Mark.MOVE:
            yield Outline(tuple(map(_steady, hint.to)), colour, size / 8, closed=True, dashed=True)
        start, end = complex(*_middle(hint.at)), complex(*_middle(hint.to))
        ends = start + (end - start) * 0.15, end - (end - start) * 0.12
        yield Outline(tuple((at.real, at.imag) for at in ends), colour, size / 3, arrow=True)


def _hint_words(hint: Hint, size: float) -> Iterator[Shape]:
    if not hint.text:
        return
    if hint.mark == Mark.DONE:
        yield Disc(_middle(hint.at), size * 0.7, palette.GREEN)
        yield Symbol(_middle(hint.at), "check", size, palette.DARK_INK)
    elif hint.mark == Mark.GHOST:
        yield Label(_middle(hint.at), hint.text, size, palette.INK, palette.NIGHT)
    else:
        yield Label(_foot(hint.at), hint.text, size, palette.DARK_INK, _HINTS.get(hint.mark, palette.GOLD))


def _steady(point: Point) -> Point:
    return round(point[0] / _GRID) * _GRID, round(point[1] / _GRID) * _GRID


def _middle(corners: Sequence[Point]) -> Point:
    return _steady((sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)))


def _foot(corners: Sequence[Point]) -> Point:
    return _steady((_middle(corners)[0], max(y for _, y in corners)))
