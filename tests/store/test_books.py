"""What the store counts is what is on the disk, whatever locks and kills have done."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import typer

from referee import RefereeError
from referee.cli.saving import watch_and_save
from referee.session.live import LiveMatch
from referee.store.clips import Clip
from referee.store.database import Database
from referee.store.pieces import Kind, Piece
from referee.store.reconciling import reconcile
from referee.store.saved import Store
from referee.store.shelf import Shelf
from tests.cli.commands import run
from tests.session.paper_match import between, show, time_of, two_rounds
from tests.store.clip_kit import clip_of
from tests.store.made_up import add_match, books, contents, files

VIDEO = Path(__file__)  # a file, since a camera's clips may lose frames on a busy machine


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    writing = Database.writing
    monkeypatch.setattr(Database, "writing", lambda database, _=0: writing(database, 0.2))


@contextmanager
def locked(store):
    with closing(sqlite3.connect(store.folder / "matches.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


@pytest.mark.parametrize(
    "free",
    [
        lambda store: store.match(1).delete(),
        lambda store: setattr(store, "cap_mb", 0),
        lambda store: store.shelf.discard(store.shelf.everything()),
    ],
)
def test_a_deletion_that_fails_on_a_lock_has_removed_nothing(store, free):
    add_match(store).star(1)
    before = contents(store), files(store)
    with locked(store), pytest.raises(RefereeError, match="Another program has locked"):
        free(store)
    assert (contents(store), files(store)) == before


def replays(match):
    return {number: match.footage(number).clip.times for number in match.clips()}


@pytest.mark.filterwarnings("ignore::referee.RecordingWarning")
@pytest.mark.parametrize(("locks_at", "lifts_at"), [(0, 0.7), (0.3, 0.8), (0, None), (0.5, None)])
def test_a_match_that_is_played_under_a_lock_is_saved_whole(monkeypatch, capsys, store, tmp_path, locks_at, lifts_at):
    script, seen = two_rounds()
    seen = between(seen, time_of(script, "slap") - 9, time_of(script, "slap") + 2.5)
    show(monkeypatch.setattr, seen)
    list(LiveMatch(VIDEO, store=(free := Store(tmp_path / "free"))))
    store.cap_mb = 100
    with closing(sqlite3.connect(store.folder / "matches.sqlite", isolation_level=None)) as other:
        steps = {seen[int(locks_at * len(seen))].t: "BEGIN IMMEDIATE"}
        steps |= {seen[int(lifts_at * len(seen))].t: "COMMIT"} if lifts_at else {}
        show(monkeypatch.setattr, seen, lambda t: t in steps and other.execute(steps[t]))
        try:
            watch_and_save(LiveMatch(VIDEO), None, True)
            status = 0
        except typer.Exit as exit:
            status = exit.exit_code
    said = capsys.readouterr().err
    assert (status, "Saved as match 1." in said) == ((0, True) if lifts_at else (1, False))
    [match] = Store().matches()
    assert (match.state().calls, replays(match)) == (free.match(1).state().calls, replays(free.match(1)))
    assert replays(match)
    assert not list(store.folder.glob("waiting/*"))


def test_what_kills_have_left_is_cleared_at_opening(store):
    add_match(store)
    before, kept = contents(store), files(store)
    for name in ("4.zip", "99.obs", "2.part", "0a1b2c.part", "my notes.txt"):
        (store.folder / "clips" / name).write_bytes(b"left")
    Store().matches()
    assert (contents(store), files(store)) == (before, kept | {"my notes.txt": b"left"})


def test_lost_and_half_written_files_take_no_room_and_cost_no_other_replay(store):
    for day in (1, 2, 3):
        store.shelf.add_observations(add_match(store, day=day).number, Piece(Kind.OBSERVATIONS, 0, 1, bytes(600_000)))
    (store.folder / "clips/8.obs").unlink()
    (store.folder / "clips/12.obs").write_bytes(bytes(300_000))
    opened = Store()
    opened.cap_mb = 1
    assert opened.shelf.add(3, clip_of(100, 110)) is None
    assert [len(opened.shelf.clips(number)) for number in (1, 2, 3)] == [2, 2, 3]
    counted, on_disk, lost = books(store)
    assert (counted, lost, opened.used_mb < 0.8) == (on_disk, 2, True)
    assert "1 page of observations missing" in run("storage").stdout
    run("storage", "clear", "--missing")
    assert books(store) == (counted, on_disk, 0)


def test_a_folder_of_clips_that_is_put_back_is_whole_with_its_stars(store):
    add_match(store).star(1)
    before = contents(store)
    (store.folder / "clips").rename(store.folder / "away")
    assert books(store) == (0, 0, 3)
    (store.folder / "away").rename(store.folder / "clips")
    assert contents(Store()) == before


def test_the_clips_of_a_database_that_has_been_moved_away_are_left_alone(store):
    add_match(store)
    before = files(store)
    (store.folder / "matches.sqlite").rename(store.folder / "away")
    Store().cap_mb = 100
    assert (Store().matches(), files(store)) == ([], before)


def test_a_clip_that_format_2_was_killed_while_shrinking_is_kept(store):
    add_match(store)
    store.shelf.path(1).write_bytes(Clip.load(store.shelf.path(1)).between(7, 7.5).packed())
    counted, on_disk, lost = books(store)
    assert (counted, lost, len(store.match(1).clips())) == (on_disk, 0, 2)


def test_an_opening_by_another_process_costs_no_clip_that_is_being_written(monkeypatch, store):
    add_match(store, clips=False)
    writing = Database.writing

    def opened_meanwhile(database, *patience):
        if database is store.database:
            reconcile(Shelf(Database(database.path)), 0)
            assert not files(store)
        return writing(database, *patience)

    monkeypatch.setattr(Database, "writing", opened_meanwhile)
    store.shelf.add(1, clip_of(0, 29))
    assert store.match(1).clips() == {1: False}


def test_the_cap_names_the_oldest_matches_by_date_and_asks_first(store):
    for names, day in ((("Maya", "Sam"), 9), (("Ana", "Ben"), 2)):  # the older was imported later
        match = add_match(store, names, day)
        store.shelf.add_observations(match.number, Piece(Kind.OBSERVATIONS, 30, 31, bytes(600_000)))
    asked = run("matches", "cap", 1)
    assert (asked.returncode, store.cap_mb, len(files(store))) == (1, 2000, 8)
    assert ("Ana v Ben, 2 Mar 2026, 10:00: 2 replays" in asked.stderr, "Maya" in asked.stderr) == (True, False)
    assert run("matches", "cap", 1, "--yes").returncode == 0
    assert [len(store.match(number).clips()) for number in (1, 2)] == [2, 0]
