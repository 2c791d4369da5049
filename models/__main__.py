"""`python -m models`: renders the scenes, trains the networks and exports them."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from datasets.decks import deck, printed
from datasets.render import hand_photos, real, samplers
from datasets.render.labels import save_many
from datasets.render.scenes import TRAINING_SCENES, render
from models.batches.material import Material
from models.export import export
from models.forearms import fill_in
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
    index_steps: Annotated[int, typer.Option(min=1)] = 6000,
    go_on: Annotated[bool, typer.Option(help="Start from the shipped weights, not from nothing.")] = False,
    hands: Annotated[Path, typer.Option(help="Photos of hands on a green screen.")] = hand_photos.FOLDER,
    egohands: Annotated[Path, typer.Option(help="Frames of EgoHands, each with its mask.")] = real.FOLDER,
    real_deck: Annotated[Path, typer.Option(help="A photo of each face of one deck.")] = deck.PHOTOGRAPHED,
    workers: Annotated[int, typer.Option(min=0, help="Further cores for each network's batches.")] = _SPARE_CORES,
) -> None:
    """Retrain the finder and both readers, on a GPU or on one core each. Run it again to resume."""
    if not printed.available():
        typer.echo(
            f"The printed decks are missing, and real cards are read badly without them: {printed.INSTALL}", err=True
        )
        raise typer.Exit(1)
    for what, folder in (("photos of hands", hands), ("frames of EgoHands", egohands), ("photos of cards", real_deck)):
        if not any(folder.glob("*.jpg")):
            typer.echo(f"There are no {what} in {folder}, and the networks need them to see real tables.", err=True)
            raise typer.Exit(1)
    material = Material(work / "scenes", work / "samplers", work / "real")
    fill_in(egohands, work / "real")
    save_many(
        partial(render, photos=hands, people=material.real, photographed=real_deck), work / "scenes", range(scenes)
    )
    save_many(partial(samplers.render, photographed=real_deck), work / "samplers", range(scenes // 2 + 1))
    save_many(partial(render, held_out=True, photos=hands), work / "held-out", _HELD_OUT)
    run = partial(train, held_out=work / "held-out", workers=workers)
    steps = {"finder": finder_steps, "reader": reader_steps, "index": index_steps}
    with ProcessPoolExecutor(len(steps), get_context("spawn")) as pool:
        jobs = [
            pool.submit(run, name, material, work / f"{name}.pt", n, bundled.weights(name) if go_on else None)
            for name, n in steps.items()
        ]
        for job in jobs:
            job.result()
    weights.mkdir(parents=True, exist_ok=True)
    for name in steps:
        exported = export(name, work / f"{name}.pt", weights)
        typer.echo(f"Wrote {exported} and {quantise(exported, material)}")


if __name__ == "__main__":
    typer.run(retrain)
