"""The finder: an Ultralytics detector, with a branch added for exact outlines and the masks of arms and cards."""

from pathlib import Path
from types import SimpleNamespace

import torch
from torch import Tensor, nn
from torch.nn import functional
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel
from ultralytics.utils.loss import v8DetectionLoss

from referee.vision.coding import ARMS, OUTLINE, PAPER

_WIDTH = 80
_OUTLINE_WEIGHTS = torch.tensor([2, 2, 2, 2, 2, 0.6, 0.6, 0.3, 0.3])


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.yolo = DetectionModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        self.yolo.args = SimpleNamespace(box=2.0, cls=1.5, dfl=0.5)
        # The stock score branch would cost a quarter of the whole network.
        self.yolo.model[-1].cv3[0] = nn.Sequential(Conv(_WIDTH, 48, 1), nn.Conv2d(48, 2, 1))
        self.yolo.model[-1].cv3[0][-1].bias.data.fill_(-3)
        self.shapes = nn.Sequential(Conv(_WIDTH, 128, 1), nn.Conv2d(128, PAPER.stop - OUTLINE.start, 1))
        self._detection_loss = v8DetectionLoss(self.yolo, tal_topk=4)

    def move_to(self, device: torch.device) -> None:
        self.to(device, memory_format=torch.channels_last)
        self._detection_loss = v8DetectionLoss(self.yolo, tal_topk=4)  # it remembers its device

    def forward(self, pictures: Tensor) -> Tensor:
        """The maps that `referee.vision.coding` describes. Upright boxes serve training only."""
        features = self._features(pictures)
        return torch.cat([self.yolo.model[-1].cv3[0](features), self.shapes(features)], dim=1)

    def _features(self, pictures: Tensor) -> Tensor:
        outputs = [pictures]
        for layer in self.yolo.model[:-1]:
            joined = isinstance(layer.f, list)
            outputs.append(layer([outputs[f if f < 0 else f + 1] for f in layer.f] if joined else outputs[-1]))
        return outputs[-1]

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        features = self._features(batch["pictures"])
        with torch.autocast(features.device.type, enabled=False):  # outlines need more digits than bfloat16 has
            return self._losses(self.yolo.model[-1]([features.float()]), batch)

    def _losses(self, found: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        found["scores"] = torch.where(batch["outlined"][:, None, None], found["scores"], -20)  # or they cost nothing
        (matched, card, _, cells, _), detection, _ = self._detection_loss.get_assigned_targets_and_loss(found, batch)
        shapes = self.shapes(found["feats"][0])
        split = ARMS.start - OUTLINE.start
        picture, cell = matched.nonzero(as_tuple=True)
        first_card = torch.searchsorted(batch["batch_idx"], picture.float())
        wanted = batch["outlines"][first_card + card[picture, cell]]
        wanted[:, :2] -= cells[cell]
        outlines = shapes[:, :split].flatten(2)[picture, :, cell]
        error = functional.smooth_l1_loss(outlines, wanted, beta=0.05, reduction="none")
        arms, paper = functional.pixel_shuffle(shapes[:, split:], 4).unbind(1)
        known = batch["counts"] * batch["outlined"][:, None, None]
        return {
            "detection": detection.sum(),
            "outline": (error * _OUTLINE_WEIGHTS.to(error.device)).sum() / max(len(cell), 1),
            "arms": 12 * functional.binary_cross_entropy_with_logits(arms, batch["arms"], batch["counts"]),
            "paper": 3 * functional.binary_cross_entropy_with_logits(paper, batch["paper"], known),
        }
