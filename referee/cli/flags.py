"""The flags that several commands share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import cached_property, partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from referee.cli.output import complain
from referee.present.reference import NAMES
from referee.rules.cards import Player
from referee.rules.formats import Format
from referee.rules.house import CHOICES, Game, Rules, ShortDeal, SlapRule, ignored, unchosen
from referee.store.rules_file import rules_in

_option = partial(typer.Option, show_default=False)

Cards = Annotated[int | None, _option(min=1, max=53, help="To take up a match of Spit: how many cards player A has.")]
Resume = Annotated[int | None, _option(metavar="MATCH", help="Go on with the saved match of that number.")]
Learn = Annotated[bool, typer.Option(help="Take the rules that you have not chosen from the play.")]
Host = Annotated[str | None, _option(help="The address that phones reach. By default, the local network's.")]


@dataclass(frozen=True)
class Terms:
    """Who plays a saved match, for how long, and with what handicap."""

    name_a: Annotated[str, _option(help="Player A's name, for the saved match.")] = ""
    name_b: Annotated[str, _option(help="Player B's name.")] = ""
    rounds: Annotated[int | None, _option(help="End the match after this many rounds. Fewer cards wins.")] = None
    minutes: Annotated[
        int | None, _option(help="End the match with the round in which this many minutes of play are up.")
    ] = None
    best_of: Annotated[int | None, _option(metavar="3", help="In Speed: the first to win two games wins.")] = None
    handicap: Annotated[
        int, _option(metavar="CARDS", help="In Spit: player A starts with this many more than 26; -4 for four fewer.")
    ] = 0

    @property
    def names(self) -> dict[Player, str]:
        return {Player.A: self.name_a, Player.B: self.name_b}

    @property
    def format(self) -> Format:
        return Format(self.rounds, self.minutes, self.best_of)


@dataclass(frozen=True)
class RuleFlags:
    """A file, and a flag for each field of `Rules`. One flag sets the same rank, in whichever game is played."""

    file: Annotated[
        Path | None,
        _option("--rules", help="A TOML file of the game and house rules. Flags outrank it.", readable=False),
    ] = None
    game: Annotated[Game | None, _option(help="As it is dealt, unless you say.", case_sensitive=False)] = None
    stockpiles: Annotated[int | None, _option(help="In each row: 5, or 4.", min=4, max=5)] = None
    alternating_colours: Annotated[
        bool | None, _option("--alternating-colours/--any-colour", help="A play must change colour.")
    ] = None
    equal_rank_stacking: Annotated[
        bool | None, _option("--equal-rank-stacking/--no-stacking", help="Equal ranks may be stacked.")
    ] = None
    ace_low: Annotated[bool | None, _option("--ace-low/--ace-both", help="King and ace do not join.")] = None
    slap: Annotated[SlapRule | None, _option(help="Which pile the end of a round earns.", case_sensitive=False)] = None
    short_deal: Annotated[ShortDeal | None, _option(help="How to deal with few cards.", case_sensitive=False)] = None
    same_rank: Annotated[bool | None, _option("--same-rank/--no-same-rank", help="A 7 may go on a 7.")] = None
    both_hands: Annotated[bool | None, _option("--both-hands/--one-hand", help="Both hands may play.")] = None
    wild_jokers: Annotated[
        bool | None, _option("--wild-jokers/--no-jokers", help="The jokers are dealt, and fit any card.")
    ] = None

    def chosen(self) -> Rules:
        rules = Rules(**self._given)
        if unused := ignored(rules):
            complain(f"Ignoring {', '.join(unused)}: {NAMES[rules.game]} has no such house rule.")
        return rules

    def unchosen(self) -> tuple[str, ...]:
        """The rules that are left for the referee to learn."""
        return unchosen([*self._given, *(["same_rank"] if self.same_rank is not None else [])])

    @cached_property
    def _given(self) -> dict[str, Any]:
        given, flags = rules_in(self.file) if self.file else {}, asdict(self)
        if (self.game or given.get("game", Game.SPIT)) == Game.SPIT:
            flags["same_rank_in_spit"] = flags.pop("same_rank")
        return given | {name: flags[name] for name in CHOICES if flags.get(name) is not None}


def plain_app() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a parameter such as `terms: Terms` as one flag for each field, since it has no groups of its own."""
    groups: dict[str, Any] = {}
    flags: list[Parameter] = []
    for parameter in signature(command).parameters.values():
        if is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            flags += signature(groups[parameter.name]).parameters.values()
        else:
            flags.append(parameter)

    @wraps(command)
    def run(**given: object) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    run.__signature__ = Signature(flags)  # type: ignore[attr-defined]
    return run
