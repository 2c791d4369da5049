"""A replay as blocks of a view."""

from referee.present.replay.evidence import in_words
from referee.present.replay.photo_finish import photo_finish
from referee.present.replay.replay import EVIDENCE, Replay
from referee.present.views.blocks import Block, Clip, Text
from referee.present.views.commands import Command
from referee.present.words import written

SPEEDS = (("Normal", 1.0), ("4x slower", 0.25), ("10x slower", 0.1))
LABELS = {
    "play": "Play",
    "pause": "Pause",
    "earlier": "Earlier",
    "later": "Later",
    "zoom": "Zoom",
    "unzoom": "Unzoom",
    "finish": "Photo finish",
    "video": "Video",
    "loading": "Fetching the clip…",
}
_LEGEND = "Under each card in the picture is what it was read as, and how surely."


def clip_view(replay: Replay, paused: Command | None = None, evidence: bool = False) -> Clip:
    """The viewer's `Media` must hold the replay. With `evidence`, every card is marked with how surely it was read."""
    return Clip(
        replay.key + EVIDENCE if evidence else replay.key,
        replay.size,
        replay.times,
        replay.key_frame,
        replay.call.event.t,
        replay.close.crop,
        replay.clip.sound is not None,
        photo_finish(replay, replay.setup.names),
        SPEEDS,
        LABELS,
        paused,
    )


def evidence_blocks(replay: Replay) -> tuple[Block, ...]:
    """What was measured, and the rule."""
    lines = [Text(line) for line in in_words(replay.call, replay.setup.rules, written(replay.setup.names))]
    has_cards = not replay.called.evidence.contacts and any(marks.cards for marks in replay.clip.sightings)
    if has_cards:
        lines.append(Text(_LEGEND, "small", "soft"))
    return tuple(lines) or (Text("Nothing was measured for this call.", tone="soft"),)
