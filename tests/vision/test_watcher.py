"""Where the watcher spends its work."""

from functools import cache

import numpy as np
import pytest

from referee.capture.frames import Frame
from referee.vision.runtimes import Networks
from referee.vision.schedule import Schedule
from referee.vision.scout import Scout
from referee.vision.watcher import Watcher
from tests.media import demo_frames


class Counted(Networks):
    asked = 0

    def answer(self, question):
        self.asked += 1
        return super().answer(question)


@cache
def demo():
    return list(demo_frames(3))


def cards(look):
    return [(reading.quad.tolist(), reading.confidence) for reading in look.readings if reading.is_card]


def at_rest(noise=0):
    """A watcher that has seen the same table for two seconds."""
    watcher, networks, random = Watcher(), Counted(), np.random.default_rng(0)
    table = demo()[0].clip(20, 235)
    shots = [(table + random.normal(0, noise, table.shape)).round().astype(np.uint8) for _ in range(3)]

    def see(n, picture=None):
        return networks.run(watcher.see(Frame(n / 30, shots[n % 3] if picture is None else picture)))

    return see, networks, [see(n) for n in range(60)][-2].look, table


@pytest.mark.parametrize("noise", [0, 2])
def test_a_table_at_rest_is_still_reported_but_costs_the_networks_nothing(noise):
    see, networks, last, _ = at_rest(noise)
    networks.asked = 0
    looks = [look for n in range(60, 90) if (look := see(n).look)]
    assert len(cards(last)) >= 10
    assert [cards(look) for look in looks] == [cards(last)] * 15
    assert networks.asked == 0


def test_a_change_to_one_card_ends_the_rest_at_the_next_look():
    see, _, last, table = at_rest()
    card = next(reading for reading in last.readings if reading.is_whole_face)
    (left, top), (right, bottom) = card.quad.min(axis=0).astype(int), card.quad.max(axis=0).astype(int)
    table[top:bottom, left:right] = table[top:bottom, left:right] // 4
    assert all(reading is not card for reading in see(60, table).look.readings)


@pytest.mark.parametrize(("waiting", "looks"), [(0, 15), (3, 15), (5, 6), (8, 4)])
def test_cards_are_read_less_often_only_once_frames_pile_up(waiting, looks):
    schedule = Schedule()
    assert sum(schedule.is_due(Frame(n / 30, demo()[0], waiting=waiting)) for n in range(30)) == looks


def test_the_scout_spares_the_watcher_the_finder_and_changes_no_answer():
    frames = [Frame(n / 30, picture) for n, picture in enumerate(demo())]

    def watched(lead):
        watcher, scout, networks, ahead, seen = Watcher(), Scout(), Counted(), Networks(), []
        for frame in frames[:lead]:
            ahead.run(scout.search(frame))
        for n, frame in enumerate(frames):
            if lead and n + lead < len(frames):
                ahead.run(scout.search(frames[n + lead]))
            look = networks.run(watcher.see(frame, scout.take(frame.picture, watcher.window))).look
            seen.append(look and (cards(look), look.arms.tobytes()))
        return seen, networks.asked

    (alone, asked), (helped, still_asked) = watched(0), watched(6)
    assert helped == alone
    assert still_asked < asked - 10
