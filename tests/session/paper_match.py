"""Runs `LiveMatch` on the paper camera's sights, so that saving is tested without any network."""

import pickle
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from datasets.play.habits import Habits
from referee import Rules, pipeline
from referee.capture.frames import Frame
from referee.present.json_lines import call_line
from referee.session import live
from referee.session.live import LiveMatch
from referee.store import recorder
from referee.store.saved import Store
from referee.vision import runtimes
from tests.judging.paper_camera import PaperUmpire, first_with, sights
from tests.tracking.retracing import Replaying, Retracing

PATIENCE_S = 600
QUICK = Habits(pace=1.3, edge=0.9, fouls=0.1, races=0, pauses=0, slap_margin_s=0.15)


@cache
def two_rounds():
    """A starts with 12 cards, commits a foul, is next dealt no reserve, and wins."""
    script = first_with('"win"', QUICK, rounds=2, cards=12)
    return script, list(sights(script))


@cache
def other_game(game):
    script = first_with('"illegal"', Habits(pace=1.3, fouls=0.15), Rules(game=game), rounds=2, piles=4)
    return script, list(sights(script))


class Paper:
    """Both the source and the watcher. Each frame is one shade of grey, which tells its number."""

    name, duration, window = "paper", None, None

    def __init__(self, seen, at_frame=None):
        self._seen, self._at_frame, self.start = seen, at_frame, seen[0].t

    def frames(self):
        for sight in self._seen:
            self._sight = sight
            if self._at_frame:
                self._at_frame(self._sight.t)
            yield Frame(self._sight.t, np.full((48, 64, 3), round(self._sight.t * 30) % 256, np.uint8))

    def see(self, frame, scouted):
        yield from ()
        later = frame.t - self._sight.t
        return replace(self._sight, t=frame.t, knocks=tuple(replace(k, t=k.t + later) for k in self._sight.knocks))


def show(setattr, seen, at_frame=None):
    """Whatever is watched from now on shows those sights."""
    paper = Paper(seen, at_frame)

    def opened(source, **_):
        paper.path = None if isinstance(source, int) else Path(source)
        return paper

    setattr(live, "open_source", opened)
    setattr(pipeline, "Watcher", lambda: paper)
    setattr(pipeline, "Tracker", Retracing)
    setattr(runtimes, "load", lambda _: None)
    keep_every_frame(setattr)


def keep_every_frame(setattr):
    """Paper is played far faster than a camera, whose frames and clips are dropped when the recorder falls behind."""
    setattr(recorder, "_BACKLOG", 1_000_000)
    setattr(recorder, "_UNWRITTEN", 1_000_000)


def pickled_for_victims(seen):
    """What was tracked in those sights, and the sights without their looks and pictures."""
    umpire, observations = PaperUmpire(Rules()), []
    for sight in seen:
        umpire.judge(sight)
        observations.append(umpire.observation)
    return pickle.dumps((observations, [replace(sight, look=None, picture=None) for sight in seen]))


def referee_until_killed(pickled, video, folder, pipe, last_frame):
    """Sends None at each frame, and each call as it is announced. It goes no further than `last_frame`."""
    observations, seen = pickle.loads(pickled.read_bytes())

    def at_frame(t):
        pipe.send(None)
        if last_frame < len(seen) and t == seen[last_frame].t:
            threading.Event().wait(PATIENCE_S)

    show(setattr, seen, at_frame)
    pipeline.Tracker = lambda _: Replaying(observations)
    pipe.send(None)
    for call in LiveMatch(video, store=Store(folder)):
        pipe.send(call_line(call))
    threading.Event().wait(PATIENCE_S)


def between(seen, start, end=np.inf):
    return [sight for sight in seen if start <= sight.t < end]


def first(state, kind):
    return next(call for call in state.calls if call.event.type == kind)


def time_of(script, kind):
    return next(event["t"] for event in script.events if event["type"] == kind)
