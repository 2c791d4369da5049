"""Observations on disk, so that a video can be judged again in a moment. docs/json.md describes the format."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import IO, Any, get_origin

import numpy as np
from cattrs.preconf.json import make_converter

from referee.capture.frames import check_file
from referee.drafts import replacing
from referee.errors import RefereeError
from referee.rules.house import Game
from referee.tracking.observations import Observation, Track

SUFFIX = ".obs"
_FORMAT = 2
_LONGEST_LINE = 1_000_000  # characters
_DECIMALS = {"quad": 3, "odds": 6}  # a thousandth of a card's width, and the least chance that the judge heeds
_GZIP = 31

_codec = make_converter(detailed_validation=False)


def _is_array(hint: Any) -> bool:
    return np.ndarray in (hint, get_origin(hint), get_origin(getattr(get_origin(hint), "__value__", None)))


_codec.register_structure_hook_func(_is_array, lambda values, _: np.array(values, np.float64))


@cache
def _names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    kind: type = type(value)
    return {name: getattr(value, name) for name in _names(kind)}


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode


class Writer:
    """A layout, and each field of a track, is written only when it changes. It runs at every frame of a match."""

    def __init__(self, game: Game, *, rounded: bool = False) -> None:
        self._rounded, self._zip = rounded, zlib.compressobj(4, wbits=_GZIP)
        self._packed = bytearray()
        self._before: Observation | None = None
        self._tracks: dict[int, Track] = {}
        self._write({"observations": _FORMAT, "game": game})

    def add(self, observation: Observation) -> None:
        line = _plain(observation)
        if observation.layout is (self._before and self._before.layout):
            del line["layout"]
        line["tracks"] = observation.tracks and [self._changes(track) for track in observation.tracks]
        self._before = observation
        self._write(line)

    def packed(self) -> bytes:
        """Nothing can be added afterwards."""
        return bytes(self._packed) + self._zip.flush()

    def _changes(self, track: Track) -> dict[str, Any]:
        was, self._tracks[track.id] = self._tracks.get(track.id), track
        changes: dict[str, Any] = {"id": track.id}
        for name in _names(Track):
            value, old = getattr(track, name), getattr(was, name, changes)
            if value is old:
                continue
            if not isinstance(value, np.ndarray):
                if value != old:
                    changes[name] = value
            elif not isinstance(old, np.ndarray) or value.tobytes() != old.tobytes():
                is_rounded = self._rounded and name in _DECIMALS
                changes[name] = value.astype(np.float64).round(_DECIMALS[name]) if is_rounded else value
        return changes

    def _write(self, line: dict[str, Any]) -> None:
        self._packed += self._zip.compress(f"{_encode(line)}\n".encode())


def write_observations(path: Path, game: Game, observations: Iterable[Observation]) -> int:
    """Returns how many there were."""
    count, writer = 0, Writer(game)
    with replacing(path) as draft:  # first, so that a place that cannot be written to is refused before any work
        for observation in observations:
            writer.add(observation)
            count += 1
        draft.write_bytes(writer.packed())
    return count


def read_observations(path: Path, game: Game) -> Iterator[Observation]:
    check_file(path, "file of observations")
    with path.open("rb") as file:
        yield from unpacked_observations(file, game, str(path))


def unpacked_observations(packed: IO[bytes], game: Game, name: str) -> Iterator[Observation]:
    layout, tracks = None, dict[int, dict[str, Any]]()
    try:
        with gzip.open(packed, "rt", encoding="utf-8") as file:
            lines = map(json.loads, iter(lambda: file.readline(_LONGEST_LINE), ""))
            _check_heading(name, next(lines), game)
            for line in lines:
                layout = line.get("layout", layout)
                for number, changes in enumerate(line["tracks"] or ()):
                    if isinstance(turned := changes.get("turned"), int | float):  # format 1 has one for both players
                        changes["turned"] = turned, turned
                    line["tracks"][number] = tracks[changes["id"]] = tracks.get(changes["id"], {}) | changes
                yield _codec.structure(line | {"layout": layout}, Observation)
    except (OSError, EOFError, zlib.error, StopIteration, ValueError, KeyError, TypeError, AttributeError):
        raise RefereeError(
            f"{name} is damaged, or holds no observations. Make it with `spit-referee observe`."
        ) from None


def _check_heading(name: str, heading: dict[str, Any], game: Game) -> None:
    if heading["observations"] not in range(1, _FORMAT + 1):
        raise RefereeError(f"{name} was made by a newer version. Update spit-referee, or observe the video again.")
    if heading["game"] != game:
        raise RefereeError(f"{name} holds observations of another game. Add --game {Game(heading['game'])}.")
