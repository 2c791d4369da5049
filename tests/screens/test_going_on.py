"""Continuing a match, and what the screens do when it ends or changes under them."""

from referee import EndMatch, Format, Undo
from referee.judging.events import Notice, notice
from referee.match.log import Sitting
from referee.present.screens.match_page import MatchPage
from referee.present.views.blocks import Choice, Stepper
from referee.rules.causes import Cause, Why
from referee.session.plan import Plan
from tests.match.kept import A, B, call, saved, spit_rounds
from tests.match.test_confirming import on_an_estimate
from tests.session.paper_match import between, first, two_rounds

AT_A_CAMERA = Sitting(None, 0, 0)
IN_ROUND_2 = [AT_A_CAMERA, *spit_rounds(A, B)[:40]]


def at_the_table(app, calls, **terms):
    match = saved(app.store, "Maya", "Sam", calls, **terms)
    app.desk.start(Plan.of_saved(match))
    assert app.name == "Live"
    return match


def look(app, seconds=0.2):
    """At a table that is being cleared."""
    app.play(between(two_rounds()[1], 52, 52 + seconds))


def continued(app, calls):
    saved(app.store, "Maya", "Sam", calls)
    app.viewer.screen.enter()
    app.tap("Continue")


def test_continue_offers_first_to_play_on_and_then_to_deal_the_same_round_again(app):
    continued(app, IN_ROUND_2)
    [choice] = app.find(Choice)
    assert (choice.chosen, choice.options[0]) == ("play_on", ("play_on", "Play on"))
    assert ("Leave the cards where they lie" in app.text, "Split" in app.text) == (True, False)
    app.tap("Deal again")
    assert "deal round 2 again: 22 cards for Maya and 30 cards for Sam" in app.text
    app.tap("Resume")
    app.play(between(two_rounds()[1], 0, 3))
    state = app.desk.session.state()
    assert (state.round, state.cards[A], "Round 2 is dealt again" in app.text) == (2, 22, True)


def test_a_round_that_was_finished_meanwhile_opens_its_result_to_be_put_right(app):
    continued(app, IN_ROUND_2)
    app.tap("We finished")
    app.tap("Resume")
    look(app)
    assert (app.view.title, "Who slapped first?" in app.text) == ("Round 2 is over", True)
    assert [one.text.startswith("About") for one in app.find(Stepper)] == [True, True]


def test_continue_passes_over_a_match_that_was_left_before_any_card(app):
    real = saved(app.store, "Maya", "Sam", IN_ROUND_2)
    at_the_table(app, [AT_A_CAMERA, notice(1, Notice.FOUND_TABLE)], day=5)
    app.tap("Leave")
    assert "Nothing has been played yet" in app.text
    for label in ("Leave", "Continue", "Resume"):
        app.tap(label)
    assert app.desk.session.live.number == real.number


def test_undo_does_not_take_the_place_of_overturn(app):
    at_the_table(app, [*IN_ROUND_2, call(120, "foul", A, cause=Cause(Why.QUOTED, reason="two hands"))])
    app.tap("Foul by")
    app.tap("Overturn")
    assert [button.label for button in app.view.footer] == ["Done"]


def test_a_count_in_the_list_opens_its_own_round_and_is_put_right_there(app):
    match = at_the_table(app, [AT_A_CAMERA, *spit_rounds(B, A)])
    app.tap("Cards: 26 to 26")
    assert (app.view.title, [one.text for one in app.find(Stepper)]) == ("Round 1 is over", ["26 cards"] * 2)
    app.tap("One more for Maya")
    assert (first(match.state(), "count").event.cards[A], match.state().cards[A]) == (27, 23)
    app.tap("Done")
    app.tap("Cards: 23 to 29")
    assert (app.view.title, "What to do now" in app.text) == ("Round 2 is over", True)


def test_a_match_that_ends_under_a_challenge_shows_its_result_when_that_is_closed(app):
    at_the_table(app, IN_ROUND_2)
    look(app)
    app.tap("Challenge")
    app.desk.session.correct(EndMatch())
    assert app.view.title == "Challenge"
    app.tap("Play on")
    assert app.view.title == "Match over"
    app.back()
    assert app.name == "Live"


def test_a_correction_from_elsewhere_that_takes_away_a_win_says_so(app):
    at_the_table(app, IN_ROUND_2)
    app.desk.session.correct(EndMatch())
    assert app.view.title == "Match over"
    app.desk.session.correct(Undo(1))
    assert app.toast == "That takes away Maya's win. The match is now unfinished."


def test_a_correction_in_a_saved_match_that_takes_away_a_win_says_so(app):
    app.open(MatchPage(app.viewer, saved(app.store, "Maya", "Sam", spit_rounds(A), format=Format(rounds=1))))
    for label in ("Calls", "slapped first", "Sam was first"):
        app.tap(label)
    assert app.toast == "That takes away Maya's win. It is a draw."


def test_back_asks_before_it_stops_judging_a_video(app, tmp_path):
    (video := tmp_path / "game.mp4").touch()
    app.tap("Judge a video", str(video))
    app.tap("Judge it")
    app.back()
    assert app.view.title == "Stop judging this video?"
    app.tap("Cancel")
    assert (app.name, app.desk.session is not None) == ("Judging", True)
    app.back()
    app.tap("Stop")
    assert (app.name, app.desk.session) == ("Verdict", None)


def test_a_saved_result_on_an_estimate_is_confirmed_beside_its_count(app):
    app.open(MatchPage(app.viewer, match := on_an_estimate(app.store)))
    assert ("Did Maya win?" in app.text, len(app.find(Stepper))) == (True, 2)
    app.tap("Yes, Maya won")
    assert (match.state().estimate, "Did Maya win?" in app.text, "Maya won" in app.text) == (False, False, True)


def test_the_count_of_a_saved_result_can_be_put_right_by_more_than_one_card(app):
    app.open(MatchPage(app.viewer, match := on_an_estimate(app.store)))
    for _ in range(2):
        app.tap("One more for Maya")
    assert (match.state().cards[A], match.state().estimate) == (24, False)
