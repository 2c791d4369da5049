"""The race as one probability, from stops whose chances and errors are given."""

from dataclasses import replace

import pytest

from referee import Pile, Player
from referee.slap.overlap import Meeting
from referee.slap.race import Ending, Forearm, Scene, judge_race
from referee.slap.sounds import Heard, bang_odds, lag_of
from referee.slap.stops import Stop
from referee.slap.verdict import AtPace, verdict
from referee.vision.hearing import Knock
from tests.slap.arms import STEP, motions, movements

A, B = Player
ENDING = Ending(A, None, after=0.8, by=1.1)
BANG = bang_odds(Knock(0, 0.2), ())


def dead(player, t, error_s=0.002):
    return Stop(player, t, error_s, 0.985, Pile.LEFT)


def soft(player, t, chance=0.9):
    return Stop(player, t, 0.012, chance, Pile.LEFT)


def hover(player, t):
    """It struck again afterwards."""
    return soft(player, t, 0.05)


def on_top(player, end, step=STEP):
    (closing,) = movements([20], [20], start=end - step, step=step)
    return [replace(closing, meetings=(Meeting(end - step, end, Pile.LEFT, player),))]


def call(stops, knocks=(), now=3.4, steps=(), hidden=(), heard=None, ending=ENDING):
    """`hidden` are A's spells."""
    still = motions([0] * round(now / STEP))
    seen = {p: [*still, *(step.motions[p] for step in steps)] for p in Player}
    arms = {p: Forearm(seen[p], [s for s in stops if s.player == p], hidden if p == A else ()) for p in Player}
    heard = heard or Heard(dict.fromkeys(knocks, BANG), lag_of((), ()), 0.1 if knocks else 1)
    scene = Scene(arms, steps, heard, now)
    return verdict([AtPace(1, 1, scene, judge_race(ending, scene))], now)


def test_the_first_hand_wins_without_sound():
    slap = call([dead(A, 2.08), dead(B, 2.0)])
    assert (slap.player, slap.pile, slap.margin_ms) == (B, Pile.LEFT, pytest.approx(80, abs=3))
    assert 0.95 < slap.chances[B] < sum(slap.chances.values()) <= 1


def test_the_chance_grows_with_the_margin_and_is_even_in_a_dead_heat():
    chances = [call([soft(A, 2.0), soft(B, 2.0 + ms / 1000)]).chances for ms in (0, 10, 30, 60)]
    assert chances[0][A] == pytest.approx(chances[0][B], abs=0.01)
    assert sorted(chances, key=lambda one: one[A]) == chances


def test_laying_the_last_card_is_not_a_slap():
    assert call([dead(A, 1.0)]) is None
    assert call([dead(A, 1.0), dead(B, 2.0)], knocks=(2.0,)).player == B


def test_a_hand_that_hovers_first_still_loses():
    stops = [hover(A, 1.7), dead(A, 2.06), dead(B, 2.0)]
    assert call(stops).player == call(stops, knocks=(2.0, 2.06)).player == B


def test_a_hand_that_came_down_in_silence_never_beats_one_that_was_heard():
    assert call([soft(A, 1.7), dead(B, 2.0)], knocks=(2.0,)).player is None
    assert call([hover(A, 1.7), dead(B, 2.0), soft(A, 2.1)], knocks=(2.0,)).player == B


def test_a_low_hover_that_looks_like_a_landing_does_not_win():
    assert call([soft(A, 1.93, 0.5), soft(A, 2.01), soft(B, 2.0)]).player is None


def test_a_stop_that_may_have_been_a_hover_wins_only_if_it_was_dead():
    def race(first):
        return call([first, soft(A, 2.02, 0.3), dead(B, 2.0)]).player

    assert (race(soft(A, 1.7, 0.6)), race(dead(A, 1.7))) == (None, A)


