import ast
import json
import math
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

import datasets
from datasets.__main__ import app
from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.play import paper
from datasets.play.film import Shot, pictures, pictures_at
from datasets.play.grips import Grip
from datasets.play.habits import Habits
from datasets.play.manner import Manner
from datasets.play.players import play_match, play_round
from datasets.play.script import Hand
from datasets.play.shake import Shake
from datasets.play.silhouettes import Silhouettes
from datasets.play.tabletop import Tabletop
from datasets.render.stage import Pose, Stage
from referee import Card, Game, Rules
from referee.rules.cards import DECK, Player
from referee.rules.house import RACE_S, check_race
from referee.vision.coding import Kind
from referee.vision.geometry import project

UNRULY = Habits(natural=True, fouls=0.15, races=0.5, from_the_deal=True)
LAID = ("spit", "play", "illegal", "too_late")
HOUSE = Rules(stockpiles=4, equal_rank_stacking=True, alternating_colours=True)
SMALL = Shot((480, 300), tilt=0, harshness=0, made_up_deck=True)


def having(seed=0, game=Game.SPIT, **manner):
    habits = Habits(natural=True, manners=(Manner(**manner),) * 2, fouls=0, races=0, pauses=0)
    return play_round(seed, habits, Rules(game=game))


def look_at(script, t):
    return next(paper.detections(script, paper.Errors(glimpses=1), t)).look


def reading_of(card, look):
    faces = (reading for reading in look.readings if reading.kind == Kind.FACE)
    return next((r for r in faces if DECK[r.suit * 13 + r.rank] == card), None)


def size(reading):
    """Where a card that lies on the table is 1."""
    return math.dist(*reading.quad[1:3]) / 8.8 / paper.PX_PER_CM


def picture_at(script, t, shot=SMALL):
    return next(pictures_at([t], script, shot, 0)).astype(int)


def plays(script):
    return [event for event in script.events if event["type"] == "play"]


@pytest.mark.parametrize("rules", [Rules(), HOUSE, Rules(game=Game.SPEED)], ids=["spit", "house", "speed"])
def test_true_events_agree_with_the_rules_in_the_order_that_cards_land(rules):
    kinds = set()
    for seed in range(25):
        piles = {"left": [], "right": []}
        for event in play_round(seed, UNRULY, rules).events:
            kinds.add(kind := event["type"])
            if kind == "retract":
                assert piles[event["pile"]].pop()["card"] == event["card"]
            elif kind in LAID:
                pile, card = piles[event["pile"]], Card.parse(event["card"])
                if kind != "spit":
                    on, before = (Card.parse(other["card"]) for other in (pile[-1], pile[-2:][0]))
                    behind = event["t"] - pile[-1]["t"] if pile[-1]["player"] != event["player"] else RACE_S + 1
                    verdict = check_race(rules, card, on, before, behind)
                    assert kind == ("play" if verdict.is_legal else "illegal" if verdict.is_foul else "too_late")
                pile.append(event)
    assert kinds >= {*LAID, "retract"}


@pytest.mark.parametrize("game", Game)
def test_each_card_is_seen_on_top_of_its_pile_when_the_truth_says_that_it_landed(game):
    checked = 0
    for seed in range(6):
        script = play_match(seed, UNRULY, Rules(game=game), rounds=2)
        for event in (event for event in script.events if event["type"] in LAID):
            lying = [(card, spell) for card, spell in script.lying(event["t"] + 0.002) if not spell.holder]
            spell = dict(lying)[Card.parse(event["card"])]
            at = (spell.pose.x, spell.pose.y)
            there = [c for c, s in lying if not s.astray and math.dist((s.pose.x, s.pose.y), at) < 3]
            assert spell.face_up
            assert str(there[-1]) == event["card"]
            checked += 1
    assert checked > 100


