"""From format 1. test_mishaps.py checks that every match and clip of each format opens whole."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from referee import RefereeError
from referee.store import formats, migration, storage
from referee.store.formats import VERSION
from referee.store.saved import Store
from referee.store.shelf import size_of
from tests.cli.commands import processes
from tests.store.made_up import contents, files
from tests.store.test_mishaps import files_limited_to

FORMAT_1 = Path(__file__).with_name("stores") / "1"
ROWS_OF_FORMAT_1 = (
    "SELECT id, setup FROM matches",
    "SELECT * FROM entries",
    "SELECT id, match, start, end, bytes, starred FROM clips",
    "SELECT * FROM settings",
    "SELECT * FROM sqlite_sequence",
)


def old_store(folder):
    shutil.copytree(FORMAT_1, folder)
    return Store(folder)


def query(store, *queries):
    with closing(sqlite3.connect(store.folder / "matches.sqlite")) as reader:
        return [reader.execute(one).fetchall() for one in queries]


def version(store):
    return query(store, "PRAGMA user_version")[0][0][0]


def test_no_row_and_no_clip_changes_and_the_tables_are_those_of_a_new_store(tmp_path, store):
    old = old_store(tmp_path / "old")
    before = query(old, *ROWS_OF_FORMAT_1), files(old)
    assert all(before[0]) and version(old) == 1
    assert old.matches()
    assert ((query(old, *ROWS_OF_FORMAT_1), files(old)), version(old)) == (before, VERSION)
    store.cap_mb = 5
    tables = [f"PRAGMA table_info({name})" for name in ("matches", "entries", "clips", "settings")]
    assert query(old, *tables) == query(store, *tables)


def open_until_killed(folder, statements):
    connect, begun = sqlite3.connect, count()

    def doomed(*args, **named):
        connection = connect(*args, **named)
        connection.set_trace_callback(lambda _: next(begun) == statements and os.kill(os.getpid(), signal.SIGKILL))
        connection.execute("PRAGMA cache_size = 0")  # so that half-made changes reach the disk
        return connection

    sqlite3.connect = doomed
    Store(folder).match(1)


def test_killing_it_before_any_statement_loses_nothing(tmp_path):
    whole, left_at = old_store(tmp_path / "whole"), []
    expected = contents(whole), query(whole, "SELECT * FROM matches", *ROWS_OF_FORMAT_1)
    for statements in count():
        store = old_store(tmp_path / str(statements))
        victim = processes.Process(target=open_until_killed, args=(store.folder, statements))
        victim.start()
        victim.join()
        shutil.copytree(store.folder, tmp_path / f"{statements} as left")
        left_at.append(version(Store(tmp_path / f"{statements} as left")))
        assert (contents(store), query(store, "SELECT * FROM matches", *ROWS_OF_FORMAT_1)) == expected
        assert not migration.copy_of(store.database.path).exists()
        if victim.exitcode != -signal.SIGKILL:
            break
    assert (victim.exitcode, set(left_at)) == (0, {1, VERSION})
    assert left_at.count(1) > 12


def test_a_copy_of_the_old_store_is_kept_until_the_new_one_has_been_checked(monkeypatch, tmp_path):
    store, copied = old_store(tmp_path / "old"), []
    before, copy = query(store, *ROWS_OF_FORMAT_1), migration.copy_of(store.database.path)

    def check(_):
        with closing(sqlite3.connect(copy)) as reader:
            copied.append([reader.execute(one).fetchall() for one in ROWS_OF_FORMAT_1])

    monkeypatch.setattr(migration, "first_fault", check)
    assert store.matches()
    assert (copied, copy.exists()) == ([before], False)


def test_a_migration_that_would_lose_a_row_changes_nothing(monkeypatch, tmp_path):
    def faulty(writer):
        formats.STEPS[-1](writer)
        writer.execute("DELETE FROM entries WHERE id = 7")

    store = old_store(tmp_path / "old")
    before = query(store, *ROWS_OF_FORMAT_1)
    monkeypatch.setattr(migration, "STEPS", (*formats.STEPS[:-1], faulty))
    with pytest.raises(RefereeError, match="would have changed its entries"), store.database.writing():
        pass
    assert (query(store, *ROWS_OF_FORMAT_1), version(store)) == (before, 1)


@pytest.mark.parametrize("size", [0, 9000, 33_000])
def test_on_a_full_disk_it_is_read_as_it_is_and_migrated_later(tmp_path, size):
    store, expected = old_store(tmp_path / "full"), contents(old_store(tmp_path / "roomy"))
    with files_limited_to(size):
        assert contents(store) == expected
    assert (contents(store), version(store)) == (expected, VERSION)


def test_old_stills_shrink_to_video_with_the_same_frames_times_and_sound(tmp_path):
    store = old_store(tmp_path / "old")

    def replays():
        return [match.footage(call).clip for match in store.matches() for call in match.clips()]

    before, stars, stills = replays(), [match.clips() for match in store.matches()], storage.shrinkable(store)
    assert all(map(store.shelf.shrink, stills))
    assert (storage.shrinkable(store), [match.clips() for match in store.matches()]) == ([], stars)
    assert sum(map(len, files(store).values())) == size_of(store.shelf.everything())
    for old, new in zip(before, replays(), strict=True):
        assert new.video
        assert (new.times, new.size, new.sightings) == (old.times, old.size, old.sightings)
        assert not old.sound or (new.sound.samples == old.sound.samples).all()
        assert abs(new.picture(len(new.times) - 1).astype(int) - old.picture(len(old.times) - 1)).mean() < 4
