"""What batches are cut from."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from datasets.chance import Chance
from referee.capture.arrays import Image
from referee.vision import coding

Batch = dict[str, torch.Tensor]


class Material(NamedTuple):
    """Folders that the modules of those names in `datasets.render` fill."""

    scenes: Path
    samplers: Path | None = None
    real: Path | None = None


def endlessly(folder: Path, chance: Chance) -> Iterator[Path]:
    while True:
        paths = sorted(folder.glob("*.json"))
        if not paths:
            raise FileNotFoundError(f"no scenes in {folder}: make them with `python -m datasets scenes`")
        chance.shuffle(paths)
        yield from paths


def stacked(pictures: Iterable[Image]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate([coding.planes(p) for p in pictures])).to(memory_format=torch.channels_last)
