"""Observations on disk, so that a video can be judged again in a moment. docs/json.md describes the format."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_origin

import numpy as np
from cattrs.preconf.json import make_converter

from referee.capture.frames import check_file
from referee.errors import RefereeError
from referee.rules.house import Game
from referee.tracking.observations import Observation

SUFFIX = ".obs"
_FORMAT = 1
_LONGEST_LINE = 1_000_000  # characters

_codec = make_converter(detailed_validation=False)


def _is_array(hint: Any) -> bool:
    return np.ndarray in (hint, get_origin(hint), get_origin(getattr(get_origin(hint), "__value__", None)))


_codec.register_unstructure_hook_func(_is_array, lambda array: array.tolist())
_codec.register_structure_hook_func(_is_array, lambda values, _: np.array(values, np.float64))


def write_observations(path: Path, game: Game, observations: Iterable[Observation]) -> int:
    """Returns how many there were. A layout, and each field of a track, is written only when it changes."""
    count, layout, tracks = 0, None, dict[int, dict[str, Any]]()
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=4) as file:
        print(json.dumps({"observations": _FORMAT, "game": game}), file=file)
        for observation in observations:
            line = _codec.unstructure(observation)
            if observation.layout is layout:
                del line["layout"]
            for number, track in enumerate(line["tracks"] or ()):
                was, tracks[track["id"]] = tracks.get(track["id"], {}), track
                line["tracks"][number] = {k: v for k, v in track.items() if k == "id" or was.get(k) != v}
            print(json.dumps(line, separators=(",", ":"), default=lambda number: number.item()), file=file)
            count, layout = count + 1, observation.layout
    return count


def read_observations(path: Path, game: Game) -> Iterator[Observation]:
    check_file(path, "file of observations")
    layout, tracks = None, dict[int, dict[str, Any]]()
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            lines = map(json.loads, iter(lambda: file.readline(_LONGEST_LINE), ""))
            _check_heading(path, next(lines), game)
            for line in lines:
                layout = line.get("layout", layout)
                for number, changes in enumerate(line["tracks"] or ()):
                    line["tracks"][number] = tracks[changes["id"]] = tracks.get(changes["id"], {}) | changes
                yield _codec.structure(line | {"layout": layout}, Observation)
    except (OSError, EOFError, zlib.error, StopIteration, ValueError, KeyError, TypeError, AttributeError):
        raise RefereeError(
            f"{path} is damaged, or holds no observations. Make it with `spit-referee observe`."
        ) from None


def _check_heading(path: Path, heading: dict[str, Any], game: Game) -> None:
    if heading["observations"] != _FORMAT:
        raise RefereeError(f"{path} was made by a newer version. Update spit-referee, or observe the video again.")
    if heading["game"] != game:
        raise RefereeError(f"{path} holds observations of another game. Add --game {Game(heading['game'])}.")
