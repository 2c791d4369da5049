"""Lets a file be decoded on one core while it is refereed on another."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

_Item = TypeVar("_Item")
_AHEAD = 8


def ahead(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    """The same items, made a few in advance on another thread."""
    with closing(items), ThreadPoolExecutor(1) as worker:
        coming = deque(worker.submit(next, items, None) for _ in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(worker.submit(next, items, None))
            yield item
