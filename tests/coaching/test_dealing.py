"""Counting a deal, on pictures of patterned backs."""

from copy import copy
from dataclasses import replace

import cv2
import numpy as np
import pytest

from datasets.play.paper import MIDDLE, PX_PER_CM, WINDOW
from referee.coaching.dealing import Doubt, how_far
from referee.coaching.gathering import Gathering
from referee.coaching.places import Places
from referee.coaching.surface import Surface
from tests.coaching.lone_learner import Table, slot
from tests.tracking.retracing import PaperTracker

SIZES, PACK = (1, 2, 3, 4), (-26, -10)
IN_PASSES = [pile for first in range(4) for pile in range(first, 4)]


class Dealer:
    def __init__(self):
        self._chance, self._tracker, self.places = np.random.default_rng(1), PaperTracker(lambda *_: None), Places()
        self._back = cv2.resize(self._chance.integers(40, 220, (20, 14, 3), np.uint8), (27, 39))
        self._picture, self.shade = np.full((288, 384, 3), 90, np.uint8), 1.0
        self.shake, self.paper, self._has_a_pack = np.eye(2, 3), None, False
        self.window, self.gathering, self.passing = WINDOW, None, ()
        self.table, self.ever_counted, self._dealt = Table(self._see), False, [0] * 5

    def hold_a_pack(self):
        self._has_a_pack = True
        self.paint(PACK).table.hover(PACK).lay(PACK, "back")
        return self

    def deal(self, *piles):
        for pile in piles:
            if self._has_a_pack:
                self.paint(PACK, 3).table.wait(0.1)
                self.paint(PACK).table.wait(0.2)
            self.nudge(pile)
        return self

    def carry(self):
        self.passing = (np.array([(0, 0), (27, 0), (27, 39), (0, 39)], np.float32),)
        self.table.wait(0.1)
        self.passing = ()
        return self

    def nudge(self, pile):
        self._dealt[pile] += 1
        self.paint(slot(pile), self._dealt[pile]).table.lay(slot(pile), "back")
        return self

    def paint(self, at, down=0):
        x, y = (np.array(at) * PX_PER_CM + MIDDLE - (13, 19 - down)).astype(int)
        self._picture[y : y + 39, x : x + 27] = self._back
        return self

    def clear(self):
        self._picture[:] = 90
        return self

    def _see(self, sight):
        self._tracker.track(sight)
        picture = cv2.warpAffine((self._picture * self.shade).astype(np.uint8), self.shake, (384, 288))
        sight = replace(
            sight,
            window=self.window,
            picture=picture.view,
            look=replace(sight.look, paper=self.paper, passing=self.passing),
        )
        surface = self.places.watch(Surface.of(sight, self._tracker))
        if self.gathering:
            self.gathering.watch(surface, self.places)
        self.dealt = how_far(surface, self.places.rows(), [SIZES], self.places)
        self.ever_counted |= self.dealt.is_counted


@pytest.mark.parametrize("order", [IN_PASSES, sorted(IN_PASSES), [3 - pile for pile in IN_PASSES]])
def test_a_deal_is_counted_at_its_last_card_and_not_for_a_shadow(order):
    dealer = Dealer().deal(*order[:-1])
    for dealer.shade in (0.6, 1):
        dealer.table.wait(1.5)
    assert (dealer.ever_counted, dealer.dealt.is_counted) == (False, False)
    dealer.deal(order[-1]).table.wait(0.8)
    assert dealer.dealt.is_counted


@pytest.mark.parametrize(
    ("order", "doubt"),
    [
        (IN_PASSES[:4], Doubt.ONE_CARD_EACH),
        ([*IN_PASSES[:4], 0, *IN_PASSES[4:]], Doubt.UNCOUNTED),
        ([*IN_PASSES[:4], 3, 1, 2, 3, 2, 3], Doubt.UNCOUNTED),  # right, unless that fifth change was a nudge
        ([*IN_PASSES[:4], 4, *IN_PASSES[4:]], Doubt.TOO_MANY_PILES),
    ],
)
def test_any_other_deal_is_doubted_once_it_has_stopped(order, doubt):
    dealer = Dealer().deal(*order)
    dealer.table.wait(2.5)
    assert (dealer.ever_counted, dealer.dealt.doubt) == (False, doubt)


def test_a_count_that_comes_out_right_waits_for_the_dealers_next_card():
    dealer = Dealer()
    for pile in (*IN_PASSES, 3):
        dealer.deal(pile).table.wait(0.5)
    assert not dealer.ever_counted


def test_a_deal_is_asked_about_if_part_of_another_pile_shows_beyond_the_row():
    dealer = Dealer()
    x, y = (np.array(slot(4)) * PX_PER_CM + MIDDLE).astype(int) // 4
    dealer.paper = cv2.rectangle(np.zeros((72, 96), np.uint8), (x - 40, y - 5), (x, y + 5), 255, -1)
    dealer.deal(*IN_PASSES).table.wait(3)
    assert (dealer.ever_counted, dealer.dealt.doubt) == (False, Doubt.UNCOUNTED)


