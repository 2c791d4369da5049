"""The blocks, and what survives a new view."""

from dataclasses import replace

import pytest

from referee.present.views import palette
from referee.present.views.blocks import Choice, Field, Item, Text, Toggle, across, panel
from referee.present.views.shapes import Disc, Drawing, Moving, Patch
from referee.present.views.window import View
from tests.app.gallery import BLOCKS, Shown, button, items, note

BACK = 27


def test_every_block_is_drawn_at_every_size_and_sends_its_value(tablet):
    screen = tablet.open(Shown(tablet.viewer, BLOCKS))
    tablet.inspect("blocks")
    for text in ("A panel", "7♥ Żołądź", "Cards a minute", "Four tenths", "Round 2 of 5", "Nine on J♣"):
        assert tablet.says(text)
    tablet.turn("phone")
    for name in ("Coach", "More", "California", "Star", "A match", "Rules", "Next"):
        tablet.tap(name)
    assert screen.sent == [("coach", True), ("More",), ("game", 2), ("Star",), ("item",), ("Rules",), ("Next",)]


def test_a_sheet_takes_every_touch_and_closes_on_one_outside_it_or_on_the_back_key(tablet):
    screen = tablet.open(Shown(tablet.viewer, BLOCKS))
    covered = tablet.find("Next").center
    tablet.open(Shown(tablet.viewer, BLOCKS, is_sheet=True))
    tablet.inspect("sheet")
    tablet.open(Shown(tablet.viewer, View("Sure?", ((Text("It is gone for good."),),)), is_sheet=True))
    tablet.drag(covered)
    assert not tablet.scene.sheet and not screen.sent
    tablet.open(Shown(tablet.viewer, View("Sure?"), is_sheet=True))
    assert tablet.press(BACK) and not tablet.scene.sheet and tablet.name == "Shown"
    assert tablet.press(BACK) and tablet.name == "Home"
    assert not tablet.press(BACK)  # which lets Android leave the app


def test_typing_survives_a_new_view_and_a_turn(tablet):
    field = Field("Name", "", 8, note())
    screen = tablet.open(Shown(tablet.viewer, View("Who?", ((panel(field),),))))
    tablet.tap("Name")
    tablet.type("[b]Zo")
    screen.change(columns=((panel(Text("New")), panel(Text("Also new"), replace(field, text="stale"))),))
    tablet.turn("phone")
    tablet.type("\të and more")
    assert screen.sent == [("[b]Zo",), ("[b]Zoë a",)]
    tablet.drag((5, 5))
    assert tablet.find("Name").input.text == "stale" and len(screen.sent) == 2


def test_a_list_scrolls_without_tapping_and_keeps_its_place(tablet):
    from tests.app.tablet import Finger

    screen = tablet.open(Shown(tablet.viewer, View("Calls", (items(30),))))
    tablet.drag((640, 200), (640, 230), (640, 400), (640, 600))
    view = tablet.front.columns
    view.go_to(view.offset)  # as a finger stops it gliding
    assert view.offset >= 370 and not screen.sent
    before = view.offset
    Finger((640, 400), "scrolldown").lift()
    tablet.frames()
    assert view.offset < before and not screen.sent

    where = tablet.reach(tablet.find("Call 12"))
    screen.change(columns=(items(40),))
    tablet.open(Shown(tablet.viewer, View("Another")))
    tablet.press(BACK)
    tablet.drag(where)
    assert screen.sent == [(12,)]
    screen.change(columns=(items(2),))
    tablet.frames()
    assert view.offset == 0
    margin = tablet.screenshot()[:, round(view.right) + 1 :]
    assert (margin == margin[0, 0]).all()  # the scroll bar has gone


def test_a_finger_that_is_down_gets_what_it_pressed_or_nothing(tablet):
    from tests.app.tablet import Finger

    screen = tablet.open(Shown(tablet.viewer, View("Calls", (items(3),))))

    def press_then(change):
        finger = Finger(tablet.reach(tablet.find("Call 0")))
        change(finger)
        tablet.frames()
        finger.lift()

    press_then(lambda _: screen.change(columns=((button("Above"), button("It too"), *items(3)),)))
    assert screen.sent == [(0,)]
    press_then(lambda finger: finger.go((5, 5)))
    press_then(lambda _: screen.change(columns=(items(3)[1:],)))
    screen.change(columns=(items(3),))
    tablet.frames()
    press_then(lambda _: tablet.open(Shown(tablet.viewer, screen.shown)))
    assert screen.sent == [(0,)] and not tablet.viewer.screen.sent


def test_scrolling_from_a_choice_or_a_switch_changes_neither(tablet):
    controls = Choice(((1, "Spit"), (2, "Speed")), 1, note("game")), Toggle("Coach", False, note("coach"))
    screen = tablet.open(Shown(tablet.viewer, View("Terms", ((*controls, *items(30)),))))
    for name in ("Speed", "Coach"):
        x, y = tablet.reach(tablet.find(name))
        tablet.drag((x, y), (x, y + 15), (x, y + 20))
        assert tablet.front.columns.offset and not screen.sent
        tablet.front.columns.go_to(0)
        tablet.frames()


def test_two_players_can_touch_at_once(tablet):
    from tests.app.tablet import Finger

    screen = tablet.open(Shown(tablet.viewer, View("Calls", (items(30),), (button("Challenge"),))))
    for finger in [Finger(tablet.reach(tablet.find(name))) for name in ("Call 1", "Call 3", "Challenge")]:
        finger.lift()
    assert screen.sent == [(1,), (3,), ("Challenge",)]
    scrolling = Finger((640, 200))
    scrolling.go((640, 230))
    tablet.tap("Challenge")
    scrolling.go((640, 500))
    assert tablet.front.columns.offset >= 270 and screen.sent[3:] == [("Challenge",)]
    scrolling.lift()


def test_blocks_side_by_side_are_level(tablet):
    row = across(Item("Short", command=note()), Item("Long", "It has more to say. " * 9, command=note()))
    tablet.open(Shown(tablet.viewer, View("Level", ((row,),))))
    short, long = tablet.find("Short"), tablet.find("Long")
    assert (short.y, short.size) == (long.y, long.size) and long.height > 80


def test_a_tall_drawing_is_seen_whole_on_a_phone_that_lies_on_its_side(tablet):
    code = Drawing(10, 10, (Patch((0, 0, 10, 10), "#ff0000"),), tallest=300)
    tablet.open(Shown(tablet.viewer, View("Scan it", ((code,),), (button("Done"),)), is_sheet=True))
    tablet.turn("lying")
    down, across = (tablet.screenshot() == (0, 0, 255)).all(axis=2).nonzero()
    assert len(set(down)) == pytest.approx(len(set(across)), abs=1) and len(set(down)) > 200


@pytest.mark.parametrize(("t", "column"), [(0.5, None), (1.0, 20), (2.0, 50), (6.0, 50), (3.5, None)])
def test_a_moving_shape_shows_between_its_poses(tablet, t, column):
    ball = Moving(Disc((0, 0), 5, "#ff0000"), ((1, 20, 25, 1), (3, 80, 25, 1)))
    drawing = Drawing(100, 50, (Patch((0, 0, 100, 50), palette.FELT), ball), seconds=4)
    tablet.open(Shown(tablet.viewer, View("Moving", stage=drawing)))
    stage = tablet.stage
    stage._move(stage._began + t)
    _, reds = (tablet.screenshot() == (0, 0, 255)).all(axis=2).nonzero()
    assert (round((reds.mean() - stage.x) / stage.width * 100) if reds.size else None) == column
