"""`python -m benchmarks arms FOLDER`. The other benchmarks are modules of their own, as docs/figures.md gives them."""

import typer

from benchmarks import arms

app = typer.Typer(add_completion=False, no_args_is_help=True)
app.callback(help="Measurements on a folder of labelled pictures.")(lambda: None)
app.command("arms")(arms.measure)
app()
