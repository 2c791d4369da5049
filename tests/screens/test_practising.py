"""The lessons, the drills and the time trial, for one learner."""

import pytest

from referee import Rules, pipeline
from referee.coaching.drills import Drill, Stage
from referee.present.screens.drilling import open_drill
from referee.present.views.cues import Announce, Aside
from referee.present.views.shapes import Outline
from referee.store import learning
from tests.coaching.lone_learner import LEFT, RESERVE, RIGHT, Table, slot
from tests.tracking.retracing import PaperTracker


@pytest.fixture
def table(app, monkeypatch):
    def see(sight):
        app.play([sight])
        app.companion.window()

    monkeypatch.setattr(pipeline, "Tracker", PaperTracker)
    monkeypatch.setattr("referee.coaching.framing.advise", lambda *_: None)  # a paper picture is black
    app.desk.settings.rules = Rules(stockpiles=4)
    app.tap("Learn to play")
    return Table(see)


def headlines(app):
    assert app.window
    return [cue.said.headline for cue in app.cues if isinstance(cue, Announce)]


def done(app):
    return {str(step) for step in app.desk.session.activity.progress.done}


def arrows(app):
    return sum(isinstance(shape, Outline) and shape.arrow for shape in app.companion.overlay().drawing.shapes)


def test_a_lone_learner_does_each_lesson_and_none_is_ticked_before(app, table):
    def then(*steps):
        ticked.update(steps)
        assert done(app) == ticked

    ticked = set()
    for label in ("Start the lessons", "Next", "Next"):
        app.tap(label)
        table.wait(0.1)
    assert "Take the whole deck" in app.text
    for number in range(4):
        table.lay(slot(number), *["back"] * (number + 1))
    table.lay(RESERVE, "back").wait(3)
    assert "I saw one card land on each. Do the piles hold 1, 2, 3 and 4 cards?" in app.text
    then()
    app.tap("Yes")
    for number, card in enumerate(("8H", "9C", "2D", "KS")):
        table.wait(0.1)
        then("deal")
        table.turn_up(slot(number), card)
    then("tops")
    table.lay(LEFT, "7S")
    then()
    table.lay(RIGHT, "4D")
    then("spit")
    assert arrows(app) == 1
    table.carry(slot(1), LEFT)
    then()
    assert headlines(app) == ["Take it back"] and "Only a six or an eight" in app.window.banner.said.detail
    table.carry(LEFT, slot(1))
    then()
    table.carry(slot(0), LEFT)
    then()  # it may still be in fingers that the camera misses
    table.wait(0.4)
    then("play")
    table.carry(slot(3), slot(0))
    then("slot")
    table.turn_up(slot(3), "AC")
    then("turn_up")
    table.carry(slot(1), LEFT).turn_up(slot(1), "QD").wait(1.2)
    assert headlines(app)[-1] == "Stuck"
    table.lay(LEFT, "JH")
    then()
    table.lay(RIGHT, "5C")
    then("stalemate")
    table.carry(slot(1), LEFT).carry(slot(0), LEFT)
    then()
    table.carry(slot(3), LEFT, seconds=1)
    then("ace")
    table.carry(slot(2), LEFT)
    for number, card in ((2, "3H"), (2, "4S"), (3, "5D"), (3, "6C")):
        assert "Slap!" not in headlines(app)
        table.turn_up(slot(number), card).carry(slot(number), LEFT)
    table.wait(0.4)
    then()
    assert headlines(app)[-1] == "Slap!"
    table.slap(RIGHT)
    then("end", "first")
    assert "You slapped 1.1\xa0s after your last card" in app.text
    table.take(RIGHT)
    then("take")
    table.take(LEFT).wait(1)
    then()
    table.take(RESERVE).wait(2.5)
    then("leftovers")
    table.row("3C", "+9D", "++JS", "+++6H").wait(1)
    then("shuffle")
    app.tap("Yes")
    table.wait(0.1)
    then("deal_again")
    assert "You know the game!" in app.text
    assert len(learning.load(app.store.database).done["spit"]) == 14


def test_two_who_dealt_one_row_are_told_why_nothing_is_ticked_and_may_go_on_alone(app, table):
    app.tap("Two of us")
    app.tap("Start the lessons")
    table.wait(2.5).row("8H", "+9C", "++2D", "+++KS").wait(5)
    assert "I see one row" in app.text
    app.tap("I am alone")
    table.wait(0.1).spit("7S", "4D")
    assert done(app) == {"tops", "spit"}


def test_spitting_with_a_play_open_is_no_stalemate_and_a_joker_teaches_no_ace(app, table):
    app.desk.settings.rules = Rules(stockpiles=4, wild_jokers=True)
    app.tap("Start the lessons")
    table.row("8H", "+joker", "++2D", "+++KS").spit("7S", "4D").spit("AC", "5H")
    assert headlines(app) == ["Missed a play"]
    table.carry(slot(1), LEFT, seconds=1.5)
    assert (headlines(app), done(app)) == (["Missed a play"], {"tops", "spit"})


