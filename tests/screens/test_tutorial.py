from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from datasets.play.players import play_match
from referee import Player, RefereeError, Rules, pipeline
from referee.bundled import DEMOS
from referee.coaching.drills import Drill, instruction
from referee.coaching.lessons import between_rounds, lessons
from referee.judging.events import Event, EventType
from referee.match.state import Call
from referee.present.lesson_pictures import animation
from referee.present.screens.tutorial import Tutorial
from referee.present.views.blocks import Camera
from referee.present.views.cues import Announce, Aside
from referee.present.views.shapes import Drawing, Label, Moving, PlayingCard, Symbol
from referee.session.sources import Own
from tests.judging.paper_camera import sights
from tests.screens.driver import Driver
from tests.session.paper_match import QUICK, between, time_of
from tests.tracking.retracing import PaperTracker

NAMES = {Player.A: "Maya", Player.B: "Ben"}
CLEAN = replace(QUICK, fouls=0)


@pytest.fixture
def learner(tmp_path, monkeypatch):
    def begin(**rules):
        app = Driver(tmp_path, monkeypatch)
        monkeypatch.setattr(pipeline, "Tracker", PaperTracker)
        app.desk.settings.rules, app.desk.settings.names = Rules(**rules), dict(NAMES)
        for label in ("Learn to play", "Two of us")[: 1 if rules.get("game") else 2]:
            app.tap(label)
        app.tap("The lessons of")
        return app

    return begin


@cache
def a_round(filmed=False, and_the_next_deal=False, **rules):
    script = play_match(3, replace(CLEAN, from_the_deal=filmed), Rules(**rules), rounds=1 + and_the_next_deal)
    if and_the_next_deal:
        spits = (event["t"] for event in script.events if event["type"] == "spit")
        script.duration = next(t for t in spits if t > time_of(script, "count")) - 0.7
    return script, list(sights(script))


def waiting(script, seen, seconds):
    """The players deal, and then sit still."""
    dealt = between(seen, 0, time_of(script, "spit") - 0.8)
    last = next(sight for sight in reversed(dealt) if sight.look)
    return dealt + [replace(last, t=dealt[-1].t + step / 10) for step in range(1, seconds * 10)]


def watched(app, seen):
    """The heading of each lesson, as it came up."""
    headings = []

    def note():
        heading = getattr(app.view.columns[0][0], "text", None)
        headings.extend([heading] * (headings[-1:] != [heading]))

    for sight in seen:
        app.play([sight])
        if sight.look:
            note()
    return headings


def announced(app):
    return [cue.said.headline for cue in app.cues if isinstance(cue, Announce)]


@pytest.mark.parametrize(
    ("slap", "first"), [("smaller", "slapped first"), ("touched", "slapped first"), ("finisher-chooses", "chose.")]
)
def test_a_round_is_taught_from_the_goal_to_the_next_deal(learner, slap, first):
    app, (script, seen) = learner(slap=slap, stockpiles=4), a_round(False, slap == "smaller", slap=slap, stockpiles=4)
    assert "The goal" in app.text
    counted = time_of(script, "count") + 1.5
    headings = watched(app, between(seen, 0, counted))
    assert "4. Play one up or down" in headings
    assert [heading.split(".")[0] for heading in headings[-2:]] == ["9", "10"]
    assert isinstance(app.view.stage, Camera)
    assert Aside("", "step_done") in app.cues
    count = next(event for event in script.events if event["type"] == "count")
    winner = NAMES[count["player"]]
    assert f"{winner} {first}" in app.text
    outcomes = f"{winner} takes the", f"Maya then has {count['cards']['A']} cards", "", "Ben deals 1-2-3-4 with"
    steps = between_rounds(app.desk.rules).values()
    for number, ((title, text), outcome) in enumerate(zip(steps, outcomes, strict=True), start=11):
        app.tap("Next")
        assert all(words in app.text for words in (f"{number}. {title}", text, outcome))
        assert Aside(text) in app.cues
    assert not app.desk.session.activity.progress.done & {"take", "leftovers", "shuffle", "deal_again"}  # by Next
    if slap == "smaller":
        assert [one and one.split(".")[0] for one in watched(app, between(seen, counted))][-3:] == ["13", "14", None]
        assert app.desk.session.activity.progress.done >= {"end", "first", "take", "leftovers", "shuffle", "deal_again"}
        watched(app, [replace(seen[-2], t=seen[-1].t + 2)])
    else:
        app.tap("Next")
    assert "of 14 steps done" in app.text and "Deal the piles\nNot seen yet" in app.text  # it lay there already
    if slap == "smaller":
        app.tap("Deal the piles")
        assert watched(app, [replace(seen[-2], t=seen[-1].t + 2.1)]) == ["1. Deal the piles"]
        app.tap("Skip")
        watched(app, [replace(seen[-2], t=seen[-1].t + 2.2)])
    app.tap("Play")
    assert app.name == "Players"
    assert (app.desk.session, app.host.is_camera_open, app.store.matches()) == (None, False, [])


