"""The rules, with their verdicts in words."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike

from referee.present.causes import reason_for, remedy_for, why_legal
from referee.rules import house, verdicts
from referee.rules.cards import Card
from referee.store import rules_file


@dataclass(frozen=True, kw_only=True)
class Verdict(verdicts.Verdict):
    """`breach` is None when the action is legal. Otherwise `remedy` says how to put the table right."""

    reason: str
    remedy: str | None = None


class Rules(house.Rules):
    """House rules combine freely, and one that the game does not have is ignored. Raises ValueError for a bad value."""

    @classmethod
    def of(cls, rules: house.Rules) -> Rules:
        return cls(**vars(rules))

    def check_play(self, card: Card, on: Card) -> Verdict:
        """May `card` be played on a centre pile that shows `on`? In California Speed the card played never matters."""
        verdict = house.check_play(self, card, on)
        reason = reason_for(verdict.cause) or why_legal(self.game, card, on)
        return Verdict(verdict.breach, verdict.cause, reason=reason, remedy=remedy_for(verdict.cause) or None)

    def __eq__(self, other: object) -> bool:
        """Programs hand these in, so they meet the plain rules that were read from a store."""
        return isinstance(other, house.Rules) and vars(self) == vars(other)

    __hash__ = house.Rules.__hash__


def load_rules(path: str | PathLike[str]) -> Rules:
    """Raises `RefereeError` if the file cannot be used."""
    return Rules.of(rules_file.load_rules(path))
