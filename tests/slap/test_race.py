from dataclasses import replace

import pytest

from referee import Pile, Player
from referee.judging.spit.slaps import are_both_down, on_the_covered_pile, slap_call, unless_leant_over
from referee.present.json_lines import event_line
from referee.present.words import in_words
from referee.slap.overlap import Meeting
from referee.slap.race import Ending, Slap, judge_race
from referee.slap.stops import Stop
from referee.tracking.observations import Hand, Observation
from referee.vision.hearing import Knock

A, B = Player
ENDING = Ending(A, Pile.LEFT, after=0.8, by=1.1)


def stop(player, t, held=1.0, again=False, abrupt=False):
    return Stop(player, Pile.LEFT, t, 1 / 30, held, again, abrupt=abrupt)


def on_top(player, t):
    return [Meeting(t, t + 1 / 30, Pile.LEFT, player)]


def call(stops, knocks=(), now=3.2, meetings=()):
    heard = [Knock(t, 0.2) for t in knocks]
    return judge_race(ENDING, stops, heard, meetings, now)


def test_the_first_hand_wins_without_sound():
    slap = call([stop(A, 2.08), stop(B, 2.0)])
    assert (slap.player, slap.pile, slap.margin_ms) == (B, Pile.LEFT, 80)


def test_laying_the_last_card_is_not_a_slap():
    assert call([stop(A, 1.0)]) is None
    assert call([stop(A, 1.0), stop(B, 2.0)]).player == B


def test_a_hand_that_hovers_first_still_loses():
    stops = [stop(A, 1.7, held=0.3, again=True), stop(A, 2.06), stop(B, 2.0)]
    assert call(stops).player == call(stops, knocks=(2.0, 2.06)).player == B


def test_a_hand_that_came_down_in_silence_never_beats_one_that_was_heard():
    assert call([stop(A, 1.7), stop(B, 2.0)], knocks=(2.0,)).player is None
    assert call([stop(A, 1.7), stop(B, 2.0), stop(A, 2.1)], knocks=(2.0,)).player == B


def test_a_low_hover_that_looks_like_a_landing_does_not_win():
    assert call([stop(A, 1.93), stop(A, 2.01), stop(B, 2.0)]).player is None


def test_a_soft_stop_that_stirs_as_the_rival_lands_may_have_been_a_hover():
    def race(abrupt, stirred):
        return call([replace(stop(A, 1.7, abrupt=abrupt), stirred=(stirred,)), stop(B, 2.0)]).player

    assert (race(False, 2.0), race(False, 1.85), race(True, 2.0)) == (None, A, A)


def test_a_hand_that_bounces_off_wins_if_it_was_heard():
    stops = [stop(A, 2.0, held=0.02), stop(B, 2.07)]
    assert call(stops, knocks=(2.0, 2.07)).player == A
    assert call(stops).player is None


def test_a_hand_that_stopped_dead_and_bounced_off_wins_in_silence():
    assert call([stop(A, 2.0, held=0.02, abrupt=True), stop(B, 2.07)]).player == A


def test_a_bounce_is_never_taken_for_the_landing():
    stops = [stop(A, 2.0, held=0.07, abrupt=True), stop(A, 2.17, held=0, abrupt=True), stop(B, 2.12)]
    assert call(stops, knocks=(2.0, 2.08)).player == A


def test_a_hand_that_checks_in_silence_and_then_lands_has_not_bounced():
    stops = [stop(A, 2.01), stop(B, 1.82, held=0.03, abrupt=True), stop(B, 2.08)]
    slap = call(stops, knocks=(2.0, 2.07))
    assert (slap.player, slap.margin_ms) == (A, 70)


def test_a_card_laid_too_late_is_not_a_slap_that_bounced():
    late_card = stop(B, 1.2, held=0, abrupt=True)
    assert call([late_card], now=2.15) is None
    assert call([late_card, stop(A, 2.2), stop(B, 2.28)]).player == A


def test_a_hand_that_may_have_bounced_first_does_not_lose_by_its_second_strike():
    twice = [stop(A, 1.98, held=0.14, again=True, abrupt=True), stop(A, 2.17, abrupt=True)]
    assert call([*twice, stop(B, 2.03, held=0.14, abrupt=True)]).player is None
    assert call([*twice, stop(B, 1.9)]).player == call([*twice, stop(B, 2.11)]).player == B


