"""`python -m models.fitting`: makes the files in `referee/bundled/tables` again."""

import json
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from referee import bundled

# In this order, since each is fitted on the judging that those before it give.
_TABLES = ("likelihood", "slap", "policy")


def fit(
    names: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(_TABLES)}. By default, all.")] = None,
    work: Annotated[Path, typer.Option(help="Observations are kept here.")] = Path("generated/observed"),
) -> None:
    """Fit the judge's tables to simulated games."""
    if unknown := set(names or ()) - set(_TABLES):
        raise typer.BadParameter(f"there is no table called {min(unknown)}")
    work.mkdir(parents=True, exist_ok=True)
    for name in (name for name in _TABLES if name in (names or _TABLES)):
        tables, path = import_module(f"models.fitting.{name}").fit(work), Path(bundled.__file__).parent / "tables"
        lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in tables.items())
        (path / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", "utf-8")
        bundled.fitted.cache_clear()
        typer.echo(f"Wrote {path / name}.json")


if __name__ == "__main__":
    typer.run(fit)
