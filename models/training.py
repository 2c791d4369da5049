"""One training loop for both networks. Stop it at any time: it resumes from its checkpoint."""

import time
from collections import defaultdict
from pathlib import Path

import cv2
import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn

from datasets.chance import Chance
from models import batches
from models.finder import Finder
from models.optimiser import Optimiser
from models.reader import Reader
from models.restore import restore

_SAVE_EVERY = 200
_WARM_UP = 100
_GOING_ON = 0.3  # of the learning rate: at full pace a short run forgets more than it learns
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # twice as fast there, far slower elsewhere


def build(name: str) -> Finder | Reader:
    return Finder() if name == "finder" else Reader()


def train(name: str, scenes: Path, checkpoint: Path, steps: int, start_from: Path | None = None) -> None:
    """Trains on one core. The checkpoint holds a running average of the weights, which is what ships.

    `start_from` is an ONNX file to go on from, when there is no checkpoint yet.
    """
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    network, average = build(name), build(name)
    cut = batches.for_finder if name == "finder" else batches.for_reader
    if start_from and not checkpoint.exists():
        restore(network, start_from, next(cut(scenes, Chance("restore")))["pictures"])
    network.to(memory_format=torch.channels_last).train()
    optimiser, done = Optimiser(network), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        average.load_state_dict(saved["average"])
        optimiser.adam.load_state_dict(saved["adam"])
        optimiser.momenta, done = saved["momenta"], saved["step"]
    ours, averaged = ([t for t in n.state_dict().values() if t.is_floating_point()] for n in (network, average))
    source = cut(scenes, Chance(done))
    totals: dict[str, float] = defaultdict(float)
    began = time.monotonic()
    for step in range(done + 1, steps + 1):
        batch = next(source)
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            losses = network.losses(batch)
        torch.autograd.backward(list(losses.values()))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step(min(step / _WARM_UP, 1, 0.02 + (1 - step / steps) / 0.6) * (_GOING_ON if start_from else 1))
        get_ema_multi_avg_fn(min(0.995, 1 - 5 / (step + 5)))(averaged, ours, None)
        for part, loss in losses.items():
            totals[part] += loss.item() / _SAVE_EVERY
        if step % _SAVE_EVERY == 0 or step == steps:
            state = {"network": network.state_dict(), "average": average.state_dict(), "step": step}
            torch.save(
                state | {"adam": optimiser.adam.state_dict(), "momenta": optimiser.momenta}, f"{checkpoint}.part"
            )
            Path(f"{checkpoint}.part").replace(checkpoint)
            report = " ".join(f"{part} {total:.3f}" for part, total in totals.items())
            print(f"{name} {step}/{steps} after {time.monotonic() - began:.0f} s: {report}", flush=True)
            totals.clear()
