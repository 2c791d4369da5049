"""The flags that choose the game and house rules, and `spit-referee rules`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table

from referee.cli.output import complain, print_json, results
from referee.present.reference import NAMES, Lines, house_rules, in_full, quick_card
from referee.rules.house import Game, Rules, ShortDeal, SlapRule, ignored
from referee.store.rules_file import as_toml, load_rules


def _option(*names: str, about: str, **more: Any) -> Any:
    return typer.Option(*names, help=about, show_default=False, **more)


File = Annotated[
    Path | None, _option("--rules", about="A TOML file of the game and house rules. Flags outrank it.", readable=False)
]
WhichGame = Annotated[Game | None, _option(about="Spit, unless you say.", case_sensitive=False)]
Stockpiles = Annotated[int | None, _option(about="In each row: 5, or 4.", min=4, max=5)]
Colours = Annotated[bool | None, _option("--alternating-colours/--any-colour", about="A play must change colour.")]
Stacking = Annotated[bool | None, _option("--equal-rank-stacking/--no-stacking", about="Equal ranks may be stacked.")]
AceLow = Annotated[bool | None, _option("--ace-low/--ace-both", about="King and ace do not join.")]
Slap = Annotated[SlapRule | None, _option(about="Which pile the end of a round earns.", case_sensitive=False)]
Short = Annotated[ShortDeal | None, _option(about="How to deal with few cards.", case_sensitive=False)]
SameRank = Annotated[bool | None, _option("--same-rank/--no-same-rank", about="Speed: a 7 may go on a 7.")]


def chosen(file: Path | None, flags: dict[str, Any]) -> Rules:
    """`flags` may hold other parameters too."""
    rules = load_rules(file) if file else Rules()
    rules = replace(rules, **{name: flags[name] for name in asdict(rules) if flags[name] is not None})
    if unused := ignored(rules):
        complain(f"Ignoring {', '.join(unused)}: {NAMES[rules.game]} has no such house rule.")
    return rules


def print_rules(rules: Rules, as_json: bool, toml: bool) -> None:
    if as_json:
        print_json(asdict(rules))
    elif toml:
        results.print(as_toml(rules))
    else:
        results.print(f"{NAMES[rules.game]}, {house_rules(rules)}", style="bold")
        results.print(Padding(_columns(in_full(rules)), (1, 0), expand=False), soft_wrap=False)
        results.print(Panel(_columns(quick_card(rules)), title="Quick reference", expand=False), soft_wrap=False)


def _columns(lines: Lines) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(max_width=80)
    for line in lines:
        table.add_row(*line)
    return table
