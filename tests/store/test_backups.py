"""A good backup is never lost, every backup restores, and an import repairs what it can."""

import gzip
import io
import tracemalloc
import zipfile
from random import Random

import pytest

from referee import AddCall, EndMatch, Overturn, Player, RefereeError, Undo
from referee.match.log import Sitting
from referee.match.merging import additions
from referee.match.records import records
from referee.rules.causes import Cause, Why
from referee.store import backups, logs, players, unpacking
from referee.store.importing import Imported
from referee.store.pieces import Kind, Piece
from referee.store.saved import Store
from referee.store.shelf import MB
from tests.cli.commands import run
from tests.match.kept import FIVE, call
from tests.store.made_up import add_match, backup, books, contents, files, restore, run_sql
from tests.store.test_archive import rewritten

DAMAGE = {
    "log": lambda store: run_sql(store, "UPDATE entries SET body = '{' WHERE id = 2"),
    "setup": lambda store: run_sql(store, "UPDATE matches SET setup = x'ff' WHERE id = 1"),
    "clips moved away": lambda store: (store.folder / "clips").rename(store.folder / "elsewhere"),
    "a clip cut short": lambda store: store.shelf.path(1).write_bytes(store.shelf.path(1).read_bytes()[:500]),
    "a clip garbled": lambda store: store.shelf.path(1).write_bytes(bytes(store.shelf.path(1).stat().st_size)),
    "observations garbled": lambda store: (store.folder / "clips/3.obs").write_bytes(bytes(27)),
}


@pytest.fixture
def sent(store, tmp_path):
    """A backup of two matches."""
    add_match(store).star(1)
    add_match(store, ("Ana", "Ben"), day=2)
    (tmp_path / "all.spit").write_bytes(backup(store))
    return tmp_path / "all.spit"


@pytest.fixture
def other(tmp_path):
    return Store(tmp_path / "other")


def whole(store):
    return [(*about, sorted(pieces)) for *about, pieces in contents(Store(store.folder))]


def append(store, number, *entries):
    with store.database.writing() as writer:
        logs.add_entries(writer, number, entries)


@pytest.mark.parametrize("how", DAMAGE)
def test_an_export_that_lacks_anything_leaves_the_old_backup_which_then_repairs_the_store(store, sent, how):
    before, good = whole(store), sent.read_bytes()
    DAMAGE[how](store)
    done = run("storage", "export", "--out", sent)
    assert (done.returncode, "has been left as it was" in done.stderr, sent.read_bytes() == good) == (1, True, True)
    assert sent.with_stem("all-2").exists()
    result = restore(Store(), sent)
    assert (result.repaired[0], result.added, result.differing, whole(store)) == (1, [], [], before)
    assert books(store)[0] == books(store)[1]
    assert run("storage", "export", "--out", sent).returncode == 0


def test_a_repair_keeps_what_has_happened_since_the_backup(store, sent):
    expected = store.match(1).correct(Overturn(2))
    DAMAGE["log"](store)
    assert restore(store, sent) == Imported(repaired=[1], unchanged=[2])
    assert store.match(1).state() == expected


def test_damage_that_the_backup_cannot_mend_stops_nothing(store, sent):
    before = store.match(1).state()
    run_sql(store, "INSERT INTO entries (match, kind, body) VALUES (1, 'call', '{')")
    assert restore(store, sent) == Imported(differing=[3], unchanged=[2])
    assert store.match(3).state() == before


def test_a_damaged_database_is_set_aside_only_when_the_user_agrees(store, sent):
    before, clips = whole(store), files(store)
    (store.folder / "matches.sqlite").write_bytes(b"garbled" * 999)
    assert (run("storage", "import", sent).returncode, files(store)) == (1, clips)
    assert run("storage", "import", sent, "--yes").returncode == 0
    assert whole(store) == before
    assert {path.name for path in store.folder.glob("damaged-*/*")} == {"matches.sqlite", *clips}


def test_matches_can_be_had_from_a_backup_with_a_damaged_replay(monkeypatch, sent, other):
    sent.write_bytes(rewritten("2/6.zip", lambda data: data[:900])(sent.read_bytes()))
    monkeypatch.setenv("SPIT_REFEREE_DATA", str(other.folder))
    assert "--no-replays" in run("storage", "import", sent).stderr
    assert (run("storage", "import", sent, "--no-replays").returncode, len(other.matches())) == (0, 2)


