"""From observations to the call."""

from dataclasses import replace

import numpy as np
import pytest

from referee import EventType, Pile, Player
from referee.judging.events import Event
from referee.judging.spit.slaps import Slaps
from referee.present.json_lines import event_line
from referee.present.words import in_words
from referee.slap.race import Ending
from referee.slap.sounds import LAGS, lag_of
from referee.tracking.observations import Hand, Observation
from referee.vision.hearing import Knock
from tests.slap.arms import STRIKE, movements, striking

A, B = Player
ENDING = Ending(A, Pile.LEFT, after=0.8, by=1.1)
AWAY = Hand((0, 0), 0, (0, 0))
WITHDRAWS = np.array(striking(1.3, speeds=[-10, -20, -20, -10]))
STILL = [0] * len(WITHDRAWS)


def frames(steps, knocks=(), hands=lambda t: {A: AWAY, B: AWAY}):
    for step in steps:
        span = step.motions[A]
        heard = tuple(Knock(t, 0.2) for t in knocks if span.start <= t < span.end)
        yield Observation(span.end, hands=hands(span.end), knocks=heard, movements=(step,))


def race(observations, ending=ENDING, slaps=None):
    slaps = slaps or Slaps()
    for observation in observations:
        slaps.see(observation, in_play=True)
        if observation.t > ending.by and (result := slaps.race(ending)):
            return result
    return None


def both(a, b, **how):
    return movements(WITHDRAWS + (striking(a) if a else STILL), striking(b), **how)


def test_the_call_says_how_sure_it_is():
    result = race(frames(both(2.12, 2.02), (2.017, 2.117)))
    assert (result.call.player, result.call.pile, result.call.margin_ms) == (B, Pile.LEFT, 100)
    assert result.call.chance == pytest.approx(1 - result.a_first, abs=1e-3)
    assert result.call.chance > 0.99
    assert result.call.called_at < 3


def test_hands_within_a_frame_are_too_close_to_call():
    result = race(frames(both(2.02, 2.02)))
    assert (event_line(result.call)["player"], result.call.chance) == (None, None)
    assert result.a_first == pytest.approx(0.5, abs=0.05)
    assert in_words(result.call) == "The slap is too close to call."


def test_a_race_with_a_hidden_hand_is_not_said_to_be_close():
    assert in_words(race(frames(both(None, 2.02), (1.937, 2.017))).call) == "I could not see who slapped first."


def test_a_hand_that_comes_down_without_having_drawn_back_is_laying_the_last_card():
    lays = np.array(striking(1.5)) + striking(1.8, speeds=[-10, -20, -20, -10]) + striking(2.62)
    assert race(frames(movements(lays, striking(2.52)), (2.517, 2.617))).call.player == B


@pytest.mark.parametrize(("lost", "winner"), [((1.5, 2.0), None), ((0.2, 0.7), B)])
def test_a_hand_may_have_come_down_while_frames_were_lost(lost, winner):
    steps = [step for step in both(None, 2.32) if not lost[0] < step.motions[A].end < lost[1]]
    result = race(frames(steps, (2.317,) if winner else ()))
    assert result.call.player == winner


@pytest.mark.parametrize(("over", "pile"), [((0.8, 0.0), Pile.LEFT), ((0.6, 0.5), Pile.RIGHT), ((0, 0), Pile.RIGHT)])
def test_a_slap_moves_to_the_other_pile_only_if_the_hands_lie_there_and_not_on_its_own(over, pile):
    seen = frames(both(2.02, 2.12, pile=Pile.RIGHT), hands=lambda t: {A: Hand(over, 0), B: AWAY})
    assert race(seen).call.pile == pile


@pytest.mark.parametrize(("across", "are_down"), [((0.35, 0), True), ((0, 0.35), False), ((0.1, 0), False)])
def test_a_hand_that_merges_with_the_other_is_down_if_its_arm_leads_to_that_pile(across, are_down):
    slaps = Slaps()
    slaps.see(Observation(3, hands={A: Hand((0.1, 0), 0, across), B: Hand((0.85, 0), 0, (0.4, 0))}), in_play=True)
    assert (slaps.odds_over(1) > 1) == are_down


@pytest.mark.parametrize(("before", "after", "winner"), [(0.9, 0.9, None), (0.5, 0.5, B), (0.1, 0.9, B)])
def test_nobody_wins_a_race_that_a_head_hid_throughout(before, after, winner):
    def hands(t):
        return {A: Hand((0, 0), 0, (before if t < 1.95 else after, 0)), B: AWAY}

    assert race(frames(both(2.12, 2.02), hands=hands)).call.player == winner


