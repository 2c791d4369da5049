"""200 kills at random moments lose nothing that was reported as stored."""

import os
import signal
import sys
import time
from contextlib import suppress
from itertools import count
from random import Random

from referee import Overturn, Player, Rules
from referee.match.log import Setup, Sitting
from referee.rules.causes import Cause, Why
from referee.store import backups
from referee.store.clips import Clip
from referee.store.journal import Journal
from referee.store.saved import Store
from tests.cli.commands import processes
from tests.match.kept import call
from tests.store.clip_kit import clip_of, numbers_in, time_of
from tests.store.made_up import add_match, backup, books, contents, restore

SPANS = [(0, 9), (5, 19), (200, 209)]  # of frames; the second is joined to the first
STEPS = ("open", "os.mkdir", "os.remove", "os.rename", "sqlite3.connect")  # Python's audit events
PATIENCE_S = 600


def saving(say, folder, clips):
    store = Store(folder)
    setup = Setup(Rules(), {}, None, "2026-03-01T10:00:00+00:00")
    while True:
        journal = Journal(store.shelf, print, setup)
        journal.append(Sitting(None, 0, 0))
        for number, (packed, (first, last)) in enumerate(zip(clips, SPANS, strict=True), start=1):
            journal.append(call(time_of(last - 2), "foul", Player.A, cause=Cause(Why.QUOTED, reason="two hands")))
            say(("call", journal.number, number))
            journal.keep(Clip.unpacked(packed))
            say(("clip", journal.number, number, first, last))
        journal.close()
        store.match(journal.number).correct(Overturn(1))
        say(("correction", journal.number, 1))


def exporting(say, folder, out):
    store = Store(folder)
    for matches in count():
        backups.export_to(out, store, store.numbers()[: 2 + matches % 2])
        say(matches)


def importing(say, folder, files):
    for number, path in enumerate(files):
        restore(Store(folder), path)
        say(number)


def _victim(pipe, last_step, job, folder, *args):
    steps = count(1)

    def note(event, given):
        is_a_step = event in STEPS and str(folder.parent) in str(given[0])
        if is_a_step and next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(note)
    pipe.send("begun")
    job(pipe.send, folder, *args)
    assert not last_step, f"it took only {next(steps) - 1} steps"
    time.sleep(PATIENCE_S)


def killed(chance, job, *args, last_step=None):
    """What it had reported. It dies at a random moment after one of its first few reports.

    Where such a moment falls depends on the machine and its load. With a `last_step` it dies just before that one.
    """
    heard, said = processes.Pipe(False)
    victim = processes.Process(target=_victim, args=(said, last_step, job, *args))
    victim.start()
    said.close()
    reports = []
    if not last_step:
        reports = [heard.recv() for _ in range(chance.randint(1, 8 if job is saving else 2))]
        time.sleep(chance.random() * 0.03)
        victim.kill()
    victim.join()
    assert victim.exitcode == -signal.SIGKILL
    with suppress(EOFError):
        while True:
            reports.append(heard.recv())
    return reports[1:]


def check_books(store):
    counted, on_disk, lost = books(store)
    assert (counted, lost) == (on_disk, 0)


def test_80_kills_while_saving(tmp_path):
    chance, clips, kinds = Random(1), [clip_of(*span).packed() for span in SPANS], set()
    for trial in range(80):
        store = Store(tmp_path / str(trial // 4))
        earlier = contents(store)
        reports = killed(chance, saving, store.folder, clips)
        check_books(store)
        assert contents(store)[: len(earlier)] == earlier
        for kind, match, number, *span in reports:
            found = store.match(match).state().call(number)
            assert kind != "correction" or not found.stands
            assert not span or {*numbers_in(store.match(match).footage(number).clip)} >= {*range(span[0], span[1] + 1)}
            kinds.add(kind)
    assert kinds == {"call", "clip", "correction"}


def test_60_kills_while_exporting(store, tmp_path):
    chance, out, drafts = Random(2), tmp_path / "backups" / "all.spit", 0
    for day in (1, 2, 3):
        add_match(store, day=day)
    out.parent.mkdir()
    backups.export_to(out, store, [1, 2])
    expected = contents(store)
    for trial in range(60):
        killed(chance, exporting, store.folder, out, last_step=trial if trial % 2 else None)
        restore(other := Store(tmp_path / str(trial)), out)
        assert contents(other) in (expected[:2], expected)
        drafts += len(list(out.parent.iterdir())) > 1
    backups.export_to(out, store, [1])
    assert (drafts > 5, list(out.parent.iterdir())) == (True, [out])


def test_60_kills_while_importing(store, tmp_path):
    chance, files, cut_short = Random(3), [], 0
    for day in (1, 2, 3):
        add_match(store, day=day)
        files.append(tmp_path / f"{day}.spit")
        files[-1].write_bytes(backup(store))
    expected = contents(store)
    for trial in range(60):
        other = Store(tmp_path / str(trial))
        reported = len(killed(chance, importing, other.folder, files, last_step=trial if trial % 2 else None))
        check_books(other)
        assert contents(other)[:reported] == expected[:reported]
        cut_short += len(other.matches()) > reported
        restore(other, files[-1])
        assert contents(other) == expected
    assert cut_short
