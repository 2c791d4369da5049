"""The camera, the replay and the scoreboard."""

import wave
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from referee.present.views import palette
from referee.present.views.blocks import Camera, Handle
from referee.present.views.shapes import Drawing, Label, Outline, Overlay
from referee.present.views.window import View
from referee.session.snapshot import Snapshot
from tests.app.gallery import BOARD, CLIP, FRAMES, STATUS, TOOLS, Shown, button, hold_clip, items, note

SPACE, RIGHT, LEFT = 32, 275, 276


def watching(tablet, picture=None):
    tablet.desk.session = session = SimpleNamespace(snapshot=Snapshot(picture), stream=Mock(), stop=Mock())
    return session


def colour_at(tablet, part, across, down):
    shot = tablet.screenshot()
    return shot[round(len(shot) - part.top + part.height * down), round(part.x + part.width * across)].tolist()


def test_the_camera_shows_its_picture_and_takes_taps_and_drags(tablet):
    picture = np.zeros((360, 640, 3), np.uint8)
    picture[:180], picture[180:] = (200, 0, 0), (0, 100, 0)
    card = Outline(((90, 60), (130, 60), (130, 120), (90, 120)), palette.GREEN, 2, closed=True)
    over = Overlay(Drawing(640, 360, (card, Label((110, 120), "7♥", 12, palette.INK))), (((110, 90), 30, note("7H")),))
    camera = Camera(handles=(Handle((0.5, 0.8), "Row A", palette.GOLD, note("row")),))
    view = View("Live", (items(9),), TOOLS, top=(BOARD,), stage=camera, status=STATUS)
    screen, session = tablet.open(Shown(tablet.viewer, view, over=over)), watching(tablet, picture)
    tablet.wait_for("Row A")
    tablet.inspect("camera")
    stage = tablet.stage
    assert [colour_at(tablet, stage, 0.7, down) for down in (0.3, 0.7)] == [[200, 0, 0], [0, 100, 0]]

    def at(*parts):
        x, y = stage.point(parts)
        return stage.x + x, stage.top - y

    tablet.drag(at(0.9, 0.1))
    tablet.drag(at(120 / 640, 100 / 360))
    tablet.drag(at(0.5, 0.8), at(0.25, 0.5), at(0.25, 1.1))
    tapped, (_, first), (_, last) = screen.sent
    assert tapped == ("7H",) and [*first, *last] == pytest.approx([0.25, 0.5, 0.25, 1], abs=0.01)

    session.snapshot = Snapshot(picture[::-1].copy())
    tablet.app.on_resume()
    tablet.wait(lambda: colour_at(tablet, stage, 0.7, 0.3) == [0, 100, 0])


@pytest.fixture
def replay(tablet):
    hold_clip(tablet.viewer.media)
    return tablet.open(Shown(tablet.viewer, View("Replay", (items(1),), (button("Uphold"),), stage=CLIP)))


def test_a_replay_steps_scrubs_zooms_and_shows_the_finish(tablet, replay):
    from mobile.app.widgets.player import Scrubber

    def seen():
        return colour_at(tablet, tablet.stage, 0.3, 0.35)

    tablet.inspect("clip")
    assert seen() == [100] * 3 and tablet.says("Frame 10")
    tablet.tap("Later")
    assert tablet.press(RIGHT) and tablet.press(RIGHT) and tablet.press(LEFT)
    assert seen() == [120] * 3 and tablet.says("Frame 12")
    [bar] = tablet.parts(Scrubber)
    tablet.drag(bar.center, (bar.x - 5, bar.center_y))
    tablet.tap("Earlier")
    assert seen() == [0] * 3
    assert [t for _, t in replay.sent] == [CLIP.times[n] for n in (11, 12, 13, 12, 0, 0)]
    tablet.tap("Zoom")
    replay.change(stage=replace(CLIP, key="with other marks"))
    tablet.frames()
    assert seen() == [0, 0, 255] and tablet.says("Frame 0")
    tablet.tap("Finish")
    assert seen() == [30] * 3 and tablet.says("By 80 ms")


def test_a_replay_is_heard_from_where_it_starts_and_the_microphone_is_told(tablet, replay, monkeypatch):
    from mobile.app import speaker

    played, session = [], watching(tablet)

    def load(path):
        with wave.open(path) as file:
            played.append((file.getnframes() / file.getframerate(), sound := Mock()))
        return sound

    monkeypatch.setattr(speaker.SoundLoader, "load", load)
    tablet.press(LEFT)
    replay.sent.clear()
    tablet.press(SPACE)
    tablet.wait(lambda: replay.sent)
    [(seconds, sound)] = played
    assert seconds == pytest.approx(0.55) and sound.play.called and sound.stop.called and session.stream.hush.called
    assert tablet.stage.frame == FRAMES - 1 and replay.sent == [("paused", CLIP.times[-1])]

    tablet.viewer.mute(True)
    tablet.frames()
    tablet.press(SPACE)
    assert len(played) == 1


def test_a_replay_first_plays_from_its_start_and_says_where_it_is_before_any_ruling(tablet, replay):
    replay.change(stage=replace(CLIP, speeds=(("Very slow", 1e-4),)))
    tablet.tap("Play")
    tablet.tap("Uphold")
    assert replay.sent == [("paused", CLIP.times[0]), ("Uphold",)] and not tablet.stage.is_playing


@pytest.mark.parametrize("size", ["wide", "tall", "phone"])
def test_a_sheet_leaves_the_replay_in_sight(tablet, replay, size):
    tablet.open(Shown(tablet.viewer, View("Which card?", (items(3),)), is_sheet=True))
    tablet.turn(size)
    stage, card = tablet.stage, tablet.front.card
    assert card.x >= stage.right or card.top <= stage.y


def test_a_replay_that_has_gone_says_so(tablet):
    tablet.open(Shown(tablet.viewer, View("Replay", stage=CLIP)))
    tablet.tap("Play")
    assert tablet.says("no longer open")


def test_the_scoreboard_is_large_and_can_face_both_ways(tablet):
    screen = tablet.open(Shown(tablet.viewer, View("Live", footer=TOOLS, stage=BOARD, status=STATUS)))
    tablet.inspect("scoreboard")
    assert min(label.options["font_size"] for label in tablet.stage.written if label.text in ("12", "7")) > 150
    screen.change(stage=replace(BOARD, facing=True))
    tablet.inspect("facing")
    assert [tablet.words().count(text) for text in ("12", "7", "Round 2 of 5")] == [2, 2, 2]
    stage, shot = tablet.stage, tablet.screenshot()
    board = shot[round(len(shot) - stage.top) : round(len(shot) - stage.y), round(stage.x) : round(stage.right)]
    far, near = (seats[: len(board) * 2 // 5].min(axis=2) > 200 for seats in (board, board[::-1, ::-1]))
    assert (far & near).sum() > 0.9 * (far | near).sum() > 0