def test_the_foreword_turns_its_own_pages_and_a_lesson_can_be_skipped_or_turned_back_to(learner):
    app = learner(stockpiles=4)
    seen = waiting(*a_round(slap="smaller", stockpiles=4), 27)
    assert (watched(app, between(seen, 0, 11)), announced(app)) == (["The goal"], [])
    assert watched(app, between(seen[:-1], 11)) == ["The goal", "One hand only", "1. Deal the piles"]
    assert "Do the piles hold 1, 2, 3 and 4 cards?" in app.text and announced(app) == []
    app.tap("Yes")
    assert watched(app, [replace(seen[-1], t=seen[-1].t - 0.05)]) == ["3. Spit!"]
    assert announced(app) == ["Ready?"]
    assert any("Play with one hand" in cue.words for cue in app.cues if isinstance(cue, Aside))
    assert Label in {type(shape) for shape in app.companion.overlay().drawing.shapes}
    app.tap("Previous")
    assert "2. Turn the tops up" in app.text
    app.tap("Next")
    app.tap("Skip")
    assert watched(app, seen[-1:]) == ["4. Play one up or down"]
    assert app.view.top[0].description == "2 of 14 steps done, and 1 skipped"


def test_skipping_over_an_empty_table_earns_nothing_and_can_be_gone_back_on(learner):
    app, sight = learner(), a_round(True)[1][0]
    looks = (replace(sight, t=step / 10, look=replace(sight.look, readings=())) for step in range(99))
    for label in ["Next"] * 2 + ["Skip"] * 14:
        watched(app, [next(looks)])
        app.tap(label)
    watched(app, [next(looks)])
    assert "0 of 14 steps done" in app.text and "You know the game" not in app.text
    assert app.text.count("Skipped") == 14
    assert {shape.icon for shape in app.view.top[0].shapes if isinstance(shape, Symbol)} == {"fast"}
    app.tap("The ace")
    assert watched(app, [next(looks)]) == ["5. The ace"]
    assert "Skip" in app.text and app.view.top[0].description.endswith("13 skipped")


def test_progress_outlasts_a_change_of_microphone_and_a_restart(learner):
    app, seen = learner(stockpiles=4), a_round(slap="smaller", stockpiles=4)[1]
    watched(app, between(seen, 0, 5))
    ticks = app.view.top[0].description
    assert not ticks.startswith("0 ")
    for label in ("All lessons", "Source", "Listen for the slap"):
        app.tap(label)
    assert app.view.top[0].description == ticks
    app.desk.close()
    assert learner(stockpiles=4).view.top[0].description == ticks
    assert learner(game="speed").view.top[0].description.startswith("0 ")


def test_a_slap_that_was_missed_promises_no_replay(learner):
    app, missed = learner(), Event(t=1, called_at=1, type=EventType.SLAP)
    app.viewer.screen.hear(Call(None, missed, missed))
    assert (app.window.banner.said.headline, app.window.banner.said.detail) == (
        "I missed the slap",
        "Settle it between you.",
    )


