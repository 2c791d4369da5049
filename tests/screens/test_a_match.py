"""A match on the paper camera, from Home to the result."""

from dataclasses import replace
from functools import cache

import pytest

from referee import EventType, Overturn, Player
from referee.coaching.framing import Advice, Trouble
from referee.present.views.blocks import Camera, Clip, Item, Scoreboard
from referee.present.views.cues import Announce
from referee.rules.formats import End
from referee.session.settings import Settings
from tests.judging.paper_camera import first_with, sights
from tests.match.kept import keep
from tests.screens.driver import Driver
from tests.session.paper_match import QUICK, between, first, time_of, two_rounds


def begin(app, *taps):
    app.tap("Play")
    app.type("Player A", "Maya")
    app.type("Player B", "<b>Ben</b>")
    for label in taps:
        app.tap(label)
    app.tap("Next: the camera")
    app.tap("Start")
    assert app.name == "Live"


def uneven(app):
    """The paper match starts with 12 cards for A, which is more of a handicap than the screen offers."""
    begin(app)
    app.desk.start(replace(app.desk.session.plan, cards=12))
    assert app.name == "Live"
    return two_rounds()


def state(app):
    return app.desk.session.state()


def to_the_foul(app):
    script, seen = uneven(app)
    t = time_of(script, "illegal") + 2
    app.play(between(seen, 0, t))
    return between(seen, t), first(state(app), "illegal")


@cache
def even_round(margin=0.15):
    return list(sights(first_with('"slap"', replace(QUICK, slap_margin_s=margin, fouls=0))))


def test_a_whole_match_is_shown_round_by_round_and_a_rematch_follows(app):
    _, seen = uneven(app)
    t = app.play(seen, until=lambda: app.viewer.screen.__class__.__name__ == "Results")
    assert app.view.title == "Round 1 is over"
    assert "slapped first" in app.text
    assert all(step in app.text for step in ("Take your pile", "Add your leftovers", "Shuffle", "Deal again"))
    t = app.play(between(seen, t + 1e-6), until=lambda: app.viewer.screen.__class__.__name__ == "Live")
    app.play(between(seen, t + 1e-6))
    assert (app.view.title, "Maya won" in app.text) == ("Match over", True)
    app.tap("Rematch")
    assert (app.name, state(app).calls, app.desk.session.names[Player.A]) == ("Live", (), "Maya")


def test_the_scoreboard_follows_the_cards_and_a_foul_stays_in_the_list(app):
    rest, foul = to_the_foul(app)
    assert app.window.banner is not None
    assert any(isinstance(cue, Announce) and cue.said.kind == "foul" for cue in app.cues)
    before = app.find(Scoreboard)[0]
    assert "1 foul" in before.seats[foul.event.player == Player.B].notes
    app.play(
        rest, until=lambda: sum(c.event.type == EventType.PLAY and c.number > foul.number for c in state(app).calls) > 5
    )
    app.viewer.return_to(app.viewer.screens[1])
    assert app.find(Scoreboard)[0] != before
    assert any(item.title.startswith("Foul by") for item in app.find(Item))


def test_the_scores_can_fill_the_screen_and_face_both_seats(app):
    begin(app)
    assert isinstance(app.view.stage, Camera)
    app.tap("Scores")
    app.tap("More")
    app.tap("This screen lies between us")
    app.back()
    assert app.view.stage.facing
    app.tap("Table")
    assert app.view.top[0].facing
    assert Settings.load(app.store).lies_between


def test_the_result_and_home_say_how_the_rivals_stand(app):
    keep(app.store, "<b>ben</b>", "maya", Player.B, gap=8)
    app.play(uneven(app)[1])
    assert "In all: Maya leads 2 to 0" in app.text
    assert "A personal best for Maya" in app.text
    app.tap("Home")
    assert app.name == "Home"
    assert "Maya leads 2 to 0" in app.text


def test_a_foul_is_replayed_overturned_and_brought_back(app):
    _, foul = to_the_foul(app)
    app.tap("Foul by")
    assert isinstance(app.view.stage, Clip)
    assert "%" not in app.text
    app.tap("Show the evidence")
    assert "%" in app.text
    app.tap("Overturn")
    assert state(app).call(foul.number).event.type == EventType.PLAY
    app.tap("Undo")
    assert state(app).call(foul.number).event.type == EventType.ILLEGAL
    app.tap("Uphold")
    assert app.name == "Live"


def test_a_call_is_given_to_the_other_player_or_another_card(app):
    _, foul = to_the_foul(app)
    app.tap("Foul by")
    app.tap("Wrong player")
    assert state(app).call(foul.number).event.player == foul.event.player.opponent
    app.tap("Wrong card")
    app.tap("Q")
    app.tap("♥ Hearts")
    app.tap("It is Q♥")
    assert str(state(app).call(foul.number).event.card) == "QH"


def test_a_missed_foul_is_added_with_its_reason_as_typed(app):
    to_the_foul(app)
    app.tap("Challenge")
    app.tap("Foul: Maya")
    app.tap("Something else")
    app.type("What happened?", "A has 7H up her sleeve")
    assert not state(app).corrections
    app.tap("Add foul")
    app.tap("Play on")
    assert "A has 7H up her sleeve" in app.text


