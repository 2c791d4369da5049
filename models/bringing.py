"""`python -m models.bringing`: fits the small network that says whose hand brought a card."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, cycle
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn import functional

from datasets.render import hand_photos
from models.bringing_examples import Example, on_paper, through_the_networks
from referee import Game
from referee._arrays import Array
from referee.tracking import bringing
from referee.tracking.bringing import ACROSS, ALONG, CLUES, FACES, MASK, MOMENTS, WITH_X

_WIDTH, _BATCH = 48, 128
_JOINED = len(MOMENTS) - 8  # the moments that are left after both joins
_RENDERED_FROM, _PAPER_FROM = 30_000, 40_000  # seeds
_RENDERED_TIMES = 4  # how much more often those examples are learnt from
_GAMES = Game.SPEED, Game.CALIFORNIA, Game.SPEED, Game.SPIT  # Spit's rows tell most of it anyway


def fitted(rendered: Sequence[Example], paper: Sequence[Example], steps: int) -> dict[str, Array]:
    """The layers, as `bringing.scores` takes them."""
    torch.manual_seed(0)
    lessons = [*rendered] * _RENDERED_TIMES + [*paper]
    shapes = {"moment": (CLUES, _WIDTH), "whole": (_JOINED * _WIDTH, _WIDTH), "answer": (_WIDTH, 3)}
    shapes |= {f"{name}{n}": (_WIDTH, _WIDTH) for name in ("step", "reach") for n in range(3)}
    layers = {name: (torch.randn(n + 1, m) * 0.6 / n**0.5).requires_grad_() for name, (n, m) in shapes.items()}
    optimiser = torch.optim.AdamW(layers.values(), weight_decay=0.1)
    pace = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.004, steps, pct_start=0.05)
    for chosen in torch.randint(len(lessons), (steps, _BATCH)).tolist():
        clues, bringers, under, turned = zip(*(lessons[n] for n in chosen), strict=True)
        from_a = _spoilt(torch.from_numpy(np.stack(clues)).float()).numpy()
        both = torch.from_numpy(np.concatenate([from_a, bringing.turned(from_a)]))
        logits: Tensor = bringing.scores(both, layers)
        brought, others, from_the_side = logits.reshape(2, _BATCH, 3).permute(2, 1, 0)
        loss = functional.cross_entropy(functional.pad(brought, (0, 1)), torch.tensor(bringers))
        loss = loss + 2 * functional.binary_cross_entropy_with_logits(others, torch.tensor(under).float())
        loss = loss + functional.binary_cross_entropy_with_logits(from_the_side.sum(1), torch.tensor(turned).float())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        pace.step()
    return {name: layer.detach().half().numpy() for name, layer in layers.items()}


def _spoilt(rows: Tensor) -> Tensor:
    """Left-handed players, a mask that misses an arm or marks the table, and a card that is not read on its way."""

    def often(chance: float, *shape: int) -> Tensor:
        return torch.rand(len(rows), *shape) < chance

    mask, is_look = rows[..., :MASK].unflatten(2, (len(ALONG), len(ACROSS))), rows[..., MASK:].any(2, keepdim=True)
    mirrored = often(0.5)
    mask[mirrored] = mask[mirrored].flip(3)
    rows[mirrored, :, WITH_X] *= -1
    side = torch.from_numpy(ALONG).float()[:, None] * (often(0.5, 1, 1, 1) * 2 - 1)
    missed = often(0.06, 1, 1, 1) & (side > -0.7) & often(0.9, len(MOMENTS), 1, 1)
    is_beyond = side > torch.empty(len(rows), 1, 1, 1).uniform_(2.5, 6)  # the edge of the window
    mask *= torch.empty(len(rows), 1, 1, 1).uniform_(0.7, 1.1) * (1 - 0.95 * (missed | is_beyond))
    marks = functional.interpolate(torch.randn(len(rows), 1, 5, 5), mask.shape[2:], mode="bilinear") - 0.7
    mask.add_(marks.clip(0) * often(0.15, 1, 1, 1)).clamp_(0, 1)
    rows[:, :, FACES] *= ~(often(0.2, 1, 1) & torch.from_numpy(MOMENTS < 0)[:, None])
    is_to_come = often(0.35, 1, 1) & torch.from_numpy(MOMENTS > 0)[:, None]
    return rows * (is_look & ~is_to_come)


def fit(
    rendered: Annotated[int, typer.Option(min=0, help="Games that are seen through the networks.")] = 47,
    paper: Annotated[int, typer.Option(min=1, help="Games that the paper camera sees.")] = 2600,
    steps: Annotated[int, typer.Option(min=100)] = 26_000,
    hands: Annotated[Path, typer.Option(help="Photos of hands on a green screen.")] = hand_photos.FOLDER,
    weights: Annotated[Path, typer.Option(help="Where the result goes.")] = Path(str(bringing.WEIGHTS)),
) -> None:
    with ProcessPoolExecutor(None, get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        filmed = partial(through_the_networks, hands=hands)
        seen = list(chain(*pool.map(filmed, cycle(_GAMES), range(_RENDERED_FROM, _RENDERED_FROM + rendered))))
        drawn = list(chain(*pool.map(on_paper, cycle(_GAMES), range(_PAPER_FROM, _PAPER_FROM + paper))))
    typer.echo(f"Fitting to {len(seen)} landings that the networks saw, and {len(drawn)} on paper.")
    np.savez_compressed(weights, allow_pickle=False, **fitted(seen, drawn, steps))


if __name__ == "__main__":
    typer.run(fit)
