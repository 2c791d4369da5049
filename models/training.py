"""One training loop for all the networks. Stop it at any time: it resumes from its checkpoint."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch
from torch.optim.swa_utils import get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from datasets.chance import Chance
from models.batches.material import Batch, Material
from models.echoing import echoed
from models.networks import BATCHES, NETWORKS
from models.optimiser import Optimiser
from models.restore import restore
from models.validation import Validation

_SAVE_EVERY = {"cpu": 200, "cuda": 1000}
_WARM_UP = 100
# Of the learning rate: at full pace a short run forgets more than it learns.
_GOING_ON = {"finder": 0.4, "reader": 0.25, "index": 0.3}
_LARGE_BATCHES = 2  # times that, on a GPU
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # twice as fast there, far slower elsewhere  # noqa: SLF001


class _Batches(IterableDataset):
    def __init__(self, name: str, material: Material, done: int) -> None:
        self._name, self._material, self._done = name, material, done

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        return BATCHES[self._name](self._material, Chance(f"{self._done} {worker.id if worker else 0}"))


def train(
    name: str,
    material: Material,
    checkpoint: Path,
    steps: int,
    start_from: Path | None = None,
    *,
    held_out: Path | None = None,
    workers: int = 0,
) -> None:
    """Trains on a GPU, or else on one core. The checkpoint holds a running average of the weights, which ships.

    `start_from` is an ONNX file to go on from, when there is no checkpoint yet. `held_out` is a folder of scenes
    to report figures on. `workers` are further processes that cut the batches.
    """
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    network, average = NETWORKS[name](), NETWORKS[name]()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if start_from and not checkpoint.exists():
        restore(network, start_from, next(BATCHES[name](material, Chance("restore")))["pictures"])
    validation = Validation(name, held_out) if held_out else None
    if validation and not checkpoint.exists():
        print(f"{name} held out, at the start: {_listed(validation.figures(network))}", flush=True)
    network.move_to(device)
    average.move_to(device)
    network.train()
    optimiser, done = Optimiser(network), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        network.load_state_dict(saved["network"])
        average.load_state_dict(saved["average"])
        optimiser.adam.load_state_dict(saved["adam"])
        optimiser.momenta, done = saved["momenta"], saved["step"]
    ours, averaged = ([t for t in n.state_dict().values() if t.is_floating_point()] for n in (network, average))
    source = iter(DataLoader(_Batches(name, material, done), batch_size=None, num_workers=workers))
    on_gpu, every = device.type == "cuda", _SAVE_EVERY[device.type]
    source = echoed(source, device) if on_gpu else source
    torch.backends.cudnn.benchmark = True
    full_pace = _GOING_ON[name] * (_LARGE_BATCHES if on_gpu else 1) if start_from else 1
    totals: dict[str, float] = defaultdict(float)
    began = time.monotonic()
    for step in range(done + 1, steps + 1):
        batch = next(source)
        with torch.autocast(device.type, torch.bfloat16, enabled=on_gpu or _HAS_BFLOAT16):
            losses = network.losses(batch)
        torch.autograd.backward(list(losses.values()))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        pace = min(step / _WARM_UP, 1, 0.02 + (1 - step / steps) / 0.6)
        optimiser.step(pace * full_pace)
        get_ema_multi_avg_fn(min(0.995, 1 - 5 / (step + 5)))(averaged, ours, None)
        for part, loss in losses.items():
            totals[part] += loss.detach() / every
        if step % every == 0 or step == steps:
            state = {"network": network.state_dict(), "average": average.state_dict(), "step": step}
            torch.save(
                state | {"adam": optimiser.adam.state_dict(), "momenta": optimiser.momenta}, f"{checkpoint}.part"
            )
            Path(f"{checkpoint}.part").replace(checkpoint)
            print(f"{name} {step}/{steps} after {time.monotonic() - began:.0f} s: {_listed(totals)}", flush=True)
            totals.clear()
            if validation:
                print(f"{name} held out: {_listed(validation.figures(average))}", flush=True)


def _listed(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
