"""`python -m models`: renders the scenes, trains both networks and exports them."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from datasets.decks import printed
from datasets.render.scenes import TRAINING_SCENES, save_many
from models.export import export
from models.quantise import quantise
from models.training import train
from referee import bundled


def retrain(
    work: Annotated[Path, typer.Option(help="For scenes and checkpoints.")] = Path("generated"),
    weights: Annotated[Path, typer.Option(help="Where the ONNX files go.")] = Path(__file__).parent / "weights",
    scenes: Annotated[int, typer.Option(min=1)] = TRAINING_SCENES,
    finder_steps: Annotated[int, typer.Option(min=1)] = 14000,
    reader_steps: Annotated[int, typer.Option(min=1)] = 19000,
    go_on: Annotated[bool, typer.Option(help="Start from the shipped weights, not from nothing.")] = False,
) -> None:
    """Retrain the finder and the reader, one core each. Run it again to resume."""
    if not printed.available():
        typer.echo(
            f"The printed decks are missing, and real cards are read badly without them: {printed.INSTALL}", err=True
        )
        raise typer.Exit(1)
    save_many(range(scenes), work / "scenes")
    steps = {"finder": finder_steps, "reader": reader_steps}
    with ProcessPoolExecutor(len(steps), get_context("spawn")) as pool:
        jobs = [
            pool.submit(train, name, work / "scenes", work / f"{name}.pt", n, bundled.weights(name) if go_on else None)
            for name, n in steps.items()
        ]
        for job in jobs:
            job.result()
    weights.mkdir(parents=True, exist_ok=True)
    for name in steps:
        exported = export(name, work / f"{name}.pt", weights)
        typer.echo(f"Wrote {exported} and {quantise(exported, work / 'scenes')}")


if __name__ == "__main__":
    typer.run(retrain)
