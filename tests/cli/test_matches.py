"""The commands for saved matches, as a user would chain them."""

import json
import sqlite3
from contextlib import closing

import pytest

from referee.present.share.exports import export
from tests.cli.commands import lines, run
from tests.media import demo_frames, write_video


def test_a_file_is_saved_only_when_asked_and_another_goes_on_with_the_match(tmp_path, store):
    frames = demo_frames(6)
    start, rest = write_video(tmp_path / "1.mp4", frames[:120]), write_video(tmp_path / "2.mp4", frames[120:])
    run("watch", start)
    assert not store.folder.exists()
    before, after = lines("watch", start, "--save", "--name-a", "[red]Zoë"), lines("watch", rest, "--resume", 1)
    assert [(line["match"], line["call"]) for line in before + after] == [
        (1, n + 1) for n in range(len(before + after))
    ]
    assert "play" in [line["type"] for line in after]
    assert "[red]Zoë (A) v B" in run("matches").stdout
    again = lines("watch", write_video(tmp_path / "3.mp4", frames[:119]), "--resume", 1, "--way", "deal_again")
    assert [(line["round"], line["cards"]) for line in again if line["type"] == "round_start"] == [
        (1, {"A": 26, "B": 26})
    ]


def test_a_foul_is_replayed_corrected_exported_and_deleted(saved_demo, store, tmp_path):
    foul = next(line["call"] for line in lines("matches", "show", 1) if line["type"] == "illegal")
    assert "slapped first" in run("replay", "--out", tmp_path / "latest.html").stdout
    assert "ليلى\u200e plays 10♦ on the right pile. (Was: Foul by" in run("correct", 1, "card", foul, "10d").stdout
    assert "Correction 1 is undone" in run("correct", 1, "undo").stdout
    assert (
        "0:12.5  Foul by <b>Zoë</b> & 李雷: peeking"
        in run("correct", 1, "add", "foul", "--at", "0:12,5", "--player", "a", "--reason", "peeking").stdout
    )
    assert "李雷 has 24 cards" in run("correct", 1, "slap", 50, "a").stdout
    assert "李雷 has 30 cards" in run("correct", 1, "count", "B", 22).stdout
    run("matches", "star", 1, foul)
    assert "[starred clip]" in run("matches", "show", 1).stdout
    for _ in range(2):
        run("export", 1, "--out", tmp_path)
    assert len(list(tmp_path.glob("match-1-*.html"))) == 2
    assert run("matches", "delete", 1).returncode == 1
    assert len(store.matches()) == 1
    run("matches", "delete", 1, "--yes")
    assert (store.matches(), list(store.folder.glob("clips/*"))) == ([], [])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("matches show 99999999999999999999", "There is no match"),
        ("replay 1 3", "Call 3 has no clip"),
        ("export 1 --out match.gif", "End its name in .html"),
        ("export 1 50 --out slap.gif", "End its name in .mp4"),
        ("correct 1 card 27 11H", "is not a card"),
        ("correct 1 add stalemate --at soon", "is not a time"),
        ("correct 1 add stalemate --at 1e308", "Give a time from 0:00.0 to 1:4"),
        ("correct 1 add stalemate --at 23:00", "Give a time from 0:00.0 to 1:4"),
        ("correct 1 undo", "no correction to undo"),
        ("watch 0 --resume 1 --ace-low", "keeps its rules"),
        ("watch round.mp4 --name-a Ana", "Add --save"),
    ],
)
def test_a_mistake_gets_one_line(saved_demo, command, cause):
    done = run(*command.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def run_sql(store, script):
    with closing(sqlite3.connect(store.folder / "matches.sqlite")) as database:
        database.executescript(script)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET body = '{' WHERE id = 5",
        "UPDATE entries SET body = CAST(x'7bff7d' AS TEXT) WHERE id = 5",
        "UPDATE entries SET kind = 'cell' WHERE id = 5",
        "UPDATE matches SET setup = 'null' WHERE id = 1",
        "UPDATE matches SET setup = json_set(setup, '$.started', 'noon') WHERE id = 1",
    ],
)
def test_a_damaged_match_is_named_and_can_be_deleted_and_the_others_are_listed(saved_demo, store, damage):
    run_sql(
        store,
        "INSERT INTO matches (id, setup) SELECT 2, setup FROM matches;"
        f"INSERT INTO entries SELECT NULL, 2, kind, body FROM entries; {damage}",
    )
    done = run("matches", "--json")
    assert (done.returncode, [json.loads(line)["match"] for line in done.stdout.splitlines()]) == (1, [2])
    assert "match 1 cannot be read" in done.stderr
    assert run("matches", "delete", 1, "--yes").returncode == 0
    assert [len(match.state().calls) > 40 for match in store.matches()] == [True]


def test_a_log_that_already_holds_an_absurd_time_can_be_shown_and_exported(saved_demo, store, tmp_path):
    run_sql(store, """INSERT INTO entries VALUES (NULL, 1, 'add_call', '{"t": 1e308, "type": "stalemate"}')""")
    assert "Added by the players" in run("matches", "show", 1).stdout
    export(saved_demo, tmp_path / "report.html")
    assert "Added by the players" in (tmp_path / "report.html").read_text("utf-8")
