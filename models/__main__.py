"""`python -m models`: renders the scenes, trains both networks and exports them."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from datasets.decks import printed
from datasets.render import hand_photos
from datasets.render.scenes import TRAINING_SCENES, save_many
from models.export import export
from models.quantise import quantise
from models.training import train
from referee import bundled

_SPARE_CORES = min(max((os.cpu_count() or 2) // 2 - 1, 0), 6)
_HELD_OUT = range(900_000, 900_144)


def retrain(
    work: Annotated[Path, typer.Option(help="For scenes and checkpoints.")] = Path("generated"),
    weights: Annotated[Path, typer.Option(help="Where the ONNX files go.")] = Path(__file__).parent / "weights",
    scenes: Annotated[int, typer.Option(min=1)] = TRAINING_SCENES,
    finder_steps: Annotated[int, typer.Option(min=1)] = 14000,
    reader_steps: Annotated[int, typer.Option(min=1)] = 19000,
    go_on: Annotated[bool, typer.Option(help="Start from the shipped weights, not from nothing.")] = False,
    hands: Annotated[Path, typer.Option(help="Photos of hands on a green screen.")] = hand_photos.FOLDER,
    workers: Annotated[int, typer.Option(min=0, help="Further cores for each network's batches.")] = _SPARE_CORES,
) -> None:
    """Retrain the finder and the reader, on a GPU or on one core each. Run it again to resume."""
    if not printed.available():
        typer.echo(
            f"The printed decks are missing, and real cards are read badly without them: {printed.INSTALL}", err=True
        )
        raise typer.Exit(1)
    if not hand_photos.listed(hands, held_out=False):
        typer.echo(f"There are no photos of hands in {hands}, and real hands are missed without them.", err=True)
        raise typer.Exit(1)
    save_many(range(scenes), work / "scenes", photos=hands)
    save_many(_HELD_OUT, work / "held-out", held_out=True, photos=hands)
    run = partial(train, held_out=work / "held-out", workers=workers)
    steps = {"finder": finder_steps, "reader": reader_steps}
    with ProcessPoolExecutor(len(steps), get_context("spawn")) as pool:
        jobs = [
            pool.submit(run, name, work / "scenes", work / f"{name}.pt", n, bundled.weights(name) if go_on else None)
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