@pytest.mark.parametrize("game", Game)
def test_time_never_runs_backwards_for_a_hand_or_a_card(game):
    for seed in range(20):
        script = play_match(seed, Habits(natural=True, slips=0.08, misdeals=0.3), Rules(game=game), rounds=3)
        for steps in (*script.hands.values(), *script.cards.values()):
            assert all(before.t <= after.t for before, after in pairwise(steps))


@pytest.mark.parametrize("game", Game)
def test_cards_never_jump(game):
    script = play_round(3, UNRULY, Rules(game=game))
    frames = [dict(script.lying(t)) for t in np.arange(0, min(script.duration, 20), 1 / 30)]
    steps = [
        math.dist((spell.pose.x, spell.pose.y), (after[card].pose.x, after[card].pose.y))
        for before, after in pairwise(frames)
        for card, spell in before.items()
    ]
    assert 2 < max(steps) < 10  # three metres a second


def test_fouls_come_in_the_thick_of_play():
    pauses = []
    for seed in range(20):
        laid = [event for event in play_round(seed, UNRULY).events if event["type"] in LAID]
        pauses += [after["t"] - before["t"] for before, after in pairwise(laid) if after["type"] == "illegal"]
    assert np.mean(np.array(pauses) < 0.7) > 0.3


def test_bursts_reach_two_cards_a_second():
    def quickest(bursts):
        rounds = [plays(having(seed, bursts=bursts)) for seed in range(12)]
        times = [[event["t"] for event in events if event["player"] == player] for events in rounds for player in "AB"]
        return np.percentile(np.concatenate([np.diff(own) for own in times]), 20)

    assert quickest(1) < 0.6 < quickest(0)


def test_a_hovering_hand_stays_over_the_cards():
    def usual(script):
        return np.median([script.hand(Hand(Player.A), t).y for t in np.arange(0, 1.5, 0.1)])

    assert usual(having(hover=1)) < 20 < usual(having())


def test_sprawling_piles_lie_at_any_angle():
    def askew(script):
        angles = [script.spell(Card.parse(event["card"]), event["t"] + 0.01).pose.angle for event in plays(script)]
        return np.mean([abs((angle + 90) % 180 - 90) > 40 for angle in angles])

    assert askew(having()) < 0.05 < 0.3 < askew(having(sprawl=1))


def test_drawing_only_what_changed_gives_the_same_table():
    def bare():
        return Stage(np.full((300, 480, 3), 90, np.uint8), Shot((480, 300)).view(), (0.5, 0.5, 0.3))

    deck, cards = Deck(1, made_up=True), [(n, Pose(n * 4 - 16, n % 3, n * 30)) for n in range(9)]
    tabletop, afresh = Tabletop(bare(), deck), bare()
    tabletop.showing(cards)
    cards = [*cards[:4], *cards[5:], (20, Pose(0, 5))]
    for card in cards:
        afresh.card(deck, *card)
    assert np.array_equal(tabletop.showing(cards), afresh.picture)


def test_a_head_leans_into_the_picture():
    script = having(leans=1)
    shot, leaning = Shot((480, 300), harshness=0, made_up_deck=True), script.heads[Player.A][2].t
    (with_head,) = islice(pictures(script, shot, 0, leaning), 1)
    script.heads.clear()
    (without,) = islice(pictures(script, shot, 0, leaning), 1)
    assert (np.abs(with_head.astype(int) - without).max(axis=2) > 10).mean() > 0.02


def test_the_command_films_a_natural_game_with_its_setup(tmp_path):
    small = ["--width", "320", "--height", "320", "--fps", "10", "--cards", "3", "--edge", "1"]
    small += ["--lens-cm", "22", "--handheld", "1"]
    assert CliRunner().invoke(app, ["film", str(tmp_path / "x.mp4"), "--natural", *small]).exit_code == 0
    setup, *events = map(json.loads, (tmp_path / "x.jsonl").read_text().splitlines())
    assert (setup["type"], setup["flags"], set(setup["manners"])) == ("setup", ["--cards", "3"], {"A", "B"})
    assert events[0]["type"] == "spit"
    assert (tmp_path / "x.mp4").stat().st_size > 10_000


