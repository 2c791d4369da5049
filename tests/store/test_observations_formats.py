"""Observations that an earlier release saved."""

from pathlib import Path

from referee import Game, Rules
from referee.judging.umpires import umpire_for
from referee.store.observations_file import read_observations


def test_format_1_is_still_judged():
    umpire, seen = umpire_for(Rules(game="speed")), Path(__file__).with_name("speed-format-1.obs")
    calls = [call for observation in read_observations(seen, Game.SPEED) for call in umpire.judge(observation)]
    assert [(call.type, call.player, str(call.card)) for call in calls if call.card] == [
        ("spit", "A", "JC"),
        ("spit", "B", "10H"),
        ("play", "A", "JH"),
        ("play", "B", "9H"),
        ("play", "A", "8C"),
    ]
