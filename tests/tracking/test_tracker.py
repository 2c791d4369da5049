"""Tracks and layouts, from hand-made detections."""

from dataclasses import replace
from itertools import repeat

import cv2
import numpy as np
import pytest

from datasets.play.paper import BLANK, MIDDLE, PX_PER_CM, WINDOW
from datasets.render.stage import Pose
from referee import Rules
from referee.judging.umpires import umpire_for
from referee.tracking import whose
from referee.tracking.layout import california_layout, speed_layout, spit_layout
from referee.tracking.observations import STILL_THERE
from referee.tracking.tracker import Tracker
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.networks import Reading

ROWS = [Pose(8 * slot, 13 * side) for side in (1, -1) for slot in range(-2, 3)]
SPEED_BACKS = [(-15, 0), (15, 0), (13, 14), (-13, -14)]
NO_ARMS = np.zeros((72, 96), np.uint8)


def lying(poses, kind=Kind.FACE, clear=9, first=0):
    readings = []
    for number, pose in enumerate(poses, start=first):
        logits = np.zeros(coding.READER_OUTPUTS, np.float32)
        logits[[coding.KIND.start + kind, coding.CLEAR, number % 13, 13 + number // 13]] = 9, clear, 9, 9
        readings.append(Reading((pose.corners(-3, -4.4, 3, 4.4) * PX_PER_CM + MIDDLE).astype(np.float32), logits))
    return tuple(readings)


def observed(looks, find=spit_layout, arms=NO_ARMS):
    tracker = Tracker(find)
    seen = zip(looks, arms if isinstance(arms, list) else repeat(arms), strict=False)
    return [tracker.track(Detections(n / 10, WINDOW, BLANK.view, (), Look(*look))) for n, look in enumerate(seen)]


def latest(observations):
    return {track.id: track for one in observations for track in one.tracks}


@pytest.mark.parametrize(("is_covered", "ready_after"), [(False, 0.5), (True, 1.2)])
def test_a_deal_is_ready_sooner_when_nothing_hides_the_centre(is_covered, ready_after):
    arms, umpire = NO_ARMS.copy(), umpire_for(Rules())
    cv2.rectangle(arms, (37, 30), (46, 42), 255 * is_covered, -1)
    calls = [call for one in observed([lying(ROWS)] * 20, arms=arms) for call in umpire.judge(one)]
    assert [(call.kind, call.t) for call in calls] == [("found_table", pytest.approx(ready_after, abs=0.11))]


@pytest.mark.parametrize("under_a_hand", [False, True])
def test_backs_that_only_seem_half_hidden_make_a_deal_of_speed(under_a_hand):
    arms = NO_ARMS.copy()
    cv2.rectangle(arms, (39, 36), (45, 72), 255 * under_a_hand, -1)
    layout = observed([lying([Pose(x, 0) for x in (-16, -5, 5, 16)], Kind.BACK, 0)] * 9, speed_layout, arms)[-1].layout
    assert bool(layout and layout.fresh_deal) != under_a_hand


def test_a_phone_in_line_with_a_deal_of_speed_is_not_taken_for_a_side_pile():
    backs = lying([Pose(x, 0) for x in (-34, -15, -5, 5, 15)], Kind.BACK)
    layout = observed([backs] * 9, speed_layout)[-1].layout
    assert layout.on_table([complex(*MIDDLE)]) == [pytest.approx(0, abs=0.1)]


def test_a_layout_of_speed_that_is_out_by_one_pile_gives_way_when_the_first_cards_are_turned():
    half = lying([Pose(x, 0) for x in (-25, -15, -5, 5)], Kind.BACK)
    turned = lying([Pose(x, 0) for x in (-25, -15, 15)], Kind.BACK) + lying([Pose(-5, 0), Pose(5, 0)])
    seen = observed([half] * 9 + [turned] * 15, speed_layout)
    assert [round(seen[n].layout.on_table([complex(*MIDDLE)])[0].real) for n in (8, -1)] == [2, 0]


def test_a_layout_found_from_half_a_deal_gives_way_to_the_whole_one():
    half = lying([Pose(-8, 13), Pose(8, 13), Pose(0, -13)]) + lying([Pose(0, 26)], Kind.BACK)
    seen = observed([half] * 10 + [lying(ROWS, first=20)] * 30)
    assert not seen[9].layout.fresh_deal
    assert seen[-1].layout.fresh_deal
    assert list(seen[-1].layout.rows.values()) == pytest.approx([13 / 6, -13 / 6], abs=0.2)


@pytest.mark.parametrize(("clear", "is_kept"), [(0.5, True), (9, False)])
def test_a_table_in_play_gives_way_only_for_a_card_that_was_seen_whole(clear, is_kept):
    last_cards = lying([Pose(-8, 13), Pose(0, 13), Pose(8, -13), Pose(-6, 0), Pose(6, 0)])
    glove = lying([Pose(24, -20)], clear=clear, first=30)

    def with_a_row_for_it(faces, backs, seats):
        layout = spit_layout(faces[:5], backs, seats)
        return replace(layout, rows=layout.rows | {"B": -2.9}) if faces[5:] else layout

    seen = observed([last_cards] * 10 + [last_cards + glove] * 30, with_a_row_for_it)
    assert (seen[-1].layout.serial == seen[9].layout.serial) == is_kept


def test_a_tossed_card_is_one_track_that_knows_its_side():
    flight = [lying([Pose(-6, y)], first=30) for y in (-8, -4, -1, 0, 0, 0)]
    tracks = latest(observed([lying(ROWS)] * 5 + [lying(ROWS) + card for card in flight]))
    (tossed,) = [track for track in tracks.values() if track.since > 0.4]
    assert tossed.let_go
    assert tossed.by("B") > 0.9


def test_a_nudged_card_keeps_its_track_and_a_covered_one_ends_it():
    tops = (
        [lying([Pose(-6, 0)], first=30)] * 4
        + [lying([Pose(-5, 1)], first=30)] * 4
        + [lying([Pose(-6, 0)], first=31)] * 4
    )
    tracks = latest(observed([lying(ROWS)] * 5 + [lying(ROWS) + top for top in tops]))
    assert [(track.since, track.gone) for track in tracks.values() if track.since] == [(0.5, 1.3), (1.3, STILL_THERE)]


def test_a_poor_glimpse_does_not_claim_a_card_that_lands_there_after_another():
    (glimpse,) = lying([Pose(-6, 0)], first=31)
    glimpse.logits[0] = 9  # it may as well be an ace
    tops = [(glimpse,), lying([Pose(-6, 0)], first=20), *[lying([Pose(-6, 0)], first=31)] * 4]
    tracks = latest(observed([lying(ROWS)] * 5 + [lying(ROWS) + top for top in tops]))
    assert [track.since for track in tracks.values() if track.let_go and track.since] == [0.7]


def test_the_first_spit_counts_although_the_second_comes_out_from_under_its_hand_sooner():
    sliding = [lying([Pose(6, y)], clear=1, first=30) for y in (-2, 0)]
    a, b = lying([Pose(6, 0), Pose(-6, 0)], first=30)
    centre = [()] * 10 + [sliding[0], (*sliding[1], b)] + [(a, b)] * 15
    umpire, reaching = umpire_for(Rules()), NO_ARMS.copy()
    cv2.rectangle(reaching, (51, 36), (57, 72), 255, -1)
    cv2.rectangle(reaching, (39, 0), (45, 36), 255, -1)
    seen = observed([lying(ROWS) + cards for cards in centre], arms=[NO_ARMS] * 8 + [reaching] * 4 + [NO_ARMS] * 15)
    calls = [call for one in seen for call in umpire.judge(one)]
    assert sorted(call.pile for call in calls if call.type == "spit") == ["left", "right"]


@pytest.mark.parametrize(("in_view", "ended"), [(2, 0), (7, 2)])
def test_bare_table_is_not_believed_while_most_of_the_cards_are_out_of_sight(in_view, ended):
    later = lying(ROWS[:in_view]) + lying(ROWS[-2:], Kind.TABLE)
    tracks = latest(observed([lying(ROWS)] * 10 + [later] * 8))
    assert sum(track.gone < STILL_THERE for track in tracks.values()) == ended


@pytest.mark.parametrize("hidden_looks", [3, 15])
def test_a_landing_is_weighed_with_how_long_its_pile_was_hidden(hidden_looks, monkeypatch):
    landings, rows = [], lying(ROWS)
    tracker = Tracker(spit_layout)
    monkeypatch.setattr(whose, "weigh", lambda _, landing: landings.append(landing) or whose.Brought())
    old, new = (rows + lying([Pose(6, 0)], first=first) for first in (20, 30))
    for n, one in enumerate([old] * 10 + [rows] * hidden_looks + [new] * 5):
        tracker.track(Detections(n / 10, WINDOW, BLANK.view, (), Look(one, NO_ARMS)))
    assert (landings[-1].since, landings[-1].was_clear) == pytest.approx((1 + hidden_looks / 10, 0.9))


def test_a_reserve_that_is_taken_for_a_face_with_no_name_is_not_a_centre_pile():
    (reserve,) = lying([Pose(17, 0)], first=30)
    reserve.logits[:17] = 0
    assert observed([(*lying(ROWS), reserve)] * 10)[-1].layout.fresh_deal


@pytest.mark.parametrize(("cards", "looks", "have_left"), [(2, 20, True), (4, 25, False), (4, 45, True)])
def test_several_cards_that_turn_to_bare_table_at_once_are_at_first_taken_to_be_under_a_back(cards, looks, have_left):
    bared = lying(ROWS[:cards], Kind.TABLE) + lying(ROWS[cards:], first=cards)
    tracks = latest(observed([lying(ROWS)] * 8 + [bared] * looks))
    assert sum(track.gone < STILL_THERE for track in tracks.values()) == cards * have_left
    assert sum(track.shows == "nothing" for track in tracks.values()) == cards * have_left


def thumb_on(*poses):
    arms = NO_ARMS.copy()
    for pose in poses:
        x, y = (np.array([pose.x, pose.y + 4 * np.sign(pose.y)]) * PX_PER_CM + MIDDLE) / 4
        cv2.circle(arms, (round(x), round(y)), 4, 255, -1)
    return arms


def test_speed_is_found_in_play_with_both_fans_in_view():
    fans = Pose(2, 16), Pose(-3, -17)
    cards = lying([Pose(-5, 0), Pose(5, 0), *fans]) + lying([Pose(x, y) for x, y in SPEED_BACKS], Kind.BACK)
    for arms in (thumb_on(*fans), NO_ARMS):  # the mask may miss the thumbs
        layout = observed([cards] * 12, speed_layout, arms)[-1].layout
        assert layout.piles == pytest.approx(np.array([(x / 6, 0) for x in (-15, -5, 5, 15)]), abs=0.15)


def test_faces_all_over_a_table_with_no_side_piles_are_not_speed():
    assert (
        observed([lying([Pose(-5, 0), Pose(5, 0), Pose(-5, 14), Pose(9, -12)])] * 12, speed_layout)[-1].layout is None
    )


def test_california_is_laid_out_afresh_as_the_deal_goes_on():
    deal = [Pose(x, y) for x in (-15, -5, 5, 15) for y in (-6, 6)]
    seen = observed([lying(deal[:4])] * 6 + [lying(deal)] * 6, california_layout)
    assert [len(seen[n].layout.piles) for n in (5, -1)] == [4, 8]
    assert seen[-1].layout.on_table([complex(*MIDDLE)]) == [pytest.approx(0, abs=0.1)]


def test_a_fan_and_one_centre_card_are_not_the_centre_of_speed_while_the_other_is_under_a_hand():
    cards = lying([Pose(5, 0), Pose(0, 14)]) + lying([Pose(x, y) for x, y in SPEED_BACKS], Kind.BACK)
    assert observed([cards] * 12, speed_layout)[-1].layout is None
