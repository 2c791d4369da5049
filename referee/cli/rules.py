"""`spit-referee rules`."""

from dataclasses import asdict
from typing import Annotated

import typer
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table

from referee.cli.flags import RuleFlags, with_groups
from referee.cli.output import Json, print_json, results
from referee.present.reference import NAMES, Lines, house_rules, in_full, quick_card
from referee.store.rules_file import as_toml


@with_groups
def print_rules(
    as_json: Json = False,
    toml: Annotated[bool, typer.Option("--toml", help="Print them as a file for --rules.")] = False,
    *,
    flags: RuleFlags,
) -> None:
    """Print the rules in force, with a quick-reference card."""
    rules = flags.chosen()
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
