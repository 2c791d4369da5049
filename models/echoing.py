"""Data echoing. A GPU learns far faster than the cores can cut batches, so each batch is learnt from several times."""

from collections import deque
from collections.abc import Iterator
from itertools import accumulate

import torch

from datasets.chance import Chance
from models.batches.material import Batch

TIMES = 8
_SHARE_OF_MEMORY = 0.25  # for each network


def echoed(source: Iterator[Batch], device: torch.device) -> Iterator[Batch]:
    """Each fresh batch, joined with earlier ones that are kept on the GPU."""
    chance, kept = Chance("echo"), deque[Batch]()
    room = torch.cuda.get_device_properties(device).total_memory * _SHARE_OF_MEMORY
    for batch in source:
        fresh = {key: tensor.to(device) for key, tensor in batch.items()}
        fresh["pictures"] = fresh["pictures"].half()
        kept.append(fresh)
        if len(kept) * fresh["pictures"].nbytes > room:
            kept.popleft()
        yield _joined([fresh, *chance.choices(kept, k=TIMES - 1)])


def _joined(parts: list[Batch]) -> Batch:
    batch = {key: torch.cat([part[key] for part in parts]) for key in parts[0]}
    if "batch_idx" in batch:  # which picture each of the finder's cards is in
        firsts = accumulate((len(part["pictures"]) for part in parts), initial=0)
        batch["batch_idx"] = torch.cat([part["batch_idx"] + first for part, first in zip(parts, firsts, strict=False)])
    return batch | {"pictures": batch["pictures"].float()}
