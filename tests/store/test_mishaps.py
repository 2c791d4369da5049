"""Killed processes, full disks, and stores that must be left alone."""

import json
import os
import shutil
import signal
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random

import pytest

from referee import FixCount, Player, RecordingWarning, RefereeError
from referee.api.replay import Replay
from referee.cli.saving import outcome
from referee.present.json_lines import call_line
from referee.present.share.exports import export
from referee.session.live import LiveMatch
from referee.session.settings import Settings
from referee.store.formats import VERSION
from referee.store.players import profile
from referee.store.saved import Store
from referee.store.shelf import Shelf
from tests.cli.commands import processes
from tests.session.paper_match import between, pickled_for_victims, referee_until_killed, show, time_of, two_rounds
from tests.store.made_up import files, restore, run_sql

resource = pytest.importorskip("resource", reason="needs POSIX")
VIDEO = __file__


@pytest.fixture(scope="module")
def ending():
    """From the last cards of a round, through its slap, to just after the count."""
    script, seen = two_rounds()
    return between(seen, time_of(script, "round_end") - 5, time_of(script, "slap") + 2.5)


def calls_of(monkeypatch, seen, **setup):
    show(monkeypatch.setattr, seen)
    return [call_line(call) for call in LiveMatch(VIDEO, **setup)]


def test_killing_it_at_50_random_moments_loses_no_announced_call(monkeypatch, tmp_path, ending):
    whole, chance, cut_at = calls_of(monkeypatch, ending), Random(0), set()
    (tmp_path / "sights").write_bytes(pickled_for_victims(ending))
    for trial in range(50):
        store = Store(tmp_path / f"store {trial // 5}")  # so that some die while making it, and some beside others
        earlier = [match.state() for match in store.matches()]
        heard, said = processes.Pipe(False)
        waited = 1 if trial % 10 == 0 else chance.randint(1, len(ending))
        given = tmp_path / "sights", VIDEO, store.folder, said, waited + 20
        victim = processes.Process(target=referee_until_killed, args=given)
        victim.start()
        said.close()
        lines = [heard.recv() for _ in range(waited)]
        time.sleep(chance.random() * 0.02)
        victim.kill()
        victim.join()
        assert victim.exitcode == -signal.SIGKILL
        with pytest.raises(EOFError):
            while True:
                lines.append(heard.recv())
        announced, matches = [line for line in lines if line], Store(store.folder).matches()
        assert [match.state() for match in matches[: len(earlier)]] == earlier
        kept = [call_line(call) for match in matches[len(earlier) :] for call in match.state().calls]
        assert kept[: len(announced)] == announced
        is_new = len(kept) not in cut_at  # resuming is the slow part, so it is tried once after each call
        cut_at.add(len(kept))
        for match in matches[len(earlier) :] if is_new else ():
            assert kept + [call_line(call) for call in LiveMatch.resume(match, VIDEO)] == whole
            assert [call_line(call) for call in match.state().calls] == whole
            assert all(match.footage(number).clip.times for number in match.clips())
    assert len(cut_at) >= 6