@pytest.mark.parametrize("folder", ["all/", "My backups/2026/all/", "all\\"])
def test_a_backup_that_was_zipped_again_in_its_folder_is_read(store, sent, other, folder):
    with zipfile.ZipFile(io.BytesIO(sent.read_bytes())) as old, zipfile.ZipFile(sent, "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr("__MACOSX/all/._archive.json", b"\0\5\26\7")
        for name in sorted(old.namelist()):
            new.writestr(folder + name.replace("/", folder[-1]), old.read(name))
    assert restore(other, sent) == Imported(added=[1, 2])
    assert whole(other) == whole(store)


def test_a_very_long_log_restores_however_well_it_packs(store, other, tmp_path):
    add_match(store, clips=False)
    append(store, 1, *[call(20, "foul", Player.A, cause=Cause(Why.QUOTED, reason="two hands " * 2000))] * 1100)
    (sent := tmp_path / "long.spit").write_bytes(backup(store))
    assert zipfile.ZipFile(sent).getinfo("1/match.json").file_size > 21 * MB
    assert restore(other, sent) == Imported(added=[1])
    assert other.match(1).state() == store.match(1).state()


def test_logs_are_limited_one_by_one_and_one_that_no_device_would_take_is_not_exported(monkeypatch, store, sent, other):
    monkeypatch.setattr(unpacking, "LARGEST_JSON", 5000)
    for _ in range(20):
        add_match(store, clips=False)
    append(store, 2, call(20, "foul", Player.A, cause=Cause(Why.QUOTED, reason="two hands " * 500)))
    file, exported = backups.export_to(sent, store, store.numbers())
    assert (file.name, exported.too_long, len(restore(other, file).added)) == ("all-2.spit", [2], 21)


def test_replays_over_the_cap_never_keep_the_matches_out(monkeypatch, store, other, tmp_path):
    for day in (1, 2, 3):
        page = Piece(Kind.OBSERVATIONS, 0, 1, gzip.compress(Random(day).randbytes(600_000)))
        store.shelf.add_observations(add_match(store, day=day).number, page)
    (sent := tmp_path / "all.spit").write_bytes(backup(store))
    other.cap_mb = 0
    monkeypatch.setenv("SPIT_REFEREE_DATA", str(other.folder))
    done = run("storage", "import", sent)
    assert (done.returncode, "Raise the cap to 200 MB?" in done.stderr) == (1, True)
    assert done.stdout.startswith("3 matches were added. 6 replays were left out.")
    other.cap_mb = 1
    restore(other, sent)
    assert [one.match for one in other.shelf.everything() if one.size > MB / 2] == [3]
    assert (run("storage", "import", sent, "--yes").returncode, other.cap_mb) == (0, 200)
    assert whole(other) == whole(store)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def understated(packed):
    """It says that its one member holds 10 bytes."""
    at = packed.rindex(b"PK\1\2") + 24
    return packed[:at] + (10).to_bytes(4, "little") + packed[at + 4 :]


BOMBS = {
    "observations": ("1/2.obs", lambda: bytes(60 * MB)),
    "a clip in a clip": ("1/1.zip", lambda: zipped({"clip.json": b"[" + b"[]," * (6 * MB) + b"[]]"})),
    "a size that lies": ("1/1.zip", lambda: understated(zipped({"clip.json": bytes(60 * MB)}))),
    "another method": ("1/1.zip", lambda: understated(zipped({"clip.json": bytes(9 * MB)}, zipfile.ZIP_BZIP2))),
    "a log": ("1/match.json", lambda: b"[" + b"[]," * (6 * MB) + b"[]]"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_small_file_cannot_fill_the_memory_or_the_disk(sent, other, bomb):
    name, make = BOMBS[bomb]
    sent.write_bytes(rewritten(name, lambda _: make())(sent.read_bytes()))
    tracemalloc.start()
    try:
        with pytest.raises(RefereeError, match="Nothing was imported"):
            restore(other, sent)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (peak < 5 * MB, other.folder.exists()) == (True, False)


def test_a_match_that_was_played_on_at_both_devices_is_kept_both_ways_once(store, sent, other):
    restore(other, sent)
    for one, player in ((store, Player.A), (other, Player.B)):
        append(one, 1, Sitting(None, 0, 30), call(40, "play", player, card=FIVE))
    sent.write_bytes(backup(store))
    assert restore(other, sent).differing == [3]
    sent.write_bytes(backup(other))
    assert restore(store, sent).differing == [3]
    assert restore(store, sent) == Imported(unchanged=[3, 1, 2])
    for one in (store, other):
        assert sorted(one.match(number).state().calls[-1].event.player for number in (1, 3)) == ["A", "B"]


PLAY, MORE = [Sitting(None, 0, 0), call(1, "play", Player.A, card=FIVE)], call(2, "play", Player.B, card=FIVE)
ADDED = AddCall(1, "stalemate")


@pytest.mark.parametrize(
    ("ours", "theirs", "new"),
    [
        ([Overturn(1)], [Overturn(1)], []),
        ([Overturn(1)], [ADDED, Undo(1), Undo(2)], [ADDED, Undo(2), Undo(3)]),
        ([ADDED, Overturn(1)], [Overturn(1), Undo(1), Overturn(1)], [Undo(2), Overturn(1)]),
        ([Overturn(1)], [MORE, Overturn(2)], [MORE, Overturn(2)]),
        ([MORE], [Overturn(1)], [Overturn(1)]),
        ([MORE], [EndMatch(1)], None),
        ([EndMatch(1)], [MORE], None),
    ],
)
def test_two_logs_are_made_one_where_they_can_be(ours, theirs, new):
    assert additions(PLAY + ours, PLAY + theirs) == new
    assert new is None or additions(PLAY + ours + new, PLAY + theirs) == []


def test_an_import_never_merges_or_renames_the_players_who_are_here(store, other, tmp_path):
    add_match(store, ("Dad", "Maya"))
    add_match(store, ("Sam", "M"))
    players.merge(store, "Dad", "Sam")
    players.rename(store, "M", "Mo")
    add_match(other, ("Dad", "Sam"))
    (sent := tmp_path / "all.spit").write_bytes(backup(store))
    assert restore(other, sent).names_kept == {"Dad": "Sam"}
    assert [list(match.names_now().values()) for match in other.matches()] == [
        ["Dad", "Sam"],
        ["Dad", "Maya"],
        ["Sam", "Mo"],
    ]
    sent.write_bytes(backup(other))
    restore(store, sent)
    assert list(store.match(3).names_now().values()) == ["Dad", "Sam"]
    assert [record.name for record in records(store.history()) if any(one.match == 3 for one in record.outings)] == [
        "Sam",
        "Dad",
    ]
