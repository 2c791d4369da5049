"""The tutorial's drawings: a lesson's moving example, and the row of ticks."""

from collections.abc import Iterator, Sequence

from referee.coaching.examples import Example, Spell
from referee.present.views import palette
from referee.present.views.shapes import Disc, Drawing, Label, Moving, Patch, Plain, PlayingCard, Shape, Symbol
from referee.present.words import suit_symbol

_CARD = 100  # its width
_WIDTH, _HEIGHT, _MIDDLE_Y = 890, 520, 225
_REACH = 2.2  # card widths: a hand any nearer would stick out of the picture
_EDGE_ON = 0.05
_PITCH, _RADIUS = 30, 12


def animation(example: Example, description: str, tallest: int) -> Drawing:
    shapes: list[Shape] = [Patch((0, 0, _WIDTH, _HEIGHT), palette.FELT, 28)]
    shapes += [shape for spell in example.spells() for shape in _moving(spell)]
    for start, end, caption in example.captions():
        label = Label((0, 0), caption, 48, palette.INK, widest=_WIDTH - 60)
        shapes.append(Moving(label, ((start, _WIDTH / 2, 52, 1), (end, _WIDTH / 2, 52, 1))))
    return Drawing(_WIDTH, _HEIGHT, tuple(shapes), description, tallest, example.seconds)


def _moving(spell: Spell) -> Iterator[Moving]:
    card, poses = spell.card, spell.poses
    shape: Plain = PlayingCard((0, 0), _CARD)
    if card is None:
        shape, poses = Symbol((0, 0), "slap", _CARD * 1.5, palette.SKIN), [p for p in poses if p.y <= _REACH]
    elif spell.is_face_up:
        shape = PlayingCard((0, 0), _CARD, card.rank, suit_symbol(card.suit), card.is_red)
    placed = [(p.t, _WIDTH / 2 + p.x * _CARD, _MIDDLE_Y + p.y * _CARD, max(abs(p.face), _EDGE_ON)) for p in poses]
    if len(placed) > 1:
        yield Moving(shape, tuple(placed))


def ticks(done: Sequence[bool], current: int) -> Drawing:
    """A tick for each lesson done, and a ring round the one that is showing."""
    shapes: list[Shape] = []
    for number, is_done in enumerate(done):
        at = (number + 0.5) * _PITCH, _PITCH / 2
        if number == current:
            shapes.append(Disc(at, _PITCH / 2, palette.GOLD))
        shapes.append(Disc(at, _RADIUS, palette.GREEN if is_done else palette.RAISED))
        mark = Symbol(at, "check", 18, palette.DARK_INK) if is_done else Label(at, str(number + 1), 13, palette.INK)
        shapes.append(mark)
    return Drawing(len(done) * _PITCH, _PITCH, tuple(shapes), f"{sum(done)} of {len(done)} steps done", 32)
