"""The words above and below a shared picture of a call."""

from collections.abc import Iterator

from referee.match.numbers import clock
from referee.present.replay.evidence import margin, rule
from referee.present.replay.glance import glance
from referee.present.replay.photo_finish import TEXT, WIDTH
from referee.present.replay.replay import Replay
from referee.present.share.layout import LEADING, paragraph, versus, within
from referee.present.views import palette
from referee.present.views.shapes import Drawing, Label, Patch, Shape
from referee.present.words import Names, line, written

HEADING, MARGIN = 130, 24
_FINER = 1.5  # 1080 pixels across


def heading(title: str, note: str, names: Names) -> Iterator[Shape]:
    yield Patch((0, 0, WIDTH, HEADING), palette.NIGHT)
    text = f"{title}  ·  {note}" if note else title
    yield Label((WIDTH / 2, 44), text, 40, palette.GOLD, widest=WIDTH - 2 * MARGIN)
    yield from versus(names, (WIDTH / 2, 96), 28, WIDTH - 2 * MARGIN)


def captioned(replay: Replay, names: Names) -> Drawing:
    """The picture that settles a call, with what was called and why."""
    picture, call = glance(replay, names), replay.call
    title = "Photo finish" if replay.called.evidence.contacts else "Replay"
    shapes = [*heading(title, clock(call.event.t), names), *within(picture, (0, HEADING, WIDTH, picture.height))]
    top = HEADING + picture.height + 16
    why = margin(replay.called, written(names)) or rule(call.event, replay.setup.rules) or ""
    for text, size, colour in ((line(call, names), 34, palette.INK), (why, TEXT, palette.SOFT)):
        lines = paragraph(text, top, (MARGIN, WIDTH - MARGIN), size, colour, size > TEXT)
        shapes += lines
        top += len(lines) * size * LEADING + 12
    whole = Drawing(WIDTH, top + 8, (Patch((0, 0, WIDTH, top + 8), palette.NIGHT), *shapes))
    size_px = WIDTH * _FINER, round(whole.height * _FINER)
    return Drawing(*size_px, tuple(within(whole, (0, 0, *size_px))), line(call, names), tallest=360)