def test_the_finisher_chooses_the_pile_that_their_hand_settles_on():
    slaps, chosen = Slaps(), {}
    for t in np.arange(1, 3, 1 / 15).tolist():
        over = (0, 0) if t < 1.7 else (0.5, 0) if t < 1.85 else (0, 0.5)
        slaps.see(Observation(t, hands={A: Hand(over, 0), B: AWAY}), in_play=True)
        chosen.setdefault(slaps.chosen(ENDING), t)
    assert chosen == {None: 1, Pile.RIGHT: pytest.approx(2.1, abs=0.1)}


def after_cards(lag):
    """It has seen and heard a dozen cards land, before the clock reached 0."""
    slaps = Slaps()
    for t in (-1.0 * n - 0.13 * (n % 3) for n in range(12, 0, -1)):
        slaps.see(Observation(t + 0.5, knocks=(Knock(t + lag, 0.01),)), in_play=True)
        slaps.hear([Event(t=t, called_at=t + 0.5, type=EventType.PLAY)])
    return slaps


@pytest.mark.parametrize("lag", [-0.15, 0.28, 0.45])
def test_a_race_is_timed_by_sound_that_is_out_of_step(lag):
    call = race(frames(both(2.02, 2.06), (2.017 + lag, 2.053 + lag)), slaps=after_cards(lag)).call
    assert (call.player, call.margin_ms, call.t) == (A, 36, pytest.approx(2.017, abs=0.01))


@pytest.mark.parametrize(("lag", "bang", "is_slap"), [(0.3, 0.3, True), (0, 0, True), (0, 0.3, False)])
def test_a_bang_is_a_lone_hands_only_at_the_lag_that_the_cards_showed(lag, bang, is_slap):
    slaps, found = after_cards(lag), []
    for observation in frames(movements(STILL, striking(2.02)), (2.017 + bang,)):
        slaps.see(observation, in_play=True)
        found += filter(None, [slaps.lone_slap()])
    assert [stop.player for stop in found] == ([B] if is_slap else [])


def test_two_hands_that_come_down_together_are_no_lone_slap():
    slaps = Slaps()
    for observation in frames(both(2.02, 2.12), (2.017, 2.117)):
        slaps.see(observation, in_play=True)
        assert slaps.lone_slap() is None


def test_a_race_that_was_heard_narrows_the_lag_for_the_next():
    def spread(lag):
        return (lag @ (LAGS - lag @ LAGS) ** 2) ** 0.5

    landings = np.arange(10.0).tolist()
    before, after = (lag_of(landings, [t + 0.3 for t in landings], raced) for raced in ((), [0.27]))
    assert after @ LAGS == pytest.approx(0.27, abs=0.02)
    assert spread(after) < spread(before) / 2


def slowed(times, repeats):
    """B is first by 100 ms."""
    arms = WITHDRAWS + striking(2.12), np.array(striking(2.02))
    if repeats:
        return movements(*(np.kron(arm, np.eye(times)[-1]) for arm in arms))
    return movements(*(np.repeat(arm, times) / times for arm in arms))


@pytest.mark.parametrize("heard", [True, False])
@pytest.mark.parametrize(("times", "repeats"), [(2, True), (4, True), (8, True), (4, False), (8, False)])
def test_slow_motion_is_judged_in_real_time_and_called_on_the_videos_clock(times, repeats, heard):
    ending = replace(ENDING, after=ENDING.after * times, by=ENDING.by * times)
    call = race(frames(slowed(times, repeats), (2.017 * times, 2.117 * times) if heard else ()), ending).call
    assert (call.player, call.t) == (B, pytest.approx(2.017 * times, abs=0.02 * times))
    assert abs(call.margin_ms - 100) <= call.uncertainty_ms or call.margin_ms == pytest.approx(100, abs=5)
    assert times == 2 or call.margin_ms == pytest.approx(100, abs=5)


def test_slow_players_are_not_taken_for_slow_motion():
    slow = [speed / 3 for speed in np.repeat(STRIKE[:-1], 2)]
    steps = movements(WITHDRAWS + striking(2.12, speeds=slow), striking(2.02, speeds=slow))
    call = race(frames(steps, (2.033, 2.133))).call
    assert (call.player, call.margin_ms) == (B, 100)


def test_a_webcam_that_shows_each_frame_twice_is_not_slow_motion():
    arms = (np.reshape(arm, (-1, 2)).sum(axis=1) for arm in (WITHDRAWS + striking(2.16), striking(2.02)))
    call = race(frames(movements(*(np.kron(arm, (0, 1)) for arm in arms)), (2.017, 2.15))).call
    assert (call.player, call.margin_ms) == (B, 133)


def test_the_wait_for_a_slap_ends():
    slaps = Slaps()
    for t in (10, 12):
        slaps.see(Observation(t), in_play=True)
        assert slaps.is_too_late(ENDING) == (t == 12)