def test_no_card_is_turned_up_from_under_another():
    for seed in range(9500, 9530):
        script = play_round(seed, Habits(natural=True, pauses=0))
        for card, spells in script.cards.items():
            for lying, lifted in pairwise(spells):
                if lifted.flips and not lying.holder:
                    at = (lying.pose.x, lying.pose.y)
                    others = [(c, s) for c, s in script.lying(lifted.t - 0.001) if not s.holder]
                    assert [c for c, s in others if math.dist((s.pose.x, s.pose.y), at) < 3][-1] == card


def test_the_simulator_takes_no_belief_from_the_judge():
    for path in Path(datasets.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in (f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".") for alias in node.names):
                    assert not name.startswith(("referee.judging", "referee.tracking")), path
                    assert not name.endswith(("RACE_S", "TAKE_BACK_S", "check_race")), path
            assert getattr(node, "attr", None) not in ("RACE_S", "TAKE_BACK_S"), path


def test_some_players_have_each_habit_and_every_timing_varies_threefold():
    manners = [Manner.draw(Chance(seed)) for seed in range(300)]
    assert {manner.grip for manner in manners} == set(Grip)
    for habit in ("left_handed", "shows_fan", "diagonal", "regrips", "pounces", "hesitates", "feints", "holds_out"):
        assert {bool(getattr(manner, habit)) for manner in manners} == {True, False}
    for timing in ("reaction", "flight", "dwell_s", "patience", "take_back"):
        values = [getattr(manner, timing) for manner in manners]
        assert max(values) > 2.95 * min(values)


@pytest.mark.parametrize("game", Game)
def test_timings_reach_the_table(game):
    def seconds(**manner):
        habits = Habits(natural=True, manners=(Manner(**manner),) * 2, fouls=0.2, takes_back=1)
        scripts = [play_round(seed, habits, Rules(game=game)) for seed in range(4)]
        return sum(script.duration for script in scripts) / sum(len(script.events) for script in scripts)

    for timing in ("reaction", "flight", "dwell_s", "patience", "take_back"):
        assert seconds(**{timing: 4}) > 1.1 * seconds(**{timing: 0.5}), timing


def hidden_as_cards_land(**manner):
    """The shares of the card and of the other pile that are under an arm, when A plays on the left."""
    script, shares = having(1, Game.SPEED, dwell_s=0.2, **manner), []
    for event in (event for event in plays(script) if (event["player"], event["pile"]) == ("A", "left")):
        arms, at = look_at(script, event["t"] + 0.02).arms, script.spell(Card.parse(event["card"]), event["t"] + 0.02)
        cells = ((np.array([x, 0]) * paper.PX_PER_CM + paper.MIDDLE) / 4 for x in (at.pose.x, -at.pose.x))
        shares.append([arms[round(y) - 4 : round(y) + 5, round(x) - 3 : round(x) + 4].mean() / 255 for x, y in cells])
    return np.median(shares, axis=0)


def test_the_grip_settles_what_the_hand_hides():
    near, edge, above = (hidden_as_cards_land(grip=g, diagonal=1) for g in (Grip.NEAR_END, Grip.OUTER_EDGE, Grip.ABOVE))
    assert edge[0] < near[0] < 0.6 < above[0]
    assert near[1] < 0.3 < edge[1]


def test_each_grip_is_filmed_differently():
    scripts = [having(1, Game.SPEED, grip=grip, dwell_s=0.2) for grip in Grip]
    frames = [picture_at(script, plays(script)[0]["t"] + 0.02) for script in scripts]
    assert all((np.abs(one - other).max(axis=2) > 20).mean() > 0.005 for one, other in pairwise(frames))