def test_the_lower_hand_does_not_overturn_two_dead_stops_a_frame_apart():
    stops = [stop(A, 1.99, abrupt=True), stop(B, 2.03, abrupt=True)]
    assert call(stops, meetings=on_top(A, 1.995)).player is None


def test_within_a_frame_the_lower_hand_wins():
    stops = [stop(A, 2.0), stop(B, 2.005)]
    assert call(stops, meetings=on_top(B, 1.97)).player == A
    assert call(stops, meetings=on_top(A, 1.97)).player == B


def test_the_lower_hand_decides_nothing_between_stops_that_were_heard_far_apart():
    stops = [stop(A, 2.0), stop(B, 2.005)]
    assert call(stops, knocks=(2.0,), meetings=on_top(B, 1.97)).player == A
    assert call(stops, knocks=(2.0, 2.08), meetings=on_top(B, 1.97)).player is None


def test_a_winner_is_never_first_by_no_time_at_all():
    assert call([stop(A, 2.0), stop(B, 2.0002)], meetings=on_top(B, 1.97)).margin_ms == 1


def test_across_skipped_frames_the_lower_hand_only_raises_a_doubt():
    def skipping(*stops):
        return [replace(one, step=2 / 30) for one in stops]

    close, apart = skipping(stop(A, 2.0), stop(B, 2.005)), skipping(stop(A, 2.0), stop(B, 2.06))
    assert [call(close, meetings=on_top(upper, 1.97)).player for upper in Player] == [None, None]
    assert [call(apart, meetings=on_top(upper, 2.03)).player for upper in Player] == [None, A]


def test_a_hand_that_is_still_moving_over_the_other_as_it_lands_had_only_slowed():
    assert call([stop(A, 1.93), stop(B, 2.0)], meetings=on_top(A, 1.98)).player == B


def test_a_hand_that_came_down_on_one_whose_stop_went_unseen_does_not_win():
    assert call([stop(A, 2.0)], meetings=on_top(A, 1.96)).player is None
    assert call([stop(A, 2.0)], meetings=on_top(B, 1.96)).player == A


def test_the_lower_hand_does_not_outvote_motion_and_sound_together():
    stops = [stop(A, 1.99), stop(B, 2.08)]
    assert call(stops, knocks=(2.0, 2.08), meetings=on_top(A, 2.04)).player == A
    assert call(stops, meetings=on_top(A, 2.04)).player is None


def test_the_leading_hands_fingers_are_not_on_top_before_the_other_hand_arrives():
    slap = call([stop(A, 1.99), stop(B, 2.08)], meetings=on_top(A, 1.97))
    assert (slap.player, slap.underneath) == (A, None)


def test_stops_whose_last_steps_were_measured_are_told_apart_within_a_frame():
    stops = [stop(A, 2.0, abrupt=True), stop(B, 2.014, abrupt=True)]
    exact = [replace(one, exact=True) for one in stops]
    assert (call(exact).player, call(exact).uncertainty_ms) == (A, 10)
    assert call(stops).player is call([exact[0], stops[1]]).player is None
    assert call([exact[0], replace(exact[1], t=2.008)]).player is None


def test_a_lone_tap_is_a_slap_only_if_it_was_heard():
    tap = [stop(B, 2.0, held=0.05, abrupt=True)]
    assert call(tap) is None
    assert call(tap, knocks=(2.0,)).player == B


def test_sound_gives_the_margin_even_when_out_of_step():
    assert call([stop(A, 2.0), stop(B, 2.06)], knocks=(2.1, 2.152)).margin_ms == 52


def test_a_margin_that_was_heard_is_surer_than_one_that_was_seen():
    stops = [stop(A, 2.0), stop(B, 2.06)]
    assert (call(stops, knocks=(2.0, 2.06)).uncertainty_ms, call(stops).uncertainty_ms) == (3, 25)