@contextmanager
def files_limited_to(size):
    """Writes beyond that size fail, as they do on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [0, 70_000])
def test_a_full_disk_gives_a_warning_and_refereeing_goes_on(monkeypatch, tmp_path, store, ending, size):
    whole = calls_of(monkeypatch, ending, store=Store(tmp_path / "roomy"))
    with pytest.warns(RecordingWarning) as warned, files_limited_to(size):
        calls = calls_of(monkeypatch, ending)
    assert calls == whole
    assert sum("not being saved, but refereeing goes on" in str(warning.message) for warning in warned) == 1
    kept = [call_line(call) for match in store.matches() for call in match.state().calls]
    assert kept == whole[: len(kept)]
    assert not list(store.folder.rglob("*.part"))


def test_calls_made_while_the_disk_was_full_are_saved_once_it_is_not(monkeypatch, store, ending):
    show(monkeypatch.setattr, ending)
    calls = iter(LiveMatch(VIDEO))
    announced = [next(calls)]
    with pytest.warns(RecordingWarning, match="not being saved"), files_limited_to(0):
        announced += [next(calls), next(calls)]
    with pytest.warns(RecordingWarning, match="saved again"):
        announced += calls
    assert list(store.match(1).state().calls) == announced


def test_a_match_that_was_saved_only_in_part_says_so(monkeypatch, store, ending):
    show(monkeypatch.setattr, ending)
    calls = iter(live := LiveMatch(VIDEO))
    next(calls)
    with pytest.warns(RecordingWarning), files_limited_to(0):
        made = 1 + len(list(calls))
    kept = len(store.match(1).state().calls)
    assert outcome(live.journal.kept()).startswith(f"Only {kept} of its {made} calls were saved, as match 1")


@pytest.mark.parametrize("was_killed", [False, True])
def test_a_store_on_a_full_disk_can_be_read(saved_demo, store, tmp_path, was_killed):
    with closing(store.database.connect()) as other:  # while it is open, what is written stays in the side file
        other.execute("SELECT * FROM matches").fetchall()
        state, clips = saved_demo.correct(FixCount(Player.A, 21)), saved_demo.clips()
        shutil.copytree(store.folder, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    assert (tmp_path / "killed/matches.sqlite-wal").stat().st_size
    with files_limited_to(0):
        [match] = Store(tmp_path / "killed" if was_killed else store.folder).matches()
        assert (match.state(), match.clips()) == (state, clips)


@pytest.mark.filterwarnings("ignore:Deleted the oldest")
@pytest.mark.parametrize(
    ("free", "left"), [(lambda store: store.match(1).delete(), 0), (lambda store: setattr(store, "cap_mb", 0), 1)]
)
def test_space_can_be_freed_on_a_full_disk(monkeypatch, saved_demo, store, free, left):
    remove = Shelf.remove
    with ExitStack() as full:

        def make_room(shelf, clips):
            remove(shelf, clips)
            if not list(store.folder.glob("clips/*")):
                full.close()

        monkeypatch.setattr(Shelf, "remove", make_room)
        full.enter_context(files_limited_to(0))
        free(Store())
    assert (len(store.matches()), list(store.folder.glob("clips/*"))) == (left, [])


@pytest.mark.parametrize("move", [Path.rename, shutil.copyfile])
def test_a_video_that_was_renamed_or_copied_is_taken_up_where_it_stopped(monkeypatch, tmp_path, store, ending, move):
    whole = calls_of(monkeypatch, ending, store=Store(tmp_path / "whole"))
    (tmp_path / "old.mp4").write_text("a video")
    show(monkeypatch.setattr, between(ending, 0, ending[0].t + 4))
    assert list(LiveMatch(tmp_path / "old.mp4"))
    move(tmp_path / "old.mp4", tmp_path / "new.mp4")
    show(monkeypatch.setattr, ending)
    list(LiveMatch.resume(store.match(1), tmp_path / "new.mp4"))
    assert [call_line(call) for call in store.match(1).state().calls] == whole


def test_another_video_of_the_same_size_goes_on_and_an_earlier_one_is_refused(monkeypatch, tmp_path, store, ending):
    for name in "12":
        (tmp_path / name).write_text(f"video {name}")
    show(monkeypatch.setattr, between(ending, 0, ending[0].t + 4))
    list(LiveMatch(tmp_path / "1"))
    assert list(LiveMatch.resume(store.match(1), tmp_path / "2"))
    with pytest.raises(RefereeError, match=r"has the calls of .* already"):
        LiveMatch.resume(store.match(1), tmp_path / "1")


@contextmanager
def read_only(folder):
    """Permissions mean nothing to root, so root steps down meanwhile."""
    is_root = os.geteuid() == 0
    for path in (*folder.rglob("*"), folder):
        path.chmod(0o555)
    os.seteuid(65534 if is_root else os.geteuid())
    try:
        yield
    finally:
        os.seteuid(0 if is_root else os.geteuid())
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)


def test_a_read_only_folder_gives_a_warning_and_can_still_be_read(monkeypatch, ending):
    with tempfile.TemporaryDirectory() as name:
        whole = calls_of(monkeypatch, ending, store=Store(name))
        live = LiveMatch(0, store=Store(name))
        with pytest.warns(RecordingWarning, match="not being saved"), read_only(Path(name)):
            calls = [call_line(call) for call in live]
            kept = [[call_line(call) for call in match.state().calls] for match in Store(name).matches()]
            with pytest.raises(RefereeError, match="permissions"):
                Store(name).match(1).correct(FixCount(Player.A, 20))
    assert [calls] == kept == [whole]


def overwrite(path, at):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(b"\xff" * 3000)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(Store(path.parent), f"PRAGMA user_version = {VERSION + 1}"), "newer spit-referee"),
        (lambda path: overwrite(path, 0), "is damaged"),
        (lambda path: overwrite(path, path.stat().st_size - 4096), "is damaged"),
        (lambda path: os.truncate(path, 10_000), "is damaged"),
        (lambda path: run_sql(Store(path.parent), "DROP TABLE entries"), "is damaged"),
        (lambda path: run_sql(Store(path.parent), "PRAGMA application_id = 7"), "not a store of matches"),
    ],
)
def test_a_damaged_or_newer_store_is_refused_and_left_untouched(monkeypatch, saved_demo, store, ending, spoil, cause):
    def contents():
        return {path: path.read_bytes() for path in store.folder.rglob("*") if path.is_file()}

    spoil(store.folder / "matches.sqlite")
    before = contents()
    for use in (Store().matches, lambda: Store().match(1), lambda: setattr(Store(), "cap_mb", 1)):
        with pytest.raises(RefereeError, match=f"{cause}.*left as it is"):
            use()
    with pytest.warns(RecordingWarning, match=cause):
        assert "count" in [call["type"] for call in calls_of(monkeypatch, ending)]
    assert contents() == before


def test_a_garbled_entry_or_clip_is_named_as_damage(saved_demo, store):
    call = min(saved_demo.clips())
    for clip in store.folder.glob("clips/*.zip"):
        overwrite(clip, clip.stat().st_size // 2)
    with pytest.raises(RefereeError, match="This clip is damaged"):
        Replay(saved_demo.footage(call))
    run_sql(store, "UPDATE entries SET body = '{\"t\": []}' WHERE id = 5")
    with pytest.raises(RefereeError) as refusal:
        saved_demo.state()
    assert "log of match 1 cannot be read" in refusal.value.in_terminal


def test_deleting_a_match_that_is_being_played_stops_only_the_saving(monkeypatch, store, ending):
    show(monkeypatch.setattr, ending)
    calls = iter(live := LiveMatch(VIDEO))
    next(calls)
    assert outcome(live.journal.kept()).startswith("Saved as match 1.")
    store.match(1).delete()
    with pytest.warns(RecordingWarning) as warned:
        assert "count" in [call.event.type for call in calls]
    said = [warning.message for warning in warned if warning.category is RecordingWarning]
    assert ["Match 1 has been deleted" in message.in_terminal for message in said] == [True]
    assert outcome(live.journal.kept()) == "Nothing is saved: match 1 was deleted while it was being played."
    assert store.matches() == []
    assert not list(store.folder.glob("clips/*"))


@pytest.mark.parametrize("kept", sorted(Path(__file__).parent.glob("stores/*")), ids=lambda path: path.name)
def test_a_store_written_by_each_released_format_opens_whole(kept, store, tmp_path):
    """These folders are never regenerated. A new format adds one."""
    shutil.copytree(kept, store.folder)
    expected = json.loads((kept / "expected.json").read_text())
    assert store.cap_mb == expected["cap_mb"]
    check_whole(store, expected, tmp_path)
    assert store.shelf.lost() == []
    assert len(files(store)) == len(list(kept.glob("clips/*")))


def test_the_settings_and_names_of_format_2_are_kept(store):
    shutil.copytree(Path(__file__).with_name("stores") / "2", store.folder)
    settings = Settings.load(store)
    assert (settings.names["B"], settings.rules.ace_low, settings.muted) == ("Samuel", True, True)
    assert profile(store, "Dad").name == "Samuel"


@pytest.mark.parametrize(("backup", "of_store"), [("1.spit", "2"), ("2.spit", "3")])
def test_a_backup_of_each_released_format_restores_whole(backup, of_store, store, tmp_path):
    kept = Path(__file__).with_name("stores") / of_store
    restore(store, Path(__file__).with_name("backups") / backup)
    check_whole(store, json.loads((kept / "expected.json").read_text()), tmp_path)
    assert sorted(files(store).values()) == sorted(path.read_bytes() for path in kept.glob("clips/*"))
    assert (profile(store, "Dad").name, store.match(2).starred) == ("Samuel", True)


def check_whole(store, expected, tmp_path):
    for match, was in zip(store.matches(), expected["matches"], strict=True):
        export(match, tmp_path / "match.jsonl")
        lines = [json.loads(line) for line in (tmp_path / "match.jsonl").read_text().splitlines()]
        if "names_as_typed" not in was["lines"][0]:
            lines[0]["names"] = lines[0].get("names_as_typed", lines[0]["names"])
        for terms in was["lines"][0].keys() & {"rules", "format"}:  # these gain keys as the lines do
            lines[0][terms] = {key: lines[0][terms][key] for key in was["lines"][0][terms]}
        assert [{key: line[key] for key in old} for line, old in zip(lines, was["lines"], strict=True)] == was["lines"]
        for number, clip in was["clips"].items():
            replay = Replay(match.footage(int(number)))
            assert [match.clips()[int(number)], len(replay.times), replay.evidence[0]] == clip
            export(match, tmp_path / "call.png", int(number))