def test_a_crooked_card_is_still_part_of_its_row():
    dealer = Dealer().deal(1, 2, 3)
    dealer.table.lay((*slot(0), 45), "back").wait(2.5)
    assert dealer.dealt.doubt == Doubt.ONE_CARD_EACH


def test_a_camera_that_is_shaken_deals_no_card():
    dealer = Dealer().deal(*IN_PASSES[:-1])
    dealer.table.wait(0.6)
    dealer.shake = np.array([(1, 0, 0.3), (0, 1, 0.5)])
    dealer.table.wait(1)
    assert not dealer.ever_counted
    dealer.deal(IN_PASSES[-1]).table.wait(0.8)
    assert dealer.dealt.is_counted


def test_a_jolt_that_changes_every_pile_at_once_deals_no_card():
    dealer = Dealer().deal(*IN_PASSES[:4])
    dealer.table.wait(0.6)
    dealer.shake = np.array([(1, 0, 2), (0, 1, 2)], float)
    dealer.table.wait(1)
    assert [place.backs for place in dealer.places.all] == [1] * 4


@pytest.mark.parametrize("is_carried", [True, False])
def test_where_cards_are_seen_on_their_way_the_last_must_be_too(is_carried):
    dealer = Dealer()
    for pile in IN_PASSES[:-1]:
        dealer.carry().deal(pile)
    (dealer.carry() if is_carried else dealer).deal(IN_PASSES[-1]).table.wait(2)
    assert dealer.ever_counted == is_carried


@pytest.mark.parametrize("astray", [0, 1])
def test_a_card_that_leaves_the_pack_and_is_never_counted_puts_the_deal_in_doubt(astray):
    dealer = Dealer().hold_a_pack()
    for number, pile in enumerate([*IN_PASSES[:6], *[None] * astray, *IN_PASSES[6:]]):
        dealer.paint(PACK, 2 * (number % 4)).table.wait(0.7)
        if pile is not None:
            dealer.nudge(pile)
    dealer.table.wait(3)
    assert (dealer.ever_counted, dealer.dealt.doubt) == ((False, Doubt.UNCOUNTED) if astray else (True, None))


def test_a_new_window_deals_no_card():
    dealer = Dealer().deal(0)
    dealer.table.wait(0.6)
    dealer.window, dealer.shake = copy(WINDOW), np.array([(1, 0, 2), (0, 1, 2)], float)
    dealer.table.wait(1)
    assert [place.backs for place in dealer.places.all] == [1]


@pytest.mark.parametrize("beside_an_arm_s", [0, 20])
def test_a_reserve_that_is_no_longer_read_is_left_over_until_it_looks_gone(beside_an_arm_s):
    dealer = Dealer().deal(0)
    dealer.table.wait(3).hover(slot(0)).wait(beside_an_arm_s).lift_hands()
    assert dealer.places.all[0].may_be_in_a_hand == bool(beside_an_arm_s)
    quad = dealer.places.all[0].quad
    dealer.table.take(slot(0)).wait(2)
    dealer.gathering = Gathering(dealer.table.t, dealer.places, [quad + 100], [], 0, is_cleared=True)
    dealer.table.wait(2)
    assert (dealer.gathering.piles_taken, dealer.gathering.emptied) == (1, None)
    dealer.clear().table.wait(0.2)
    assert dealer.gathering.emptied


def test_no_card_is_counted_while_the_pack_lies_still_and_a_forgotten_one_may_come_last():
    dealer = Dealer().hold_a_pack().deal(*IN_PASSES[:4], *IN_PASSES[5:])
    dealer.nudge(1).table.wait(1.5)
    assert not dealer.ever_counted
    dealer.deal(1).table.wait(0.8)
    assert dealer.dealt.is_counted


def test_more_backs_than_any_game_has_are_the_checks_of_a_cloth_however_plain():
    dealer, checks = Dealer(), [(x, y) for x in range(-24, 25, 8) for y in (-14, 0, 14)]
    dealer.paper = np.full((72, 96), 230, np.uint8)
    for at in checks:
        dealer.paint(at)
    for at in checks:
        dealer.table.lay(at, "back", seconds=0)
    dealer.table.wait(2)
    assert dealer.places.all == []


@pytest.mark.parametrize(("paper", "places"), [(100, 1), (230, 2)])
def test_a_back_that_was_always_there_is_cloth_unless_it_is_plainly_a_card(paper, places):
    dealer = Dealer().paint(slot(1))
    dealer.paper = np.full((72, 96), paper, np.uint8)
    dealer.table.lay(slot(1), "back")
    assert len(dealer.deal(0).places.all) == places