def test_a_hand_that_stays_by_the_row_holds_up_no_tick_and_a_card_that_skids_waits(app, table):
    app.tap("Start the lessons")
    table.row("8H", "+9C", "++2D", "+++KS").spit("7S", "4D").carry(slot(0), (LEFT[0] - 6, 0), seconds=0.8)
    assert done(app) == {"tops", "spit"}
    table.carry((LEFT[0] - 6, 0), LEFT, seconds=1)
    assert "play" in done(app)
    table.hover(slot(0)).carry(slot(1), slot(0), seconds=1.3)
    assert "slot" in done(app)


def test_a_learner_who_hides_the_table_is_asked_once_to_sit_back(app, table):
    def asked():
        assert app.window
        return sum(isinstance(cue, Aside) and "Sit back" in cue.words for cue in app.cues)

    app.tap("Start the lessons")
    table.wait(2.5).row("8H", "+9C", "++2D", "+++KS").spit("7S", "4D").lean(1)
    assert asked() == 0
    table.lean(2).lean(2)
    assert asked() == 1 and "Sit back" not in app.text


@pytest.mark.parametrize(("knocks", "is_ticked"), [((0.15,), True), ((), False)])
def test_a_slap_under_a_head_is_ticked_if_it_is_heard(app, table, knocks, is_ticked):
    app.tap("Start the lessons")
    table.row("8H", "9C", "10D", "JS").spit("7S", "4D")
    for number in range(4):
        table.carry(slot(number), LEFT)
    table.lean(1.5, knocks).wait(0.5)
    assert ("end" in done(app)) == is_ticked


def test_a_reserve_that_is_lost_sight_of_as_the_round_ends_is_still_left_over(app, table):
    app.tap("Start the lessons")
    table.row("8H", "9C", "10D", "JS").lay(RESERVE, "back").spit("7S", "4D")
    for number in range(4):
        table.carry(slot(number), LEFT)
    table.slap(RIGHT).take(RESERVE).wait(1).lay(RESERVE, "back").take(RIGHT).take(LEFT).wait(1)
    assert "take" in done(app) and "leftovers" not in done(app)
    table.take(RESERVE).wait(2.5)
    assert "leftovers" in done(app)


def test_a_card_that_vanished_from_the_row_may_lie_beneath_the_next(app, table):
    app.tap("Start the lessons")
    table.row("8H", "+9C", "++2D", "+++KS").spit("7S", "4D").take(slot(0)).wait(5).carry(slot(1), LEFT).wait(1)
    assert "Take it back" not in headlines(app)


def test_a_learner_who_is_joined_by_another_is_refereed_as_one_of_two(app, table):
    app.tap("Start the lessons")
    table.row("8H", "+9C", "++2D", "+++KS")
    for number, card in enumerate(("QH", "5C", "JD", "10S")):
        table.lay((slot(number)[0], -15), card, seconds=0.1)
    table.wait(1.5).spit("7S", "4D").wait(1).carry(slot(0), LEFT).wait(1).carry(slot(1), LEFT).wait(1.5)
    assert not app.desk.session.activity.progress.is_alone and "play" in done(app)


def test_piles_that_pass_for_bare_table_early_in_a_round_have_not_been_taken(app, table):
    app.tap("Start the lessons")
    table.row("8H", "+9C", "++2D", "+++KS").spit("7S", "4D").take(LEFT).take(RIGHT).wait(2)
    table.spit("7S", "4D").carry(slot(0), LEFT, seconds=1)
    assert done(app) == {"tops", "spit", "play"}


def test_a_drill_scores_a_minute_fades_its_hints_and_keeps_the_best(app, table, monkeypatch):
    monkeypatch.setattr("referee.coaching.drills.DRILL_S", 12)
    learning.save(app.store.database, learning.Learning(fluency=10))
    app.tap("Spot the play")
    assert Aside(app.view.columns[0][0].text) in app.cues
    table.row("8H", "9C", "10D", "JS", "2C").spit("7S", "5D")
    assert (headlines(app), arrows(app)) == (["Go!"], 1)
    table.carry(slot(0), LEFT).carry(slot(1), LEFT)
    assert arrows(app) == 0 and len(app.desk.session.snapshot.hints) == 1  # the pile alone
    table.wait(8)
    assert arrows(app) == 1
    table.carry(slot(2), LEFT).carry(slot(4), LEFT).wait(2)
    assert "3 cards" in app.text and "Your first score" in app.text and "1 did not fit" in app.text
    app.tap("Done")
    assert "Your best: 3 cards" in app.text and app.desk.session is None


