"""The real games from every side, and real footage that is no game at all."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2

from benchmarks.disturbed import Change, Disturbed
from benchmarks.scoring import Line, compare
from referee import EventType, Game, Pile, Player, Rules, watch

# A mirror is undone by the referee itself, so it changes no call.
VIEWS = {
    "as filmed": Change(),
    "a frame later": Change(skip=1),
    "enlarged": Change(enlarge=2),
    "mirrored": Change(mirror=True),
    "turned a quarter": Change(quarters=1),
    "turned half round": Change(quarters=2),
    "turned three quarters": Change(quarters=3),
    "mirrored, turned, enlarged and a frame later": Change(skip=1, quarters=1, enlarge=1.5, mirror=True),
}
_VERDICTS = (EventType.ILLEGAL, EventType.FOUL, EventType.WIN)


def faults(material: Path) -> Iterator[str]:
    for video in sorted((material / "games" / "real").glob("*.mp4")):
        lines = map(json.loads, video.with_suffix(".jsonl").read_text().splitlines())
        truths = [line for line in lines if line["type"] not in ("setup", "count")]
        for view, change in VIEWS.items():
            calls = [call.to_dict() for call in watch(Disturbed(video, change), Rules(game=Game.SPEED))]
            expected = [_from_the_other_side(line) if change.quarters > 1 else line for line in truths]
            missed, false = compare(expected, [call for call in calls if call["type"] != "count"])
            print(f"{video.name}, {view}: {len(truths) - len(missed)} of {len(truths)}, and {len(false)} false")
            yield from (f"{video.name}, {view}, missed: {line}" for line in missed)
            yield from (f"{video.name}, {view}, false: {line}" for line in false)
    for video in sorted((material / "footage").glob("*.mp4")):
        for game in (Game.SPIT, Game.SPEED):
            verdicts = [call for call in watch(video, Rules(game=game)) if call.type in _VERDICTS]
            print(f"{video.name}, watched as {game}: {len(verdicts)} fouls or wins")
            yield from (f"{video.name} is not {game}, but: {call}" for call in verdicts)


def _from_the_other_side(line: Line) -> Line:
    return line | {"player": Player(line["player"]).opponent, "pile": Pile(line["pile"]).other}


def measure(material: Path) -> None:
    cv2.setNumThreads(1)
    if found := list(faults(material)):
        sys.exit("\n".join(found))
