"""The one picture that best settles a call."""

from collections.abc import Iterator

from referee.present.replay.photo_finish import TEXT, WIDTH, photo_finish
from referee.present.replay.replay import Replay
from referee.present.views import palette
from referee.present.views.shapes import Area, Drawing, Label, Patch, Plain, Still
from referee.present.words import Names

_HEIGHT, _PAIR_HEIGHT, _GAP = 480, 340, 6


def glance(replay: Replay, names: Names) -> Drawing:
    """An illegal card hides the card it fell on, so that is shown too."""
    if finish := photo_finish(replay, names):
        return finish

    def panel(frame: int, room: Area, when: str = "") -> Iterator[Plain]:
        framing = replay.framing(room)
        yield Still(framing.area, replay.key, frame, framing.crop)
        yield from replay.marks(frame, framing, TEXT + 6, names)
        if when:
            yield Label((room[0] + 16, 24), when, TEXT, palette.INK, palette.faded(palette.NIGHT, 0.85), "start")

    if (before := _frame_before(replay)) is None:
        height = round(replay.framing((0, 0, WIDTH, _HEIGHT)).area[3])
        shapes = [*panel(replay.key_frame, (0, 0, WIDTH, height))]
    else:
        height, across = _PAIR_HEIGHT, (WIDTH - _GAP) / 2
        shapes = [
            *panel(before, (0, 0, across, height), "Before"),
            *panel(replay.key_frame, (across + _GAP, 0, across, height), "After"),
        ]
    return Drawing(WIDTH, height, (Patch((0, 0, WIDTH, height), palette.NIGHT), *shapes), "The table at the call")


def _frame_before(replay: Replay) -> int | None:
    event, sightings = replay.called, replay.clip.sightings
    earlier = range(replay.frame_at(event.t - 0.25), -1, -1) if event.on else ()
    return next((n for n in earlier if any(card.card == str(event.on) for card in sightings[n].cards)), None)
