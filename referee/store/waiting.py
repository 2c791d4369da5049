"""A match that ends while the database is locked waits beside it, as an archive, until the store is next opened."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from referee.errors import RefereeError
from referee.store import archive
from referee.store.drafts import replacing, writing
from referee.store.importing import Import
from referee.store.pieces import Piece
from referee.store.shelf import Shelf


def put_aside(shelf: Shelf, match: archive.Match, pieces: Iterable[Piece]) -> None:
    path = _folder(shelf) / f"{secrets.token_hex(8)}{archive.SUFFIX}"
    with writing(path):
        path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file, archive.Writer(file) as writer:
        writer.add(match, pieces)
        writer.finish({})


def take_in(shelf: Shelf, patience_s: float) -> None:
    """A file that cannot be taken in stays for another try. The next clip that is saved restores the cap."""
    for path in sorted(_folder(shelf).glob(f"*{archive.SUFFIX}")):
        try:
            taking = Import(path, shelf)
            taking.take_matches(patience_s)
            while taking.waiting:
                taking.take_batch()
        except RefereeError:
            continue
        with shelf.database.explained():
            path.unlink(missing_ok=True)


def _folder(shelf: Shelf) -> Path:
    return shelf.database.path.with_name("waiting")