@pytest.mark.parametrize("filmed", [False, True])
def test_five_stockpiles_where_four_were_chosen_are_pointed_out_and_earn_no_tick(learner, filmed):
    app, seen = learner(stockpiles=4), waiting(*a_round(filmed), 6)
    watched(app, seen[:1])
    app.tap("Next")
    app.tap("Next")
    assert watched(app, seen[1:])[-1] == "1. Deal the piles"
    assert "Check the deal. Each row needs 4 piles" in app.text
    assert (announced(app), app.view.top[0].description) == (["Check the deal"], "0 of 14 steps done")
    assert "both rows have 5 stockpiles, and the rules chosen have 4" in app.window.banner.said.detail

    again = waiting(*a_round(True, stockpiles=4), 4)
    assert watched(app, [replace(sight, t=sight.t + seen[-1].t + 0.1) for sight in again])[-1] == "1. Deal the piles"
    app.tap("Yes")
    assert watched(app, [replace(again[-1], t=again[-1].t + seen[-1].t + 0.2)]) == ["3. Spit!"]
    assert announced(app) == ["Check the deal", "Ready?"]


@pytest.mark.parametrize("game", ["spit", "speed", "california"])
def test_with_no_camera_every_lesson_can_be_read_and_has_an_example(tmp_path, game):
    def refused(*_, **__):
        raise RefereeError("There is no camera.")

    app = Driver(tmp_path)
    app.host.camera, app.desk.settings.rules = refused, Rules(game=game)
    app.open(Tutorial(app.viewer))
    assert (app.toast, app.view.stage) == ("There is no camera.", None)
    for lesson in lessons(app.desk.rules, is_alone=True):
        assert lesson.title in app.text and lesson.text in app.text and Aside(lesson.text) in app.cues
        assert any(drawing.seconds for drawing in app.find(Drawing))
        app.tap("Next")
    assert "0 of" in app.text and "With a camera on the table" in app.text


def test_the_demo_clip_is_taught_by_its_own_rules_and_leaving_puts_the_camera_away(learner):
    app = learner(game="speed", ace_low=True)
    assert app.host.is_camera_open and app.view.title == "Learn Speed"
    for label in ("All lessons", "Source", "The demo clip"):
        app.tap(label)
    assert (app.desk.session.rules, app.desk.sources.chosen) == (Rules(game="speed"), DEMOS["speed"])
    for button, sheet in (("Where to put the camera", "Guide"), ("Rules", "Reference")):
        app.tap("All lessons")
        app.tap(button)
        assert app.name == sheet
        app.back()
    app.back()
    assert (app.name, app.desk.session, app.desk.sources.chosen) == ("Learn", None, Own.CAMERA)
    app.tap("California")
    app.tap("A demo of California Speed")
    assert (app.view.title, app.desk.sources.chosen) == ("California Speed", DEMOS["california"])


@pytest.mark.parametrize("rules", [Rules(), Rules(stockpiles=4), Rules(game="speed"), Rules(game="california")])
def test_in_an_example_something_moves_and_no_card_vanishes_or_leaves_the_felt(rules):
    drills = [instruction(drill, rules)[1] for drill in Drill]
    for example in [one.example for alone in (False, True) for one in lessons(rules, is_alone=alone)] + drills:
        drawing = animation(example, "")
        moving = [shape for shape in drawing.shapes if isinstance(shape, Moving)]
        assert all(a[0] < b[0] <= drawing.seconds for shape in moving for a, b in pairwise(shape.poses))
        assert any(len({pose[1:] for pose in shape.poses}) > 1 for shape in moving)
        cards = [shape.poses for shape in moving if isinstance(shape.shape, PlayingCard)]
        times = [drawing.seconds * (n + 0.123) / 50 for n in range(50)]
        assert len({sum(poses[0][0] <= t < poses[-1][0] for poses in cards) for t in times}) == 1
        assert all(50 < x < drawing.width - 50 and 70 < y < drawing.height - 70 for one in cards for _, x, y, _ in one)
