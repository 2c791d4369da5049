"""A few seconds of play, with one foul, on each kind of bad table. Rendered, and through the real networks."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.rendered import Rendered
from benchmarks.scoring import by_rank, compare
from datasets.play.film import Shot, pictures
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import Card, Rules
from referee.capture.frames import Frame
from referee.judging.umpires import umpire_for
from referee.pipeline import referee_frames
from referee.present.json_lines import event_line

SHOT = Shot((960, 600), fps=15, harshness=0.3, sound=False, made_up_deck=True)
SEED = 3
CARDS = ("spit", "play", "illegal", "foul")


@cache
def script():
    """The first round that opens with a court card played, a foul and three legal plays."""
    for seed in range(3000):
        made = play_round(seed, Habits(pace=1.3, fouls=0.25, races=0, pauses=0, takes_back=0))
        early = [event for event in made.events if event["t"] < 6.2]
        plays = [event["card"][:-1] for event in early if event["type"] == "play"]
        fouls = [event["t"] for event in early if event["type"] == "illegal"]
        if len(plays) >= 3 and {"J", "Q", "K"} & set(plays) and len(fouls) == 1 and fouls[0] > 5:
            made.duration, made.events = 7, early
            return made
    raise AssertionError


@cache
def clean_pictures():
    return list(pictures(script(), SHOT, SEED))


class Spoiled:
    name, start, duration, path = "spoiled", 0, None, None

    def __init__(self, spoil):
        self._spoil = spoil

    def frames(self):
        spoiled = ((n / 15, self._spoil(n / 15, picture.copy())) for n, picture in enumerate(clean_pictures()))
        return (Frame(t, picture) for t, picture in spoiled if picture is not None)


def calls_of(source):
    return [event_line(call) for moment in referee_frames(source, umpire_for(Rules())) for call in moment.calls]


def faults(calls):
    """The cards that were missed, and those that were called falsely."""
    truths, called = (
        [by_rank(c) for c in lines if c["type"] in CARDS and c["t"] < 6.2] for lines in (script().events, calls)
    )
    return compare(truths, called)


def moved(picture, dx, dy, degrees=0):
    warp = cv2.getRotationMatrix2D((480, 300), degrees, 1) + np.array([(0, 0, dx), (0, 0, dy)])
    return cv2.warpAffine(picture, warp, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def lit(picture, gain, noise=0):
    grain = np.random.default_rng(int(picture.sum())).standard_normal((*picture.shape[:2], 1), np.float32) * noise
    return np.clip(picture * np.float32(gain) + grain, 0, 255).astype(np.uint8)


def with_glare(picture, strength):
    spot = cv2.resize(
        cv2.blur(cv2.circle(np.zeros((60, 96), np.float32), (42, 30), 9, strength, -1), (5, 5)), (960, 600)
    )
    return (picture + (255 - picture) * spot[..., None]).astype(np.uint8)


def with_a_mug_and_a_phone(picture):
    for radius, colour in ((58, (235, 235, 235)), (48, (20, 40, 70))):
        cv2.circle(picture, (830, 470), radius, colour, -1, cv2.LINE_AA)
    cv2.rectangle(picture, (100, 60), (185, 235), (25, 22, 20), -1)
    cv2.rectangle(picture, (106, 72), (179, 222), (240, 235, 230), -1)
    return cv2.putText(picture, "9:41", (112, 110), cv2.FONT_HERSHEY_DUPLEX, 0.8, (30, 30, 30))


SPOILERS = {
    "nudged": lambda t, p: moved(p, 45, -25, 4) if t > 3.3 else p,
    "shaking": lambda t, p: moved(p, 5 * np.sin(t * 31), 4 * np.sin(t * 23), 0.3 * np.sin(t * 17)),
    "lights switched": lambda t, p: lit(p, (0.3, 0.4, 0.5)) if t > 3.3 else p,
    "exposure hunting": lambda t, p: lit(p, 0.85 + 0.3 * np.sin(t * 5)),
    "dim": lambda t, p: lit(p, 0.25, 3),
    "glare": lambda t, p: with_glare(p, 0.55),
    "a mug and a phone": lambda t, p: with_a_mug_and_a_phone(p),
    "a third of the frames dropped": lambda t, p: None if round(t * 15) % 3 == 1 else p,
    "mirrored": lambda t, p: cv2.flip(p, 1),
    "the phone turned": lambda t, p: cv2.rotate(p, cv2.ROTATE_90_CLOCKWISE) if t > 2.9 else p,
    "the phone turned round": lambda t, p: cv2.rotate(p, cv2.ROTATE_180) if t > 2.9 else p,
}
SHOTS = {
    "white table": {"table": "white"},
    "patterned cloth": {"table": "cloth"},
    "darkest and palest skin": {"hands": (0, 4)},
    "white and black gloves": {"hands": ((245, 245, 245), (20, 20, 20))},
    "jumbo": {"designs": ("jumbo",)},
    "four indices in four colours": {"designs": ("four-index", "four-colour")},
    "B and D": {"designs": ("german",)},
    "1, V, D and R": {"designs": ("french",)},
}


@pytest.mark.parametrize("name", SPOILERS)
def test_it_copes_with_a_bad_picture(name):
    assert faults(calls_of(Spoiled(SPOILERS[name]))) == ([], [])


@pytest.mark.parametrize("name", SHOTS)
def test_it_copes_with_other_tables_hands_and_decks(name):
    assert faults(calls_of(Rendered(script(), replace(SHOT, **SHOTS[name]), SEED))) == ([], [])


def test_a_joker_played_as_a_wild_card_draws_no_foul():
    played = next(event for event in script().events if event["type"] == "play")
    calls = calls_of(Rendered(script(), replace(SHOT, joker=Card.parse(played["card"])), SEED))
    assert [call for call in faults(calls)[1] if call["type"] in ("illegal", "foul")] == []
    assert any(call["type"] == "play" for call in calls)


@pytest.mark.parametrize(
    ("blind", "complaint"),
    [
        (lambda p: p // 40, "lost track"),
        (lambda p: cv2.blur(p, (201, 201)) // 3 + np.uint8([10, 15, 70]), "lost track"),
        (lambda p: with_glare(p, 1), "hides the left pile"),
    ],
    ids=["lens covered", "a finger on the lens", "blinding glare"],
)
def test_when_it_cannot_see_for_five_seconds_it_says_so_and_then_goes_on(blind, complaint):
    class Blinded(Spoiled):
        def frames(self):
            for frame in super().frames():
                if round(frame.t * 15) == 40:
                    yield from (Frame(frame.t + n / 15, frame.picture) for n in range(5))
                    yield from (Frame(frame.t + n / 15, blind(frame.picture)) for n in range(5, 80))
                    yield from (Frame(frame.t + n / 15, frame.picture) for n in range(80, 90))
                yield frame.later(6 * (frame.t * 15 > 39.5))

    calls = calls_of(Blinded(lambda _, picture: picture))
    assert any(complaint in call.get("reason", "") for call in calls)
    assert faults([call | {"t": call["t"] - 6 * (call["t"] > 8)} for call in calls]) == ([], [])
