import io
import json
import shutil
import zipfile
from pathlib import Path
from random import Random

import pytest

from referee import Overturn, RefereeError, Undo
from referee.store import archive, backups, database, h264, players
from referee.store.importing import Imported
from referee.store.saved import Store
from referee.store.shelf import Shelf
from tests.store.clip_kit import clip_of, numbers_in
from tests.store.made_up import add_match, backup, contents, files, restore


@pytest.fixture
def other(tmp_path):
    return Store(tmp_path / "other")


@pytest.fixture
def send(tmp_path):
    def exported(store, **how):
        (tmp_path / "sent.spit").write_bytes(backup(store, **how))
        return tmp_path / "sent.spit"

    return exported


def test_matches_arrive_with_clips_stars_and_profiles_and_are_never_taken_twice(store, other, send):
    add_match(store).starred = True
    add_match(store, ("M", "<b>李雷</b>"), day=3).star(2)
    players.merge(store, "M", "Maya")
    add_match(other, ("Ana", "Ben"), day=2)
    assert restore(other, send(store)) == Imported(added=[2, 3])
    assert contents(other)[::2] == contents(store)
    assert players.profile(other, "Maya").matches == (2, 3)
    assert numbers_in(other.match(2).footage(1).clip) == list(range(30))
    before = contents(other)
    assert restore(other, send(store)) == Imported(unchanged=[2, 3])
    assert contents(other) == before
    assert restore(store, send(other)) == Imported(added=[3], unchanged=[1, 2])
    assert contents(store) == before


def test_the_file_tells_nothing_of_other_players_or_of_where_a_video_lay(store):
    add_match(store)
    add_match(store, ("Ana", "Ben"))
    players.rename(store, "Ana", "Anastasia")
    with zipfile.ZipFile(io.BytesIO(backups.exported(store, [1])[0])) as sent:
        text = "".join(sent.read(name).decode() for name in sent.namelist() if name.endswith(".json"))
    assert [word in text for word in ("Maya", "game.mp4", "Ana", "films")] == [True, True, False, False]


def test_what_happened_since_is_added_and_changes_made_on_both_devices_are_both_kept(store, other, send):
    add_match(store)
    restore(other, send(store, replays=False))
    assert other.match(1).clips() == {}
    store.match(1).correct(Overturn(1))
    assert restore(store, send(other)) == Imported(unchanged=[1])
    assert restore(other, send(store)) == Imported(updated=[1])
    store.match(1).star(1)
    assert restore(other, send(store)) == Imported(updated=[1])
    assert contents(other) == contents(store)
    store.match(1).correct(Overturn(2))
    other.match(1).correct(Undo(1))
    assert restore(other, send(store)) == Imported(updated=[1])
    assert restore(store, send(other)) == Imported(updated=[1])
    for one, another in ((store, other), (other, store)):
        assert [call.stands for call in one.match(1).state().calls] == [True, False]
        assert restore(one, send(another)) == Imported(unchanged=[1])


def test_a_browser_takes_a_computers_video_and_sends_it_back_with_its_own_stills(monkeypatch, store, other, send):
    add_match(store)
    with monkeypatch.context() as browser:
        browser.setattr(h264, "can_encode", lambda: False)
        add_match(other, ("Ana", "Ben"), day=2)
        browser.setattr(h264, "can_decode", lambda: False)
        browser.setattr(database, "IN_BROWSER", True)
        for missing in ("cv2.imencode", "cv2.imdecode"):
            browser.delattr(missing)
        restore(other, send(store))
        assert other.match(2).footage(1).clip.video
        sent = send(other)
    assert restore(store, sent) == Imported(added=[2], unchanged=[1])
    assert numbers_in(store.match(2).footage(2).clip) == list(range(290, 311))


def test_two_copies_of_a_format_1_store_know_each_others_matches(store, other, send):
    for folder in (store.folder, other.folder):
        shutil.copytree(Path(__file__).with_name("stores") / "1", folder)
    assert restore(other, send(store)) == Imported(unchanged=[m.number for m in store.matches()])


