import pytest

from referee import RefereeError
from referee.present.views.blocks import Bar
from tests.session.paper_match import between, time_of, two_rounds


@pytest.fixture
def judging(app, tmp_path):
    (video := tmp_path / "game.mp4").touch()
    app.tap("Judge a video", str(video))
    app.tap("Judge it")
    return app


def test_a_video_has_names_and_rules_of_its_own(app, tmp_path):
    (video := tmp_path / "game.mp4").touch()
    app.tap("Judge a video", str(video))
    app.type("At the bottom, or on the left", "Maya")
    app.tap("Ace low")
    app.tap("Judge it")
    app.play(between(two_rounds()[1], 0, 8))
    app.tap("Stop")
    [match] = app.store.matches()
    assert ("Maya" in app.text, match.rules.ace_low) == (True, True)
    assert (app.desk.settings.names["A"], app.desk.settings.rules.ace_low) == ("", False)
    app.back()
    assert app.name == "Home"


def test_a_video_is_judged_in_silence_and_ends_on_a_verdict_with_its_calls(judging):
    script, seen = two_rounds()
    judging.play(between(seen, 0, end := time_of(script, "illegal") + 4))
    judging.desk.revision += 1
    assert judging.find(Bar)[0].part == pytest.approx(end / 60, abs=0.01)
    assert "Foul by" in judging.text
    judging.desk.session.finish()
    assert (judging.view.title, judging.cues, judging.desk.session) == ("Verdict", [], None)
    assert "only the first" not in judging.text
    assert "The match is unfinished" in judging.text
    judging.tap("Foul by")
    assert judging.view.stage is not None
    judging.tap("Uphold")
    judging.tap("Home")
    assert "Continue" not in judging.text


def test_a_verdict_says_when_it_covers_only_part(judging):
    judging.play(between(two_rounds()[1], 0, 8))
    judging.tap("Stop")
    assert "Stopped early. This covers only the first 0:08.0." in judging.text


def test_a_video_with_no_game_in_it_gets_no_verdict(judging):
    judging.desk.session.finish()
    assert "I found no game" in judging.text


def test_a_video_that_breaks_says_why(judging):
    judging.desk.session.fail(RefereeError("It cannot be decoded."))
    assert "It cannot be decoded." in judging.text


def test_a_file_that_is_no_video_is_refused_on_home(app, tmp_path):
    app.tap("Judge a video", str(tmp_path / "missing.mp4"))
    assert (app.name, "no video" in app.toast) == ("Home", True)
