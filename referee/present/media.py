"""What is too large to go in a view: the frames and sound of replays, and files. A view names each by its key."""

import secrets
from typing import TypeVar

from referee.errors import RefereeError
from referee.present.replay.replay import Replay

_Held = TypeVar("_Held")
_MOST_REPLAYS, _MOST_FILES = 5, 1


class Media:
    def __init__(self) -> None:
        self._replays: dict[str, Replay] = {}
        self._files: dict[str, bytes] = {}

    def hold(self, replay: Replay) -> None:
        _keep(self._replays, replay.key, replay, _MOST_REPLAYS)

    def hold_file(self, contents: bytes) -> str:
        _keep(self._files, key := secrets.token_hex(8), contents, _MOST_FILES)
        return key

    def replay(self, key: str) -> Replay:
        return _found(self._replays, key)

    def file(self, key: str) -> bytes:
        return _found(self._files, key)

    def clear(self) -> None:
        self._replays, self._files = {}, {}


def _keep(held: dict[str, _Held], key: str, value: _Held, most: int) -> None:
    held.pop(key, None)
    held[key] = value
    while len(held) > most:
        del held[next(iter(held))]


def _found(held: dict[str, _Held], key: str) -> _Held:
    if (found := held.get(key)) is None:
        raise RefereeError("That is no longer open. Go back, and open it again.")
    return found
