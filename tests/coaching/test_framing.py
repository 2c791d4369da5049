"""Advice on rendered tables, through the real networks."""

import cv2
import numpy as np
import pytest

from datasets.play.film import Shot, pictures
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import Game
from referee.capture.frames import Frame
from referee.coaching.framing import advise
from referee.pipeline import Observer
from referee.vision.runtimes import Networks
from tests.media import demo_frames


def advice(picture):
    observer, networks = Observer(Game.SPIT), Networks()
    for t in np.arange(0, 0.5, 0.07):
        moment = networks.run(observer.observe(Frame(t, np.ascontiguousarray(picture)), None))
    return advise(Game.SPIT, picture, moment.detections.look, moment.observation.layout_in_picture).headline


def deal(**shot):
    return next(pictures(play_round(187, Habits()), Shot(harshness=0.2, made_up_deck=True, **shot), 3))


def with_glare(picture, at):
    spot = cv2.GaussianBlur(cv2.circle(np.zeros_like(picture), at, 95, (255,) * 3, -1), (0, 0), 12)
    return cv2.add(picture, spot)


@pytest.mark.parametrize(
    ("spoil", "headline"),
    [
        (lambda picture: picture, "Ready"),
        (lambda picture: picture // 6, "Too dark"),
        (
            lambda picture: cv2.copyMakeBorder(cv2.resize(picture, None, fx=0.5, fy=0.5), 150, 150, 240, 240, 0),
            "Too far",
        ),
        (lambda picture: picture[260:], "A row is out of view"),
        (lambda picture: picture[135:], "A row is out of view"),
        (lambda picture: with_glare(picture, (400, 305)), "Glare on the left pile"),
        (lambda picture: with_glare(picture, (560, 305)), "Glare on the right pile"),
        (lambda picture: cv2.resize(picture[:, 830:], (960, 600)), "No cards in view"),
    ],
)
def test_what_is_wrong_with_the_view_is_named(spoil, headline):
    assert advice(spoil(demo_frames(0.04)[0])) == headline


@pytest.mark.parametrize(("tilt", "headline"), [(45, "Ready"), (67, "Too steep a slant")])
def test_a_tablet_at_the_side_is_ready_unless_it_is_too_low(tilt, headline):
    assert advice(deal(tilt=tilt, turn=-90, size=(1600, 900))) == headline