def test_a_run_counts_when_it_goes_through_the_ace_either_way(app, table):
    open_drill(app.viewer, Drill.RUNS)
    table.row("AH", "2C", "KS").spit("QD", "3D")
    table.carry(slot(2), LEFT).carry(slot(0), LEFT)
    assert "0 runs" in app.text
    table.carry(slot(1), LEFT)
    assert "1 run" in app.text
    table.carry(LEFT, slot(0)).carry(LEFT, slot(1)).carry(LEFT, slot(2))
    table.carry(slot(0), RIGHT).carry(slot(1), RIGHT).carry(slot(2), RIGHT)
    assert "2 runs" in app.text and "Take it back" not in headlines(app)


def test_turning_up_is_timed_from_the_card_that_left_it_to_do(app, table):
    open_drill(app.viewer, Drill.TURN_UP)
    table.row("8H", "+6C", "++2D", "+++KS").spit("7S", "9D")
    table.carry(slot(1), LEFT).wait(2).carry(slot(0), RIGHT).turn_up(slot(1), "JC")
    assert app.desk.session.activity.going.times == pytest.approx([3.5], abs=0.3)


def test_the_slap_is_timed_from_its_signal_by_sound_or_by_sight(app, table):
    open_drill(app.viewer, Drill.SLAP)
    table.spit("7S", "9D").wait(0.6).slap(LEFT)
    assert headlines(app) == ["Too soon"]
    for late in (0.2, 0.5, 0.3, 0.4, 0.6):
        table.wait(6, until=lambda: headlines(app)[-1] == "Slap!").wait(late).slap(RIGHT, is_heard=late != 0.5)
    assert app.desk.session.activity.going.times == pytest.approx([0.28, 0.6, 0.38, 0.48, 0.68])
    assert "0.48\xa0s" in app.text and "1 came too soon" in app.text


def clear_a_row(table, thinking_s):
    table.row("8H", "+9C", "++JD", "+++AS").spit("7S", "4D").wait(thinking_s).carry(slot(0), LEFT)
    for number, under in ((1, ["10S"]), (2, ["QC", "KH"]), (3, ["2H", "3C", "4S"])):
        table.carry(slot(number), LEFT, seconds=0.2)
        for card in under:
            table.turn_up(slot(number), card).carry(slot(number), LEFT, seconds=0.2)
    return table.wait(2)


def test_a_time_trial_keeps_a_best_whose_ghost_is_raced_next_and_has_a_review(app, table):
    app.tap("Time trial")
    app.tap("Ghost: gentle, 80\xa0s")
    app.tap("Quick")
    clear_a_row(table, 5)
    assert headlines(app)[0] == "Ready?" and Aside("The ghost leads.", "pip") in app.cues
    first = learning.load(app.store.database).bests["trial stockpiles"]
    assert first.score == pytest.approx(14.0, abs=0.1) and len(first.cards) == 10
    assert "Your first time is set" in app.text and "You beat the ghost by 16." in app.text
    app.tap("Review")
    assert "A slow play" in app.text and "Replay moment 1" in app.text
    app.back()

    app.tap("Again")
    table.wait(1)
    assert app.desk.session.activity.racing.stage == Stage.LAYING_OUT  # the last run's piles start nothing
    app.tap("Ghost: quick, 30\xa0s")
    app.tap("Your best")
    clear_a_row(table.take(LEFT).take(RIGHT), 0)
    assert "A new best!" in app.text and "You beat the ghost by 5.0" in app.text and Aside("You lead.") in app.cues


def test_a_run_with_too_few_cards_or_a_wrong_one_is_no_best(app, table):
    app.tap("Time trial")
    for last, why in (("JS", "I saw only 4 of the 10 cards"), ("2S", "1 card did not fit")):
        table.row("8H", "9C", "10D", last).spit("7S", "4D")
        for number in range(4):
            table.carry(slot(number), LEFT)
        if last == "2S":
            table.lay(LEFT, "5C").lay(RIGHT, "9H")  # and they spit on it
        table.wait(3)
        assert "That one does not count" in app.text and why in app.text
        table.take(LEFT).take(RIGHT)
        app.tap("Again")
    assert learning.load(app.store.database).bests == {}


def test_a_card_that_was_played_unseen_is_not_blamed_when_the_one_on_it_is_taken_back(app, table):
    app.tap("Time trial")
    table.row("5H", "KD", "3C", "JS").spit("4S", "9D")
    table.carry_unseen(slot(0), LEFT).carry(slot(2), LEFT).carry(LEFT, slot(2)).wait(3)
    assert app.desk.session.activity.racing.stage != Stage.LAYING_OUT
    assert "Take it back" not in headlines(app)
