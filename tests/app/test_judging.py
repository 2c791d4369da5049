"""Judging a video, and going on from the latest match."""

import shutil

from referee.bundled import DEMO_CLIP
from referee.rules.house import Rules
from referee.session.kinds import Refereeing
from tests.media import bare_table, demo_frames, write_video


def test_a_video_is_judged_and_its_match_continued(switch_on, computer, store):
    shutil.copy(DEMO_CLIP, computer.folder / "game.mp4")
    tablet = switch_on()
    from mobile.app.widgets.progress import Timeline

    tablet.app.settings.rules = Rules(alternating_colours=True)  # which brings the first foul early
    tablet.hold_at(lambda event: event.type == "illegal")
    tablet.tap("Judge a video")
    tablet.tap("game.mp4")
    tablet.wait_for_hold()
    tablet.wait_for("Watched 0:")
    tablet.tap("Stop")
    tablet.wait_for("Stopped early")
    tablet.inspect("verdict")
    tablet.tap("Foul by")
    tablet.wait(lambda: tablet.app.page.viewing)
    tablet.tap("Back")
    [timeline] = tablet.widgets(Timeline)
    tablet.drag(timeline.to_window(timeline.across(timeline._marks[0][0]), timeline.center_y))
    tablet.wait(lambda: tablet.page == "ReplayPage")
    tablet.tap("Back")
    tablet.tap("Home")
    assert not computer.listener.heard and tablet.app.sources.is_live
    tablet.inspect("home-again")

    (computer.folder / "game.mp4").unlink()
    computer.webcam.picture, tablet.app.settings.has_seen_guide = demo_frames(0.1)[0], True
    tablet.app.settings.names["A"], tablet.app.settings.rules = "Not playing", Rules()
    tablet.tap("Continue")
    tablet.wait_for("Split the deck for round 1: 26 cards for Player A and 26 cards for Player B.")
    for name in ("Back", "Rematch", "Start"):
        tablet.tap(name)
    assert tablet.page == "Live" and tablet.app.session.names == store.match(1).names
    assert tablet.app.session.rules.alternating_colours


def test_a_video_with_no_game_and_a_referee_that_fails(switch_on, computer, store, monkeypatch):
    write_video(computer.folder / "table.mp4", [bare_table()] * 5)
    tablet = switch_on()
    for name in ("Judge a video", "table.mp4"):
        tablet.tap(name)
    tablet.wait_for("I found no game")
    assert store.matches() == []
    monkeypatch.setattr(Refereeing, "_moments", lambda _: 1 / 0)
    for name in ("Home", "Judge a video", "table.mp4"):
        tablet.tap(name)
    tablet.wait_for("I could not judge this video")
