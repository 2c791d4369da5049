"""Figures on scenes that training never sees, reported as it goes."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from ultralytics.utils.metrics import ap_per_class

from datasets.chance import Chance
from models.batches.material import Batch, Material
from models.index import IndexReader
from models.networks import BATCHES, Network
from models.reader import Reader
from referee.capture.arrays import Quad
from referee.vision import coding
from referee.vision.geometry import overlap

_MATCH = 0.7  # the overlap at which an outline is on its card


class Validation:
    def __init__(self, name: str, scenes: Path) -> None:
        source = BATCHES[name](Material(scenes), Chance("validation"))
        self._batches = list(islice(source, 9 if name == "finder" else 24))

    def figures(self, network: Network) -> dict[str, float]:
        device = next(network.parameters()).device
        with torch.no_grad():
            outputs = [network.eval()(batch["pictures"].to(device)).float().cpu() for batch in self._batches]
        if isinstance(network, Reader):
            return _of_reader(torch.cat(outputs), self._joined("rank", "suit", "kind", "clear"))
        if isinstance(network, IndexReader):
            return _of_index(torch.cat(outputs), self._joined("rank", "suit"))
        marked = functional.pixel_shuffle(torch.cat(outputs)[:, coding.ARMS], 4)[:, 0] > 0
        hidden = self._joined("arms")["arms"] > 0.5
        return {
            "top cards AP70": _average_precision(outputs, self._batches),
            "mask found": _share(marked[hidden]),
            "mask false": _share(marked[~hidden]),
        }

    def _joined(self, *keys: str) -> Batch:
        return {key: torch.cat([batch[key] for batch in self._batches]) for key in keys}


def _share(flags: Tensor) -> float:
    return float(flags.sum() / max(len(flags), 1))


def _of_reader(outputs: Tensor, truth: Batch) -> dict[str, float]:
    sure, rank = outputs[:, coding.RANK].softmax(1).max(1)
    right, faces = rank == truth["rank"], truth["rank"] >= 0
    plain = faces & (truth["clear"] > 0.85)
    return {
        "rank": _share(right[plain]),
        "rank if covered": _share(right[faces & ~plain]),
        "rank of courts": _share(right[plain & (truth["rank"] >= 10)]),
        "suit": _share((outputs[:, coding.SUIT].argmax(1) == truth["suit"])[plain]),
        "kind": _share(outputs[:, coding.KIND].argmax(1) == truth["kind"]),
        "wrong at 0.99": _share(~right[faces & (sure > 0.99)]),
    }


def _of_index(outputs: Tensor, truth: Batch) -> dict[str, float]:
    faces, legible = truth["rank"] >= 0, outputs[:, coding.LEGIBLE] > 0
    return {
        "rank": _share((outputs[:, coding.RANK].argmax(1) == truth["rank"])[faces]),
        "suit": _share((outputs[:, coding.SUIT].argmax(1) == truth["suit"])[faces]),
        "legible": _share(legible == faces),
    }


def _average_precision(outputs: list[Tensor], truths: list[Batch]) -> float:
    hits, scores, cards = [], [], 0
    for maps_of_batch, batch in zip(outputs, truths, strict=True):
        for number, maps in enumerate(maps_of_batch):
            codes = batch["outlines"][(batch["batch_idx"] == number) & (batch["cls"] == coding.TOP)]
            unfound = [coding.decode_outline(code, (0, 0)) - coding.STRIDE / 2 for code in codes.tolist()]
            cards += len(unfound)
            top, kept = maps[coding.TOP].sigmoid(), list[Quad]()
            for y, x in sorted((top > 0.1).nonzero().tolist(), key=lambda cell: -top[cell[0], cell[1]]):
                quad = coding.decode_outline(maps[coding.OUTLINE, y, x].tolist(), (x, y))
                if all(overlap(quad, other) < 0.4 for other in kept):
                    kept.append(quad)
                    left = [card for card in unfound if overlap(quad, card) < _MATCH]
                    hits.append(len(left) < len(unfound))
                    scores.append(float(top[y, x]))
                    unfound = left
    if not any(hits):
        return 0.0
    return float(ap_per_class(np.array(hits)[:, None], np.array(scores), np.zeros(len(hits)), np.zeros(cards))[5][0, 0])
