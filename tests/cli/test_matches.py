"""The commands for saved matches, as a user would chain them."""

import json

import pytest

from tests.cli.commands import run
from tests.media import demo_frames, write_video


def lines(*args):
    return [json.loads(line) for line in run(*args, "--json").stdout.splitlines()]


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


def test_a_foul_is_replayed_corrected_exported_and_deleted(saved_demo, store, tmp_path):
    foul = next(line["call"] for line in lines("matches", "show", 1) if line["type"] == "illegal")
    assert "slapped first" in run("replay", "--out", tmp_path / "latest.html").stdout
    assert "B plays 10D on the right pile. (Was: Foul by B" in run("correct", 1, "card", foul, "10d").stdout
    assert "Correction 1 is undone" in run("correct", 1, "undo").stdout
    assert (
        "0:12.5  Foul by A: peeking"
        in run("correct", 1, "add", "foul", "--at", "0:12,5", "--player", "a", "--reason", "peeking").stdout
    )
    assert "A has 24 cards" in run("correct", 1, "slap", 50, "a").stdout
    assert "A has 30 cards" in run("correct", 1, "count", "B", 22).stdout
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
        ("export 1 --out slap.mp4", "Give the call's number"),
        ("export 1 50 --out slap.gif", "End its name in .mp4"),
        ("correct 1 card 27 11H", "is not a card"),
        ("correct 1 add stalemate --at soon", "is not a time"),
        ("correct 1 undo", "no correction to undo"),
        ("watch 0 --resume 1 --ace-low", "keeps its rules"),
        ("watch round.mp4 --name-a Ana", "Add --save"),
    ],
)
def test_a_mistake_gets_one_line(saved_demo, command, cause):
    done = run(*command.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
