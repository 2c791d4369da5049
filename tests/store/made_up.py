"""Saved matches that are quick to make."""

import gzip
import secrets
import sqlite3
from contextlib import closing

from referee import Player, Rules
from referee.judging.events import Event, EventType
from referee.match.log import Setup, Sitting
from referee.rules.causes import Cause, Why
from referee.store import backups, logs
from referee.store.importing import Import
from referee.store.pieces import Kind, Piece
from referee.store.saved import Store
from referee.store.shelf import size_of
from tests.store.clip_kit import clip_of, time_of


def add_match(store, names=("Maya", "Sam"), day=1, *, clips=True):
    """It has two fouls, each with a clip."""
    setup = Setup(Rules(), dict(zip(Player, names, strict=True)), None, f"2026-03-{day:02}T10:00:00+00:00")
    times = time_of(15), time_of(300)
    fouls = [
        Event(t=t, called_at=t, type=EventType.FOUL, player=Player.A, cause=Cause(Why.QUOTED, reason="two hands"))
        for t in times
    ]
    with store.database.writing() as writer:
        number = logs.add_match(writer, setup)
        logs.add_entries(writer, number, [Sitting("/home/maya/films/game.mp4", 5, 0, secrets.token_hex(16)), *fouls])
    if clips:
        store.shelf.add(number, clip_of(0, 29))
        store.shelf.add(number, clip_of(290, 310))
        store.shelf.add_observations(number, Piece(Kind.OBSERVATIONS, 7, 20, gzip.compress(b"as read", mtime=0)))
    return store.match(number)


def contents(store):
    """All that a user could tell apart."""
    return [
        (
            match.to_dict() | {"match": None},
            match.state(),
            match.starred,
            [(one.start, one.starred, one.kind, store.shelf.read(one)) for one in store.shelf.everything(match.number)],
        )
        for match in store.matches()
    ]


def files(store):
    return {path.name: path.read_bytes() for path in store.folder.glob("clips/*")}


def books(store):
    """As a new opening finds them: the bytes that are counted, the bytes on disk, and the rows with no file."""
    shelf = Store(store.folder).shelf
    return size_of(shelf.everything()), sum(map(len, files(store).values())), len(shelf.lost())


def run_sql(store, script):
    with closing(sqlite3.connect(store.folder / "matches.sqlite")) as database:
        database.executescript(script)


def backup(store, **how):
    return backups.exported(store, store.numbers(), **how)[0]


def restore(store, path, **how):
    taking = Import(path, store.shelf, **how)
    taking.take_matches()
    return backups.take_replays(taking)
