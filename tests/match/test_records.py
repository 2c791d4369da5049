"""Players and rivalries, from logs written by hand."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee import ConfirmResult
from referee.errors import RecordingWarning
from referee.match.corrections import Overturn
from referee.match.handicaps import suggest_handicap
from referee.match.records import Tally, records
from referee.present.records import CHARTED, bests, head_to_head, trends
from referee.rules.house import Game
from referee.store import summaries
from referee.store.saved import Store
from referee.store.videos import sitting_at
from tests.cli.commands import run
from tests.match.kept import AWKWARD, FIVE, A, B, call, keep, saved
from tests.match.test_confirming import on_an_estimate
from tests.screens.driver import Driver
from tests.store.made_up import run_sql


def test_a_name_joins_matches_whatever_its_case_form_or_seat(store):
    keep(store, "ZOE\u0308", "Sam", A)
    keep(store, "sam ", "zoë", B)
    keep(store, "Sam", "Zoë", A)
    keep(store, "Zoë", "Sam")
    keep(store, "Zoë", "", A)
    keep(store, "", "", A)
    keep(store, "Sam", "sam", A)
    zoe, sam = records(store.history())
    assert (zoe.name, zoe.tally, sam.tally) == ("Zoë", Tally(3, 1, 1, 0), Tally(1, 2, 1, 0))
    assert zoe.rivals() == {"Sam": Tally(2, 1, 1, 0)}
    assert head_to_head("Sam", "Zoë", sam.rivals()["Zoë"]) == "Zoë leads 2 to 1"


def test_bests_and_charts_keep_the_games_apart(store):
    keep(store, "Ann", "Sam", gap=2, slap=0.3, fouls=2)
    keep(store, "Ann", "Sam", gap=1, slap=0.5)
    keep(store, "Ann", "Sam", plays=0)
    keep(store, "Ann", "Sam", game=Game.SPEED, gap=0.5, plays=120)
    ann, _ = records(store.history())
    assert [(what, value, outing.match) for what, value, outing in bests(ann)] == [
        ("Best pace at Spit", "30 cards a minute", 2),
        ("Best pace at Speed", "61 cards a minute", 4),
        ("Fastest slap", "0.30 s", 1),
    ]
    assert [one.labels for one in trends(ann, Game.SPIT)] == [["15", "30"], ["0.30", "0.50"], ["1", "1"], ["2", "0"]]
    assert [one.title for one in trends(ann, Game.SPEED)] == ["Cards a minute", "Fouls"]
    assert trends(ann, Game.CALIFORNIA) == []


def test_charts_show_the_latest_matches_as_corrected(store):
    for fouls in range(CHARTED + 2):
        last = keep(store, "Ann", "", fouls=fouls, plays=2)
    last.correct(Overturn(call=3))
    (ann,) = records(store.history())
    assert trends(ann, Game.SPIT)[-1].values == (*range(2, CHARTED + 1), CHARTED)


def test_a_damaged_match_is_left_out(store):
    keep(store, "Ann", "Sam", A)
    keep(store, "Ann", "Sam", B)
    with closing(sqlite3.connect(store.folder / "matches.sqlite")) as database, database:
        database.execute("INSERT INTO entries (match, kind, body) VALUES (2, 'call', '{')")
    with pytest.warns(RecordingWarning, match="damaged") as warned:
        assert records(store.history())[0].tally == Tally(1, 0, 0, 0)
    assert "match 2" in warned[0].message.in_terminal
    listed = run("matches", "players")
    assert (listed.returncode, listed.stdout) == (1, "Ann: Won 1, lost 0\nSam: Won 0, lost 1\n")
    assert "match 2" in listed.stderr


def test_the_command_shows_one_player(store):
    keep(store, AWKWARD, "Sam", A)
    shown = run("matches", "players", AWKWARD.upper())
    assert f"Against Sam: {AWKWARD} leads 1 to 0\n" in shown.stdout
    assert "Fastest slap: 0.40 s (match 1, 4 Mar 2025, against Sam)\n" in shown.stdout
    line = json.loads(run("matches", "players", "sam", "--json").stdout)
    assert line["rivals"] == [{"name": AWKWARD, "won": 0, "lost": 1, "unfinished": 0, "estimated": 0, "drawn": 0}]
    assert (line["fastest_slap"], line["matches"][0]["won"]) == ({"match": 1, "ms": 500}, False)
    unknown = run("matches", "players", "Sa")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "Nobody called Sa has played" in unknown.stderr


def test_a_slap_quicker_than_anybody_can_react_is_no_record(store):
    keep(store, "Ann", "", slap=0.04)
    keep(store, "Ann", "", slap=0.25)
    (ann,) = records(store.history())
    assert (ann.fastest_slap().fastest_slap_ms, trends(ann, Game.SPIT)[1].labels) == (250, ["-", "0.25"])


def test_a_result_on_an_estimate_is_no_win_and_no_ground_for_a_handicap(store):
    for _ in range(3):
        on_an_estimate(store)
    assert store.match(1).state().estimate
    [maya] = records(store.history(), "Maya")
    assert (maya.tally, maya.to_dict()["matches"][0]["won"]) == (Tally(0, 0, 0, 3), None)
    assert suggest_handicap(store.history(), {A: "Maya", B: "Sam"}) is None
    for match in store.matches():
        match.correct(ConfirmResult())
    assert records(store.history(), "Maya")[0].tally == Tally(3, 0, 0, 0)
    assert suggest_handicap(store.history(), {A: "Maya", B: "Sam"}).handicap == 6


def test_one_video_counts_once_and_is_known_by_its_contents(store, tmp_path):
    def judged(name, contents, winner, start=0):
        (tmp_path / name).write_bytes(contents)
        calls = [call(start + n, "play", A, card=FIVE) for n in range(9)] + [call(start + 10, "win", winner)]
        saved(store, "Ann", "Sam", [sitting_at(tmp_path / name), *calls[: None if winner else 5]])
        return [one.match for one in records(store.history(), "Ann")[0].outings]

    assert judged("game.mp4", b"one video", A) == [1]
    assert judged("copy.mov", b"one video", B) == [2]
    assert judged("stopped early.mp4", b"one video", None) == [2]
    assert judged("game.mp4", b"same size", A) == [2, 4]
    assert judged("game.mp4", b"same size", A, start=60) == [2, 4, 5]  # its second match
    store.match(2).delete()
    assert [one.match for one in records(store.history(), "Ann")[0].outings] == [1, 4, 5]


def test_the_screens_open_no_more_connections_and_fold_no_more_logs_for_many_matches(monkeypatch, tmp_path):
    def opened(matches):
        for n in range(matches):
            keep(Store(tmp_path / str(matches)), "Ann", f"Rival {n % 3}", A, plays=2)
        records(Store(tmp_path / str(matches)).history())
        with monkeypatch.context() as patched:
            connections, connect = [], sqlite3.connect
            patched.setattr(sqlite3, "connect", lambda *how, **more: connections.append(1) or connect(*how, **more))
            patched.setattr(summaries, "Fold", None)
            app = Driver(tmp_path / str(matches))
            assert "Ann leads" in app.text
            app.tap("Rivals")
            assert f"Won {matches}, lost 0" in app.text
        return len(connections)

    assert opened(3) == opened(40)


def test_stored_summaries_are_those_of_their_logs_or_of_an_earlier_edition(store):
    """If this fails, raise `summaries.EDITION`."""
    shutil.copytree(Path(__file__).parents[1] / "store/stores/3", store.folder)
    stored = store.history().summaries
    run_sql(store, "DELETE FROM summaries")
    assert store.history().summaries == stored