def test_a_challenge_needs_a_picture_and_two_at_once_are_one(app):
    begin(app)
    app.tap("Challenge")
    assert (app.name, "nothing to replay" in app.toast, app.store.matches()) == ("Live", True, [])
    app.play(between(even_round(), 0, 5))
    for _ in range(2):
        app.tap("Challenge")
        assert app.view.title == "Challenge"
        app.back()
    assert sum(call.event.type == EventType.CHALLENGE for call in state(app).calls) == 1


def test_a_call_shows_over_an_open_replay(app):
    script, seen = uneven(app)
    t = time_of(script, "illegal")
    app.play(between(seen, 0, t - 0.3))
    app.tap("Challenge")
    app.play(between(seen, t - 0.3, t + 1.5), until=lambda: app.viewer.banner and app.viewer.banner.said.kind == "foul")
    assert app.name == "Dispute"


def test_a_slap_too_close_to_call_asks_who_was_first(app):
    begin(app)
    app.play(even_round(0.0))
    assert "Too close to call. Who slapped first?" in app.text
    app.tap("<b>Ben</b>")
    assert "<b>Ben</b> slapped first" in app.text


def test_a_count_is_put_right_on_the_round_screen(app):
    begin(app)
    app.play(even_round())
    before = state(app).cards[Player.A]
    app.tap("One more for Maya")
    assert state(app).cards == {Player.A: before + 1, Player.B: 51 - before}


def test_a_match_of_one_round_ends_with_it(app):
    begin(app, "Rounds", *["Shorter"] * 4)
    app.play(even_round())
    assert (app.view.title, state(app).end) == ("Match over", End.ROUNDS)
    app.tap("Home")
    assert (app.name, "Continue" in app.text, app.host.is_camera_open) == ("Home", False, False)


def test_a_match_is_ended_now_and_taken_up_after_all(app):
    to_the_foul(app)
    for label in ("More", "End the match now", "End it"):
        app.tap(label)
    assert "Maya won" in app.text
    app.tap("Play on after all")
    assert (app.name, state(app).is_over) == ("Live", False)


def test_a_match_that_was_left_is_continued_with_how_to_split_the_deck(app):
    begin(app)
    app.play(even_round())
    held, number = state(app).cards, app.desk.session.live.number
    for label in ("Next round", "Leave", "Leave", "Continue"):
        app.tap(label)
    assert f"Split the deck for round 2: {held[Player.A]} cards for Maya and {held[Player.B]} cards for" in app.text
    app.tap("Resume")
    assert app.desk.session.live.number == number


def test_after_resuming_a_challenge_lists_nothing_from_the_last_sitting(app):
    to_the_foul(app)
    for label in ("Leave", "Leave", "Continue", "Resume"):
        app.tap(label)
    app.play(between(even_round(), 0, 0.5))
    app.tap("Challenge")
    assert app.find(Item) == []


def test_players_are_told_to_hold_on_while_the_picture_is_lost(app):
    to_the_foul(app)
    app.host.camera_trouble = "The camera has gone."
    assert (app.window.banner.said.headline, app.view.status.headline) == ("Hold on", "No picture")
    app.host.camera_trouble = None
    assert app.window.banner.said.headline == "Play on"


def test_a_correction_from_a_terminal_shows_while_the_camera_is_off(app):
    _, foul = to_the_foul(app)
    app.store.match(app.desk.session.live.number).correct(Overturn(foul.number))
    app.host.camera_trouble = "The camera has gone."
    assert "1 foul" not in app.text


def test_a_card_is_corrected_by_tapping_it_on_the_picture(app):
    to_the_foul(app)
    app.send(app.companion.overlay().targets[0][2])
    assert app.view.title == "Which card is it?"


def test_a_straining_device_says_so_whatever_else_is_amiss(app):
    to_the_foul(app)
    session, app.host.is_straining = app.desk.session, True
    for trouble, is_jumpy, said in ((None, False, "miss a"), (Trouble.FAR, False, "Too far"), (None, True, "holding")):
        session.snapshot = replace(session.snapshot, advice=Advice(trouble, "Too far", ""), is_jumpy=is_jumpy)
        assert (app.view.status.headline, said in app.view.status.detail) == ("Reading less often", True)


@pytest.fixture
def phone(app):
    return Driver(None, desk=app.desk, is_remote=True, paints=True)


def test_a_second_device_follows_the_match_and_can_rule_on_it(app, phone):
    phone.tap("Be a scoreboard")
    to_the_foul(app)
    assert isinstance(phone.view.stage, Scoreboard)
    phone.tap("Foul by")
    phone.tap("Overturn")
    assert "1 foul" not in app.text
    phone.tap("Done")
    phone.tap("Mute")
    assert (phone.window.is_muted, app.window.is_muted) == (True, False)
    phone.companion.close()
    assert app.name == "Live"


def test_a_tap_meant_for_a_screen_that_has_gone_does_nothing(app):
    home = app.view
    begin(app)
    assert not app.companion.do(app.view.back.command, key=home.key)
    assert app.name == "Live"
