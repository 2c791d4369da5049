import cv2
import numpy as np
import pytest

from datasets.render import arms, hand_photos, labels, scenes
from datasets.render.people import Person


@pytest.fixture
def photos(tmp_path):
    """A hand that comes in from the right over a green screen, twice, and a screen with none."""
    screen = np.full((200, 300, 3), (50, 140, 40), np.uint8)
    cv2.imwrite(str(tmp_path / "flat-002.jpg"), screen)
    cv2.ellipse(screen, (170, 100), (110, 50), 0, 0, 360, (130, 160, 210), -1)
    screen[68:132, 230:] = (130, 160, 210)
    for name in ("flat-001.jpg", "flat-170.jpg"):
        cv2.imwrite(str(tmp_path / name), screen)
    return tmp_path


def test_photos_are_held_out_by_number_and_empty_ones_are_dropped(photos):
    assert [[path.name for path in hand_photos.listed(photos, held_out)] for held_out in (False, True)] == [
        ["flat-001.jpg"],
        ["flat-170.jpg"],
    ]


def test_a_photographed_hand_loses_its_screen_gains_a_forearm_and_takes_any_tone(photos):
    dark, light = (Person(1, tone).photographed_arm(photos / "flat-001.jpg") for tone in (0, 3))
    x, y = arms.KNUCKLES
    assert dark[y, x, 3] == dark[400, x, 3] == 255
    assert dark[y, 2, 3] == 0
    assert dark[y, x, :3].mean() < 60 < 140 < light[y, x, :3].mean()


def test_things_that_are_no_cards_are_saved_with_a_scene(tmp_path):
    seed = next(seed for seed in range(9, 60, 5) if scenes.render(seed).decoys)
    labels.save(scenes.render, tmp_path, seed)
    made, loaded = scenes.render(seed).decoys, labels.load(tmp_path / f"{seed:06}.json").decoys
    assert [decoy.bare for decoy in loaded] == [decoy.bare for decoy in made]
    assert np.allclose([decoy.quad for decoy in loaded], [decoy.quad for decoy in made], atol=0.01)