@pytest.mark.parametrize(("left_handed", "way"), [(False, 1), (True, -1)])
def test_a_forearm_comes_in_diagonally_from_the_side_of_the_playing_hand(left_handed, way):
    script, hand = having(diagonal=1, left_handed=left_handed), Hand(Player.A)
    t = next(event["t"] for event in plays(script) if event["player"] == "A")
    fingers, shoulder = Silhouettes(camera=0j).arm(script, hand, script.hand(hand, t))
    assert (shoulder - fingers).real * way > 0.7 * (shoulder - fingers).imag
    assert script.hand(Hand(Player.A, off=True), 0).x * way < 0


@pytest.mark.parametrize(("lift", "larger"), [(4, 1.05), (19, 1.29)])
def test_the_top_card_of_a_fan_is_read_larger_under_a_thumb_and_drifting(lift, larger):
    script = having(0, Game.SPEED, shows_fan=True, holds_out=1, fan_lift_cm=lift)
    fan = script.held(0)[Hand(Player.A, off=True)]
    first, later = (reading_of(fan[-1][0], look_at(script, t)) for t in (0, 1))
    assert len(fan) == 5
    assert size(first) == pytest.approx(larger, abs=0.01)
    assert 0.6 < first.clear < 0.95
    assert 0.1 < np.abs(first.quad - later.quad).max() < 10
    assert reading_of(fan[0][0], look_at(script, 0)) is None


@pytest.mark.parametrize("shows_fan", [True, False])
def test_a_card_leaves_the_fan_the_way_up_that_it_was_held(shows_fan):
    script = having(0, Game.SPEED, shows_fan=shows_fan)
    for event in plays(script)[:10]:
        *_, fanned, flying, _ = (s for s in script.cards[Card.parse(event["card"])] if s.t < event["t"] + 0.001)
        assert (fanned.in_palm, fanned.face_up, flying.flips) == (True, shows_fan, not shows_fan)


@pytest.mark.parametrize("game", [Game.SPEED, Game.CALIFORNIA])
def test_a_fan_or_a_pack_is_in_view_or_cut_by_the_edge(game):
    def pixels(holds_out):
        script = having(0, game, holds_out=holds_out)
        whole = picture_at(script, 0)
        script.cards = {card: spells for card, spells in script.cards.items() if not spells[0].holder}
        return (np.abs(whole - picture_at(script, 0)).max(axis=2) > 20).sum()

    assert 0 < pixels(0.3) < 0.7 * pixels(1)
    assert any(reading.kind == Kind.BACK and size(reading) > 1.01 for reading in look_at(having(0, game), 0).readings)


@pytest.mark.parametrize("game", Game)
def test_cards_of_both_players_land_a_quarter_of_a_second_apart(game):
    def close(pounces):
        pairs = [pair for seed in range(10) for pair in pairwise(plays(having(seed, game, pounces=pounces)))]
        return [(a, b) for a, b in pairs if a["player"] != b["player"] and 0.1 < b["t"] - a["t"] < 0.4]

    pairs = close(1)
    assert len(pairs) > len(close(0)) + 15
    assert {a.get("pile", a["card"]) == b.get("pile", b.get("on")) for a, b in pairs} == {True, False}


@pytest.mark.parametrize("game", Game)
def test_a_card_waits_in_the_air_before_it_lands(game):
    def waits(hesitates):
        script = having(1, game, hesitates=hesitates)
        steps = [step for spells in script.cards.values() for step in pairwise(spells)]
        return [b.t - a.until for a, b in steps if a.holder and a.lasts and b.holder and b.lasts]

    assert waits(0) == []
    assert 0.3 < max(waits(1)) < 0.91