def test_a_hand_that_bounces_off_wins_if_it_was_heard_or_stopped_dead():
    stops = [soft(A, 2.0, 0.4), dead(B, 2.07)]
    assert call(stops, knocks=(2.0, 2.07)).player == A
    assert call(stops).player is None
    assert call([dead(A, 2.0), dead(B, 2.07)]).player == A


def test_a_bounce_is_never_taken_for_the_landing():
    assert call([dead(A, 2.0), dead(A, 2.17), soft(B, 2.1)], knocks=(2.0, 2.08)).player == A


def test_a_hand_that_checks_in_silence_and_then_lands_has_not_bounced():
    slap = call([soft(A, 2.01), soft(B, 1.82, 0.7), soft(B, 2.08)], knocks=(2.0, 2.07))
    assert (slap.player, slap.margin_ms) == (A, 70)


def test_a_card_laid_too_late_is_not_a_slap_that_bounced():
    late_card = soft(B, 1.2, 0.3)
    assert call([late_card], now=2.15) is None
    assert call([late_card, dead(A, 2.2), dead(B, 2.28)]).player == A


def test_a_hand_that_may_have_bounced_first_does_not_lose_by_its_second_strike():
    twice = [replace(dead(A, 1.98), chance=0.35), dead(A, 2.17)]
    assert call([*twice, dead(B, 2.03)]).player is None
    assert call([*twice, dead(B, 1.9)]).player == B


def test_the_lower_hand_does_not_overturn_two_dead_stops_a_frame_apart():
    assert call([dead(A, 1.99, 0.004), dead(B, 2.03, 0.004)], steps=on_top(A, 2.028)).player is None


@pytest.mark.parametrize("lower", Player)
def test_within_a_frame_the_lower_hand_wins(lower):
    stops = [dead(lower, 2.0, 0.004), dead(lower.opponent, 2.008, 0.004)]
    assert call(stops, knocks=(2.0,)).player is None
    slap = call(stops, knocks=(2.0,), steps=on_top(lower.opponent, 2.015))
    assert (slap.player, slap.underneath) == (lower, lower)


def test_the_lower_hand_outweighs_stops_that_are_timed_roughly():
    assert call([soft(A, 1.995), soft(B, 2.0)], steps=on_top(A, 2.013)).chances[B] > 0.75


def test_the_lower_hand_decides_nothing_between_stops_that_were_heard_far_apart():
    assert call([soft(A, 2.0), soft(B, 2.005)], knocks=(2.0, 2.08), steps=on_top(B, 2.003)).player is None


def test_a_winner_is_never_first_by_no_time_at_all():
    slap = call([dead(A, 2.0, 0.001), dead(B, 2.0002, 0.001)], steps=on_top(B, 2.003) * 2)
    assert (slap.player, slap.margin_ms >= 1) == (A, True)


def test_across_skipped_frames_the_lower_hand_only_raises_a_doubt():
    close, apart = ([dead(A, 2.0, 0.008), dead(B, t, 0.008)] for t in (2.002, 2.06))
    assert [call(close, steps=on_top(upper, 2.03, 2 * STEP)).player for upper in Player] == [None, None]
    assert [call(apart, steps=on_top(upper, 2.07, 2 * STEP)).player for upper in Player] == [None, A]


def test_a_hand_that_came_down_on_one_whose_stop_went_unseen_does_not_win():
    assert call([dead(A, 2.0)], knocks=(2.0,), now=4.2, steps=on_top(A, 2.003)).player is None
    assert call([dead(A, 2.0)], knocks=(2.0,), now=4.2, steps=on_top(B, 2.003)).player == A


def test_the_lower_hand_does_not_outvote_motion_and_sound_together():
    stops = [soft(A, 1.99), soft(B, 2.08)]
    assert call(stops, knocks=(2.0, 2.08), steps=on_top(A, 2.073)).player == A
    assert call(stops, steps=on_top(A, 2.073)).player is None


