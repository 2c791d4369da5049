"""Observations on disk, so that a video can be judged again in a moment. docs/json.md describes the format."""

import gzip
import json
import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import IO, Any, get_origin

import numpy as np
from cattrs.preconf.json import make_converter

from referee.capture.frames import check_file, file_error
from referee.errors import RefereeError
from referee.rules.house import Game
from referee.store.drafts import replacing
from referee.store.soundness import LARGEST_NUMBER, Unsound, check_layout, check_observation
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation, Track

SUFFIX = ".obs"
_FORMAT = 2
MOST_FRAMES = 1_000_000  # over four hours at 60 a second
MOST_UNPACKED = 4_000_000_000  # bytes; a frame takes about 2,000
MOST_GROWTH = 200  # as it is unpacked. Play grows 4 times, and a still table under 100
_LONGEST_LINE = 1_000_000  # bytes
_MOST_TRACKS = 500  # in one frame
_CHUNK = 1 << 20
_DECIMALS = {"quad": 3, "odds": 6}  # a thousandth of a card's width, and the least chance that the judge heeds
_GZIP = 31

_codec = make_converter(detailed_validation=False)


def _is_array(hint: Any) -> bool:
    return np.ndarray in (hint, get_origin(hint), get_origin(getattr(get_origin(hint), "__value__", None)))


def _number(value: Any, kind: type[float]) -> float:
    if type(value) not in (int, kind) or not (abs(value) <= LARGEST_NUMBER or value in (math.inf, -math.inf)):
        raise Unsound("a number is too large, or is not a number")
    return kind(value)


_codec.register_structure_hook_func(_is_array, lambda values, _: np.array(values, np.float64))
_codec.register_structure_hook(float, _number)
_codec.register_structure_hook(int, _number)
_codec.register_structure_hook(bool, lambda value, _: bool(value))  # or it would be taken for an int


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
    frames, writer = 0, Writer(game)
    with replacing(path) as draft:  # first, so that a place that cannot be written to is refused before any work
        for frames, observation in enumerate(observations, 1):
            if frames > MOST_FRAMES:
                raise RefereeError(f"The video has more than {MOST_FRAMES:,} frames. Observe it in shorter parts.")
            writer.add(observation)
        draft.write_bytes(writer.packed())
    return frames


def read_observations(path: Path, game: Game) -> Iterator[Observation]:
    check_file(path, "file of observations")
    with path.open("rb") as file:
        check_size([file], path.stat().st_size, path)
        yield from unpacked_observations(file, game, path)


def check_size(parts: Iterable[IO[bytes]], packed_size: int, path: Path) -> None:
    """Counting lines is far quicker than judging them, so too many are refused before any is judged."""
    frames, size = 0, 0
    try:
        for part in parts:
            frames -= 1  # its heading
            with gzip.open(part) as file:
                while chunk := file.read(_CHUNK):
                    frames, size = frames + chunk.count(b"\n"), size + len(chunk)
                    if frames > MOST_FRAMES:
                        raise _too_large(path, f"{MOST_FRAMES:,} frames")
                    if size > MOST_UNPACKED:
                        raise _too_large(path, f"{MOST_UNPACKED // 10**9} GB when unpacked")
                    if size > max(packed_size * MOST_GROWTH, _CHUNK):
                        raise _too_large(path, f"{MOST_GROWTH} times its own size when unpacked")
            part.seek(0)
    except (OSError, EOFError, zlib.error):
        raise _damaged(path) from None


def unpacked_observations(packed: IO[bytes], game: Game, path: Path) -> Iterator[Observation]:
    """`path` is the file that they came in. `check_size` comes first."""
    reader, number = _Reader(game), 1
    try:
        with gzip.open(packed) as file:
            _check_heading(path, _parsed(file.readline(_LONGEST_LINE + 1)), game)
            while line := file.readline(_LONGEST_LINE + 1):
                number += 1
                yield reader.observation(_parsed(line))
    except Unsound as error:
        raise _damaged(path, f" In line {number}, {error}.") from None
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        raise _damaged(path, f" Line {number} cannot be read." if number > 1 else "") from None
    except RecursionError:
        raise _damaged(path, f" Line {number} is nested too deeply.") from None


class _Reader:
    """Puts back what `Writer` left out of each line."""

    def __init__(self, game: Game) -> None:
        self._game, self._t = game, -math.inf
        self._layout: Layout | None = None
        self._tracks: dict[int, dict[str, Any]] = {}

    def observation(self, line: dict[str, Any]) -> Observation:
        if "layout" in line:
            layout = line.pop("layout")
            self._layout = None if layout is None else _codec.structure(layout, Layout)
            if self._layout:
                check_layout(self._layout, self._game)
        if len(line["tracks"] or ()) > _MOST_TRACKS:
            raise Unsound(f"there are more than {_MOST_TRACKS} tracks")
        line["tracks"] = line["tracks"] and [self._whole(changes) for changes in line["tracks"]]
        observation = replace(_codec.structure(line, Observation), layout=self._layout)
        check_observation(observation)
        if observation.t <= self._t:
            raise Unsound("the time is no later than in the line before")
        self._t = observation.t
        return observation

    def _whole(self, changes: dict[str, Any]) -> dict[str, Any]:
        if isinstance(turned := changes.get("turned"), int | float):  # format 1 has one for both players
            changes["turned"] = turned, turned
        track = self._tracks.setdefault(changes["id"], {})
        track |= {name: changes[name] for name in changes.keys() & _names(Track)}
        return dict(track)


def _parsed(line: bytes) -> Any:
    if len(line) > _LONGEST_LINE:
        raise Unsound(f"there are more than {_LONGEST_LINE:,} bytes")
    return json.loads(line)


def _check_heading(path: Path, heading: dict[str, Any], game: Game) -> None:
    if _number(heading["observations"], int) > _FORMAT:
        raise file_error(path, "was made by a newer version. Update spit-referee, or observe the video again.")
    if heading["observations"] < 1:
        raise _damaged(path)
    if (its_game := Game(heading["game"])) != game:
        raise file_error(path, "holds observations of another game.", in_terminal=f"Add --game {its_game}.")


def _damaged(path: Path, where: str = "") -> RefereeError:
    fault = f"is damaged, or holds no observations.{where}"
    return file_error(path, fault, in_terminal="Make it with `spit-referee observe`.")


def _too_large(path: Path, limit: str) -> RefereeError:
    return file_error(path, f"is too large to judge. Observations may come to no more than {limit}.")
