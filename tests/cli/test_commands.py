import json
import shutil

import cv2
import pytest

from referee import Game, Rules
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile
from referee.cli.summary import summary
from tests.cli.commands import run
from tests.media import bare_table, demo_frames, write_video


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    frames = demo_frames(3)
    write_video(folder / "start.mp4", frames)
    write_video(folder / "bare.mp4", [bare_table()] * 5)
    cv2.imwrite(str(folder / "table.jpg"), frames[0])
    cv2.imwrite(str(folder / "bare.png"), bare_table())
    (folder / "empty.mp4").touch()
    (folder / "notes.txt").write_text("not a video\n" * 200)
    (folder / "notes.mp4").write_text("not a video\n" * 200)
    (folder / "cut.mp4").write_bytes(DEMO_CLIP.read_bytes()[: DEMO_CLIP.stat().st_size // 7])
    return folder


@pytest.mark.parametrize(
    ("command", "name", "cause"),
    [
        ("watch", "[red]gone :smile:.mp4", "[red]gone :smile:.mp4 does not exist"),
        ("watch", "empty.mp4", "is empty"),
        ("watch", "notes.mp4", "is not a video"),
        ("watch", "notes.txt", "video"),
        ("watch", "table.jpg", "is a photo"),
        ("watch", ".", "is a folder"),
        ("read", "gone.jpg", "does not exist"),
        ("read", "empty.mp4", "is empty"),
        ("read", "start.mp4", "is not a photo"),
    ],
)
def test_a_bad_file_gets_one_line_naming_the_cause(files, command, name, cause):
    done = run(command, files / name, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_a_missing_camera_gets_one_line():
    done = run("watch", 77)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no camera 77" in done.stderr


@pytest.mark.parametrize(("command", "name"), [("watch", "bare.mp4"), ("read", "bare.png")])
def test_no_cards_in_view_is_advice_and_not_a_failure(files, command, name):
    done = run(command, files / name)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert "No cards in view" in done.stderr


def test_a_cut_off_video_is_refereed_as_far_as_it_goes(files):
    done = run("watch", files / "cut.mp4")
    assert done.returncode == 0
    assert "spits" in done.stdout
    assert "Summary" in done.stdout
    assert "cut off after" in done.stderr


def test_watch_prints_only_json_lines_and_writes_every_frame(files, tmp_path):
    done = run("watch", files / "start.mp4", "--json", "--out", tmp_path / "marked é.MP4")
    spits = [call for call in map(json.loads, done.stdout.splitlines()) if call["type"] == "spit"]
    assert [set(spit) for spit in spits] == [{"t", "called_at", "type", "player", "card", "pile", "chance"}] * 2
    assert len(list(VideoFile(tmp_path / "marked é.MP4").frames())) == 90


def test_read_goes_on_past_a_bad_photo_and_keeps_namesakes_apart(files, tmp_path):
    namesake = shutil.copy(files / "table.jpg", tmp_path / "table.JPEG")
    done = run("read", files / "table.jpg", files / "gone.jpg", namesake, "--json", "--out", tmp_path)
    photos = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert [len(photo["cards"]) for photo in photos] == [12, 12]
    assert set(photos[0]["cards"][0]) == {"card", "confidence", "corners"}
    assert {path.name for path in tmp_path.glob("*.jpg")} == {"table-read.jpg", "table-read-2.jpg"}


@pytest.mark.parametrize(("command", "name"), [("watch", "start.mp4"), ("read", "table.jpg")])
def test_out_is_refused_before_it_can_do_harm(files, command, name):
    before = (files / name).read_bytes()
    for out, cause in [(name, "destroy the original"), (f"nowhere/{name}", "no folder"), ("out.doc", "End its name")]:
        done = run(command, files / name, "--out", files / out)
        assert done.returncode == 1
        assert cause in done.stderr
    assert (files / name).read_bytes() == before


def test_the_summary_counts_the_round(demo_calls):
    text = summary(demo_calls, Game.SPIT)
    assert "A: 11 plays, 0 fouls\n  B: 15 plays, 2 fouls\n" in text
    assert "1 stalemate\n" in text
    assert "slapped first" in text


def test_rules_prints_what_is_in_force_and_flags_outrank_the_file(tmp_path):
    (tmp_path / "ours.toml").write_text("ace_low = true\nstockpiles = 4\n")
    flags = ("--rules", tmp_path / "ours.toml", "--stockpiles", 5, "--slap", "Touched")
    text = " ".join(run("rules", *flags).stdout.split())
    assert all(
        words in text for words in ("but not the king", "1-2-3-4-5", "slap the pile you want", "Quick reference")
    )
    assert Rules(**json.loads(run("rules", *flags, "--json").stdout)) == Rules(ace_low=True, slap="touched")


def test_a_house_rule_that_the_game_lacks_is_pointed_out():
    done = run("rules", "--game", "california", "--ace-low")
    assert (done.returncode, done.stderr) == (0, "Ignoring ace_low: California Speed has no such house rule.\n")


def test_watch_refuses_a_bad_rules_file_in_one_line(files, tmp_path):
    (tmp_path / "ours.toml").write_text("game = 'sped'")
    done = run("watch", files / "start.mp4", "--rules", tmp_path / "ours.toml")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "spit, speed, california" in done.stderr


def test_watch_takes_up_a_match_at_the_count_it_is_given(files):
    calls = map(json.loads, run("watch", files / "start.mp4", "--cards", 30, "--json").stdout.splitlines())
    assert [call["cards"] for call in calls if call["type"] == "round_start"] == [{"A": 30, "B": 22}]


def test_with_no_display_the_app_says_what_to_use_instead(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    bare, app, missing = run(), run("app"), run("app", "--source", "nowhere.mp4")
    assert (bare.returncode, "Usage" in bare.stderr, "no display" in bare.stderr) == (2, True, True)
    assert (app.returncode, "spit-referee phone" in app.stderr) == (1, True)
    assert (missing.returncode, "nowhere.mp4 does not exist" in missing.stderr) == (1, True)