def rewritten(name, change):
    def spoil(packed):
        with zipfile.ZipFile(io.BytesIO(packed)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for member in old.namelist():
                if (data := change(old.read(member)) if member.endswith(name) else old.read(member)) is not None:
                    new.writestr(member, data, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    return spoil


def heading(**changes):
    return rewritten("archive.json", lambda data: json.dumps(json.loads(data) | changes))


def log(old, new):
    return rewritten("2/match.json", lambda data: data.replace(old, new))


SPOILT = {
    "empty": (lambda _: b"", "is empty"),
    "text": (lambda _: b"Dear Sam", "not a file of matches"),
    "another zip": (lambda _: clip_of(0, 3).packed(), "not a file of matches"),
    "another heading": (rewritten("archive.json", lambda _: b"[1]"), "not a file of matches"),
    "newer": (heading(spit_referee_archive=99), "newer Spit Referee"),
    "cut off": (lambda packed: packed[:-200], "damaged or cut off"),
    "a clip missing": (rewritten("2/6.zip", lambda _: None), "damaged"),
    "a clip garbled": (rewritten("2/6.zip", lambda data: data[:900]), "damaged"),
    "listed twice": (heading(matches=["1/match.json"] * 2), "damaged"),
    "odd profiles": (heading(profiles={"sam": 7}), "damaged"),
    "an unknown entry": (log(b'"call"', b'"cull"'), "damaged"),
    "an escape in a name": (log(b"Sam", rb"\u001b[2J"), "damaged"),
    "an escape in a call": (log(b"two hands", rb"\\u001b[2J"), "damaged"),
    "no date": (log(b"2026-03", b"March"), "damaged"),
    "nested deeply": (rewritten("2/match.json", lambda _: b"[" * 100_000), "damaged"),
    "a bomb": (rewritten("2/match.json", lambda _: b" " * 21_000_000), "too large"),
}


@pytest.mark.parametrize("how", SPOILT)
def test_a_bad_file_is_refused_in_plain_words_and_changes_nothing(store, other, send, how):
    add_match(store)
    add_match(store, day=2)
    spoil, message = SPOILT[how]
    (sent := send(store)).write_bytes(spoil(sent.read_bytes()))
    with pytest.raises(RefereeError, match=message):
        restore(other, sent)
    assert not other.folder.exists()


def test_one_wrong_byte_anywhere_is_refused_or_does_no_harm(store, send, tmp_path):
    add_match(store)
    whole, chance, refused = (sent := send(store)).read_bytes(), Random(1), 0
    for trial in range(80):
        at = chance.randrange(len(whole) - 900 * (trial % 2), len(whole)) if trial % 2 else chance.randrange(len(whole))
        sent.write_bytes(whole[:at] + bytes([whole[at] ^ chance.randint(1, 255)]) + whole[at + 1 :])
        other = Store(tmp_path / str(trial))
        try:
            restore(other, sent)
        except RefereeError:
            refused += 1
            assert not other.folder.exists()
        else:
            assert contents(other) == contents(store)
    assert refused > 40


def test_a_file_past_the_limit_is_neither_written_nor_read(monkeypatch, store, other, send):
    add_match(store)
    sent = send(store)
    monkeypatch.setattr(archive, "LARGEST_MB", 0)
    with pytest.raises(RefereeError, match="larger than 0 MB"):
        restore(other, sent)
    with pytest.raises(RefereeError, match="over 0 MB"):
        backup(store)
    assert not other.folder.exists()


def test_a_disk_that_fills_half_way_keeps_the_matches_and_a_second_import_finishes(monkeypatch, store, other, send):
    add_match(store)
    draft = Shelf._draft

    def fill(shelf, piece):
        if piece.start > 10:
            raise OSError(28, "No space left on device")
        return draft(shelf, piece)

    with monkeypatch.context() as full, pytest.raises(RefereeError, match="No space left"):
        full.setattr(Shelf, "_draft", fill)
        restore(other, send(store))
    assert (other.match(1).state(), files(other), other.shelf.lost()) == (store.match(1).state(), {}, [])
    assert restore(other, send(store)) == Imported(updated=[1])
    assert contents(other) == contents(store)


def test_what_is_damaged_is_named_and_left_out_so_that_the_rest_can_be_imported(store, other, tmp_path):
    add_match(store)
    add_match(store, day=2)
    store.shelf.path(1).write_bytes(b"garbled")
    with store.database.writing() as writer:
        writer.execute("UPDATE entries SET body = '{' WHERE match = 2")
    sent, exported = backups.export_to(tmp_path / "sent.spit", store, [1, 2])
    assert (exported.matches, exported.damaged, [one.number for one in exported.lost]) == (1, [2], [1])
    assert restore(other, sent) == Imported(added=[1])
    assert other.match(1).clips() == {2: False}
