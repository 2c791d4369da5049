from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from datasets.play.players import play_match
from referee import Player, RefereeError, Rules
from referee.coaching.lessons import between_rounds, lessons
from referee.present.lesson_pictures import animation
from referee.present.screens.tutorial import Tutorial
from referee.present.views.blocks import Camera
from referee.present.views.cues import Announce, Aside
from referee.present.views.shapes import Drawing, Label, Moving, PlayingCard
from tests.judging.paper_camera import sights
from tests.screens.driver import Driver
from tests.session.paper_match import QUICK, between, time_of

NAMES = {Player.A: "Maya", Player.B: "Ben"}
CLEAN = replace(QUICK, fouls=0)


@pytest.fixture
def learner(tmp_path, monkeypatch):
    def begin(**rules):
        app = Driver(tmp_path, monkeypatch)
        app.desk.settings.rules, app.desk.settings.names = Rules(**rules), dict(NAMES)
        app.open(Tutorial(app.viewer))
        return app

    return begin


@cache
def a_round(filmed=False, **rules):
    script = play_match(3, replace(CLEAN, from_the_deal=filmed), Rules(**rules), rounds=1)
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
    app, (script, seen) = learner(slap=slap, stockpiles=4), a_round(slap=slap, stockpiles=4)
    assert "The goal" in app.text
    headings = watched(app, seen)
    assert "4. Play one up or down" in headings
    assert [heading.split(".")[0] for heading in headings[-2:]] == ["9", "10"]
    assert isinstance(app.view.stage, Camera)
    assert Aside("", "step_done") in app.cues
    count = script.events[-1]
    winner = NAMES[count["player"]]
    assert f"{winner} {first}" in app.text
    outcomes = f"{winner} takes the", f"Maya then has {count['cards']['A']} cards", "", "Ben deals 1-2-3-4 with"
    steps = between_rounds(app.desk.rules).values()
    for number, ((title, text), outcome) in enumerate(zip(steps, outcomes, strict=True), start=11):
        app.tap("Next")
        assert all(words in app.text for words in (f"{number}. {title}", text, outcome))
        assert Aside(text) in app.cues
    app.tap("Next")
    assert "You know the game!" in app.text
    app.tap("Play")
    assert app.name == "Players"
    assert (app.desk.session, app.host.is_camera_open, app.store.matches()) == (None, False, [])


def test_the_foreword_turns_its_own_pages_and_a_lesson_can_be_skipped_or_turned_back_to(learner):
    app = learner(stockpiles=4)
    seen = waiting(*a_round(slap="smaller", stockpiles=4), 27)
    assert (watched(app, between(seen, 0, 11)), announced(app)) == (["The goal"], [])
    assert watched(app, between(seen[:-1], 11)) == ["The goal", "One hand only", "3. Spit!"]
    assert announced(app) == ["Ready?"]
    assert any("Play with one hand" in cue.words for cue in app.cues if isinstance(cue, Aside))
    assert Label in {type(shape) for shape in app.companion.overlay().drawing.shapes}
    app.tap("Previous")
    assert "2. Turn the tops up" in app.text
    app.tap("Next")
    app.tap("Skip")
    assert watched(app, seen[-1:]) == ["4. Play one up or down"]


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
    assert watched(app, [replace(sight, t=sight.t + seen[-1].t + 0.1) for sight in again])[-1] == "3. Spit!"
    assert announced(app) == ["Check the deal", "Ready?"]


@pytest.mark.parametrize("game", ["spit", "speed", "california"])
def test_with_no_camera_every_lesson_can_be_read_and_has_an_example(tmp_path, game):
    def refused(*_, **__):
        raise RefereeError("There is no camera.")

    app = Driver(tmp_path)
    app.host.camera, app.desk.settings.rules = refused, Rules(game=game)
    app.open(Tutorial(app.viewer))
    assert (app.toast, app.view.stage) == ("There is no camera.", None)
    for lesson in lessons(app.desk.rules):
        assert lesson.title in app.text and lesson.text in app.text
        assert any(drawing.seconds for drawing in app.find(Drawing))
        app.tap("Next")
    assert "You know the game!" in app.text and "Not seen" not in app.text


def test_the_demo_clip_is_taught_by_its_own_rules_and_leaving_puts_the_camera_away(learner):
    app = learner(game="speed")
    assert app.host.is_camera_open
    app.tap("Source")
    app.tap("The demo clip")
    assert app.desk.session.rules == Rules() and "smaller pile" in app.text
    for button, sheet in (("Where to put the camera", "Guide"), ("Rules", "Reference")):
        app.tap(button)
        assert app.name == sheet
        app.back()
    app.back()
    assert (app.name, app.desk.session) == ("Home", None)


@pytest.mark.parametrize("rules", [Rules(), Rules(stockpiles=4), Rules(game="speed"), Rules(game="california")])
def test_in_an_example_something_moves_and_no_card_vanishes_or_leaves_the_felt(rules):
    for lesson in lessons(rules):
        drawing = animation(lesson.example, "", 200)
        moving = [shape for shape in drawing.shapes if isinstance(shape, Moving)]
        assert all(a[0] < b[0] <= drawing.seconds for shape in moving for a, b in pairwise(shape.poses))
        assert any(len({pose[1:] for pose in shape.poses}) > 1 for shape in moving)
        cards = [shape.poses for shape in moving if isinstance(shape.shape, PlayingCard)]
        times = [drawing.seconds * (n + 0.123) / 50 for n in range(50)]
        assert len({sum(poses[0][0] <= t < poses[-1][0] for poses in cards) for t in times}) == 1
        assert all(50 < x < drawing.width - 50 and 70 < y < drawing.height - 70 for one in cards for _, x, y, _ in one)