def test_the_leading_hands_fingers_are_not_on_top_before_the_other_hand_arrives():
    slap = call([dead(A, 1.99), dead(B, 2.08)], steps=on_top(A, 2.003))
    assert (slap.player, slap.underneath) == (A, None)


def test_stops_whose_last_steps_were_measured_are_told_apart_within_a_frame():
    exact = [dead(A, 2.0), dead(B, 2.018)]
    assert (call(exact).player, call(exact).uncertainty_ms) == (A, 6)
    assert call([exact[0], replace(exact[1], error_s=0.012)]).player is None
    assert call([exact[0], replace(exact[1], t=2.005)]).player is None


def test_a_lone_tap_is_a_slap_only_if_it_was_heard():
    tap = [soft(B, 2.0)]
    assert call(tap) is None
    assert call(tap, knocks=(2.0,)).player == B


def test_sound_gives_the_margin_even_when_out_of_step():
    slap = call([dead(A, 2.0), dead(B, 2.056)], knocks=(2.1, 2.152))
    assert (slap.margin_ms, slap.t) == (52, pytest.approx(2.0, abs=0.005))


def test_a_margin_that_was_heard_is_surer_than_one_that_was_seen():
    stops = [dead(A, 2.0, 0.005), dead(B, 2.06, 0.005)]
    assert (call(stops, knocks=(2.0, 2.06)).uncertainty_ms, call(stops).uncertainty_ms) == (3, 14)


def test_a_lone_hand_that_made_no_bang_where_cards_are_heard_may_be_hovering():
    def judged(now, *bangs):
        return call([dead(B, 1.6)], now=now, heard=Heard(dict.fromkeys(bangs, BANG), lag_of((), ()), 0.1))

    assert judged(2.7) is None
    assert judged(2.7, 1.6).player == B
    assert judged(4.9, 2.8) is None


@pytest.mark.parametrize(("chance", "winner"), [(0.002, None), (0.9, A)])
def test_two_knocks_are_not_put_in_order_by_hands_that_were_not_seen_to_land(chance, winner):
    slap = call([soft(A, 2.02, chance), soft(B, 2.1, chance)], knocks=(2.0, 2.08))
    assert (slap and slap.player) == winner


def test_the_call_waits_for_the_other_hand():
    assert call([dead(B, 2.0)], knocks=(2.0,), now=2.6) is None


def test_a_phone_that_the_first_slap_shakes_does_not_give_the_race_to_the_second():
    stops = [replace(dead(A, 2.0), chance=0.5), soft(A, 2.165), soft(B, 2.085)]
    assert call(stops, knocks=(2.002, 2.082)).player == A


@pytest.mark.parametrize("later", [[], [soft(A, 2.6)]])
@pytest.mark.parametrize("knocks", [(1.92, 2.0), (1.85, 2.0)])
def test_a_hand_that_was_heard_but_not_seen_stops_the_other_from_winning(knocks, later):
    assert call([dead(B, 2.0), *later], knocks, now=4.2).player is None
    assert call([dead(B, 2.0), *later], (2.0,)).player == B


def test_a_hand_that_was_hidden_may_have_come_down_unseen():
    assert call([dead(B, 2.0)], knocks=(2.0,), now=4.2, hidden=[(1.5, 2.2)]).player is None


def test_a_hand_that_checks_in_the_air_and_then_lands_with_a_knock_was_not_first():
    stops = [replace(dead(A, 1.95), chance=0.4), dead(B, 2.0), dead(A, 2.04)]
    assert call(stops, knocks=(2.0, 2.04)).player == B


def test_a_slap_that_the_referees_own_voice_drowned_is_not_taken_for_a_hover():
    def race(*deaf):
        return call([dead(A, 1.7), dead(B, 2.0)], heard=Heard({2.0: BANG}, lag_of((), ()), 0.1, deaf)).chances[A]

    assert race() < 0.95 < race(1.68, 1.71)
