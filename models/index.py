"""The index reader: the rank and suit in one corner of a card, which all makes have in common."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.reader import Residual, convolution
from referee.vision.coding import INDEX_OUTPUTS, LEGIBLE, RANK, SUIT


class IndexReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 24, 4, 2),
            convolution(24, 40, 3, 2),
            Residual(40),
            convolution(40, 80, 3, 2),
            Residual(80),
            Residual(80),
            convolution(80, 160, 1),
            nn.MaxPool2d((8, 6)),  # makers print it at many sizes, and at any distance from the edge
            nn.Flatten(),
        )
        self.head = nn.Linear(160, INDEX_OUTPUTS)

    def move_to(self, device: torch.device) -> None:
        self.to(device, memory_format=torch.channels_last)

    def forward(self, corners: Tensor) -> Tensor:
        outputs: Tensor = self.head(self.body(corners)).float()
        return outputs

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        outputs = self(batch["pictures"])
        losses = {
            name: functional.cross_entropy(outputs[:, part], batch[name], ignore_index=-1, label_smoothing=0.004)
            for name, part in (("rank", RANK), ("suit", SUIT))
        }
        return losses | {"legible": functional.binary_cross_entropy_with_logits(outputs[:, LEGIBLE], batch["legible"])}
