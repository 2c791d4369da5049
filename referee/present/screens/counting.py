"""Where the players put a count right, and confirm a result that rests on an estimate."""

from referee.match.state import MatchState
from referee.present.scoreboard import TONES, cards
from referee.present.views.blocks import Block, Button, Stepper, Text, panel
from referee.present.views.commands import command
from referee.present.words import Names, who
from referee.rules.cards import Player


def count_stepper(names: Names, player: Player, held: int, estimate: bool, call: int | None = None) -> Stepper:
    """Its command is `count`, with the player, their cards and that call."""
    name = who(names, player)
    less, more = (
        Button(f"One {word} for {name}", command("count", player, to, call), icon, icon_only=True) if to >= 0 else None
        for word, to, icon in (("less", held - 1, "less"), ("more", held + 1, "add"))
    )
    return Stepper(name, cards(held, estimate), less, more, TONES[player])


def final_counts(state: MatchState, names: Names) -> Block:
    """With the question, if the result rests on an estimate. The answer's command is `confirm`."""
    steppers = [count_stepper(names, player, state.cards[player], state.estimate) for player in Player]
    if not (state.is_over and state.estimate):
        return panel(*steppers)
    winner = state.winner and who(names, state.winner)
    return panel(
        Text(f"Did {winner} win?" if winner else "Was it a draw?", "heading", "warn"),
        Text("The count is an estimate, so this is in nobody's record yet. Say yes, or put the count right."),
        Button(f"Yes, {winner} won" if winner else "Yes, a draw", command("confirm"), "check", "good"),
        *steppers,
    )
