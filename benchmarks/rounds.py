"""`python -m benchmarks.rounds`: accuracy on filmed simulated rounds, with decks left out of training."""

import json
from collections import Counter
from pathlib import Path

import typer

from benchmarks.scoring import compare
from datasets.play.film import Shot, film
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import watch

_SHOTS = (Shot(), Shot(tilt=35, turn=-90), Shot(tilt=30, turn=15), Shot((720, 1280), tilt=5, sound=False))


def measure(rounds: int = 4, folder: Path = Path("generated/rounds")) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    true, missed, false = Counter[str](), Counter[str](), Counter[str]()
    for seed in range(rounds):
        video = folder / f"round-{seed}.mp4"
        if not video.with_suffix(".jsonl").exists():
            habits = Habits(pace=1 + seed % 3 * 0.2, fouls=0.1, reserves_in_view=seed % 2 == 0)
            film(play_round(seed, habits), _SHOTS[seed % len(_SHOTS)], seed, video)
        truths = [json.loads(line) for line in video.with_suffix(".jsonl").read_text().splitlines()]
        true.update(truth["type"] for truth in truths)
        faults = compare(truths, [call.to_dict() for call in watch(video)])
        for name, tally, lines in zip(("missed", "false"), (missed, false), faults, strict=True):
            tally.update(line["type"] for line in lines)
            for line in lines:
                print(f"{video.name}: {name} {line}")
    for kind in true | false:
        print(f"{kind}: {true[kind] - missed[kind]} of {true[kind]} found, {false[kind]} false")


if __name__ == "__main__":
    typer.run(measure)
