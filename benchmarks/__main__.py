"""`python -m benchmarks NAME`. Each module here that defines `measure` is a benchmark, named after its file."""

import argparse
import ast
import sys
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import typer

_HERE = Path(__file__).parent


class Benchmark(NamedTuple):
    module: str
    summary: str  # the first line of the module's docstring


def benchmarks() -> dict[str, Benchmark]:
    """The files are read and not imported, since importing them all takes seconds and needs the test extra."""
    found = {}
    for path in sorted(_HERE.rglob("*.py")):
        source = ast.parse(path.read_text("utf-8"))
        if any(isinstance(node, ast.FunctionDef) and node.name == "measure" for node in source.body):
            parts = path.relative_to(_HERE).with_suffix("").parts
            summary = (ast.get_docstring(source) or "").partition("\n")[0]
            found["-".join(parts).replace("_", "-")] = Benchmark(".".join((_HERE.name, *parts)), summary)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description="Measurements that are too long, or depend too much on the machine, to be tests.",
        epilog="NAME --help lists its options. The results are in docs/figures.md.",
    )
    known, names = benchmarks(), parser.add_subparsers(title="benchmarks", dest="name", metavar="NAME", required=True)
    for name, benchmark in known.items():
        names.add_parser(name, help=benchmark.summary)
    name = parser.parse_args(sys.argv[1:2] or ["--help"]).name
    module = import_module(known[name].module)
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    description = "\n\n".join(filter(None, (module.__doc__, module.measure.__doc__)))
    app.command(help=description, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.measure)
    app(sys.argv[2:], prog_name=f"{parser.prog} {name}")


if __name__ == "__main__":
    main()
