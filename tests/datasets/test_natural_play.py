import json
import math
from itertools import islice, pairwise

import numpy as np
import pytest
from typer.testing import CliRunner

from datasets.__main__ import app
from datasets.decks.deck import Deck
from datasets.play.film import Shot, pictures
from datasets.play.habits import Habits
from datasets.play.manner import Manner
from datasets.play.players import play_match, play_round
from datasets.play.script import Hand
from datasets.play.tabletop import Tabletop
from datasets.render.stage import Pose, Stage
from referee import Card, Game, Rules
from referee.rules.cards import Player
from referee.rules.house import RACE_S, check_race

UNRULY = Habits(natural=True, fouls=0.15, races=0.5, from_the_deal=True)
LAID = ("spit", "play", "illegal", "too_late")
HOUSE = Rules(stockpiles=4, equal_rank_stacking=True, alternating_colours=True)


def having(seed=0, **strengths):
    return play_round(seed, Habits(natural=True, manners=(Manner(**strengths),) * 2, fouls=0, races=0))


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


def test_cards_never_jump():
    script = play_round(3, UNRULY)
    frames = [dict(script.lying(t)) for t in np.arange(0, min(script.duration, 30), 1 / 30)]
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
    def quickest(script):
        times = [[event["t"] for event in plays(script) if event["player"] == player] for player in "AB"]
        return np.percentile(np.concatenate([np.diff(own) for own in times]), 20)

    assert quickest(having(bursts=1)) < 0.6 < quickest(having())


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