def test_hands_within_a_frame_are_too_close_to_call():
    slap = call([stop(A, 2.0), stop(B, 2.01)])
    event = slap_call(slap, Observation(3.2), 3.2)
    assert event_line(event)["player"] is None
    assert in_words(event) == "The slap is too close to call."


def test_a_race_with_a_hidden_hand_is_not_said_to_be_close():
    event = slap_call(call([stop(B, 2.0)], (1.92, 2.0), now=3.3), Observation(3.3), 3.3)
    assert in_words(event) == "I could not see who slapped first."


def test_a_hand_that_was_heard_but_not_seen_stops_the_other_from_winning():
    assert call([stop(B, 2.0)], knocks=(2.0,)).player == B
    assert call([stop(B, 2.0)], knocks=(1.85, 2.0)).player is None


def test_a_lone_hand_that_made_no_bang_where_cards_are_heard_may_be_hovering():
    def judged(now, *later):
        return judge_race(ENDING, [stop(B, 1.6)], [Knock(1.05, 0.02), *later], (), now)

    assert judged(2.7) is None
    assert judged(3.7).player == B
    assert judged(3.7, Knock(2.8, 0.2)).player is None


@pytest.mark.parametrize(("held", "winner"), [(0.016, None), (0.3, A)])
def test_two_knocks_are_not_put_in_order_by_hands_that_were_not_seen_to_land(held, winner):
    assert call([stop(A, 2.04, held), stop(B, 2.12, held=0)], knocks=(2.0, 2.08)).player == winner


def test_the_call_waits_for_the_other_hand():
    assert call([stop(B, 2.0, held=0.3)], now=2.3) is None


def test_a_phone_that_the_first_slap_shakes_does_not_give_the_race_to_the_second():
    stops = [stop(A, 2.0, 0.15, again=True, abrupt=True), stop(A, 2.165, 0.02), stop(B, 2.085, 0.06)]
    assert call(stops, knocks=(2.002, 2.082)).player == A


@pytest.mark.parametrize(("over", "pile"), [((0.8, 0.0), Pile.LEFT), ((0.6, 0.5), Pile.RIGHT), ((0, 0), Pile.RIGHT)])
def test_a_slap_moves_to_the_other_pile_only_if_the_hands_lie_there_and_not_on_its_own(over, pile):
    looks = []
    looks.append((2.05, {A: Hand(over, 0), B: Hand((0, 0), 0)}))
    assert on_the_covered_pile(Slap(2.0, A, Pile.RIGHT), looks).pile == pile


@pytest.mark.parametrize(("across", "are_down"), [((0.35, 0), True), ((0, 0.35), False), ((0.1, 0), False)])
def test_a_hand_that_merges_with_the_other_is_down_if_its_arm_leads_to_that_pile(across, are_down):
    assert are_both_down({A: Hand((0.1, 0), 0, across), B: Hand((0.85, 0), 0, (0.4, 0))}) == are_down


@pytest.mark.parametrize(("before", "after", "winner"), [(0.9, 0.9, None), (0.5, 0.5, B), (0.1, 0.9, B)])
def test_nobody_wins_a_race_that_a_head_hid_throughout(before, after, winner):
    looks = []
    for t, across in ((1.9, before), (2.05, after)):
        looks.append((t, {A: Hand((0, 1), 0, (0, across)), B: Hand((0, 0), 0, (0, 0.3))}))
    assert unless_leant_over(Slap(2.0, B, Pile.RIGHT), looks).player == winner


@pytest.mark.parametrize("later", [[], [stop(A, 2.6)]])
@pytest.mark.parametrize("knocks", [(1.92, 2.0), (2.0, 2.08)])
def test_one_hand_seen_and_two_heard_wins_nothing(knocks, later):
    assert call([stop(B, 2.0), *later], knocks, now=3.3).player is None
    assert call([stop(B, 2.0), *later], (2.0,), now=3.3).player == B


def test_a_hand_that_checks_in_the_air_and_then_lands_with_a_knock_was_not_first():
    stops = [stop(A, 1.95, held=0.3, abrupt=True), stop(B, 2.0, abrupt=True), stop(A, 2.04, abrupt=True)]
    assert call(stops, knocks=(2.0, 2.04)).player == B