@pytest.mark.parametrize("game", Game)
def test_a_feint_is_read_over_a_pile_and_goes_back_with_no_event(game):
    read = []
    for script in (having(seed, game, feints=1, grip=Grip.CORNER) for seed in range(8)):
        for t, until, player, card in script.feints:
            spells, held = script.cards[card], script.spell(card, t + 0.1)
            before = next(n for n, spell in enumerate(spells) if spell.until == t) - 1
            was, back = spells[before], spells[before + 3]
            assert 0.3 <= until - t <= 1.5
            assert (held.holder, held.face_up) == (Hand(player), True)
            assert abs(held.pose.y) < 11
            assert (back.holder, back.face_up) == (was.holder, was.face_up)
            assert math.dist((was.pose.x, was.pose.y), (back.pose.x, back.pose.y)) < 0.7
            assert not [e for e in script.events if e.get("card") == str(card) and t < e["t"] < back.t]
            read.append(reading_of(card, look_at(script, t + 0.1)))
    assert sum(reading is not None and size(reading) > 1.01 for reading in read) > len(read) / 2 > 1


@pytest.mark.parametrize("game", Game)
def test_a_wrong_card_may_come_right_after_the_opponents(game):
    kinds = set()
    for seed in range(30):
        events = play_round(seed, replace(UNRULY, from_the_deal=False), Rules(game=game)).events
        for before, after in pairwise(event for event in events if event["type"] in LAID):
            if before.get("pile") == after.get("pile") and before["player"] != after["player"]:
                kinds |= {after["type"]} if after["t"] - before["t"] < 0.4 else set()
    assert kinds >= {"illegal", "too_late"}


def test_no_stalemate_is_true_while_a_foul_may_still_be_taken_back():
    waits = []
    for seed in range(25):
        events = play_round(seed, Habits(natural=True, fouls=0.3, takes_back=0)).events
        waits += [b["t"] - a["t"] for a, b in pairwise(events) if (a["type"], b["type"]) == ("illegal", "stalemate")]
    assert min(waits) == pytest.approx(3, abs=0.002)


@pytest.mark.parametrize("lens_cm", [18, 26])
def test_a_low_camera_stands_at_the_side_and_sees_both_rows(lens_cm):
    shot = replace(SMALL, size=(480, 270)).standing_low(lens_cm)
    inverse = np.linalg.inv(shot.view())
    near, middle = (project(inverse @ shot.view(lift), np.array([(0.0, 0.0)]))[0] for lift in (lens_cm / 2, 0))
    assert np.abs(near - middle) == pytest.approx((42, 0), abs=0.01)  # half as high as the lens, so twice as far
    stockpiles = project(shot.view(), np.array([(x, y) for x in (-17.0, 17.0) for y in (-14.0, 14.0)]))
    assert ((stockpiles > 0) & (stockpiles < shot.size)).all()
    assert picture_at(having(leans=1, raises_arm=1), 4, shot).shape == (270, 480, 3)


def test_a_camera_in_a_hand_drifts_by_a_few_per_cent_and_never_sees_past_what_was_drawn():
    shot = replace(SMALL, handheld=1)
    shake, canvas = Shake(having(), shot, 0), np.zeros(shot.canvas[::-1], np.uint8)
    canvas[[0, -1]] = canvas[:, [0, -1]] = 100
    cv2.circle(canvas, (shot.canvas[0] // 2, shot.canvas[1] // 2), 4, 255, -1)
    frames = [shake.framed(canvas, t) for t in np.arange(0, 30, 0.25)]
    dots = np.array([np.argwhere(frame > 0).mean(axis=0) for frame in frames])
    assert all(frame[[0, -1]].max() == frame[:, [0, -1]].max() == 0 for frame in frames)
    assert 0.02 < np.abs(dots - (150, 240)).max() / 300 < 0.05


def test_the_command_refuses_a_tilt_for_a_low_camera(tmp_path):
    assert CliRunner().invoke(app, ["film", str(tmp_path / "x.mp4"), "--lens-cm", "20", "--tilt", "5"]).exit_code == 2
