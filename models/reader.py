"""The reader: rank, suit and exact corners of one straightened card."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from referee.vision.coding import CLEAR, CORNERS, JOKER, KIND, MIRRORED, RANK, READER_OUTPUTS, SUIT


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = convolution(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, self.conv(features))


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, 4, 2),
            convolution(16, 32, 3, 2),
            Residual(32),
            convolution(32, 64, 3, 2),
            Residual(64),
            convolution(64, 96, 3, 2),
            Residual(96),
        )
        # An index may show in any corner; pips and edges mean something only where they are.
        self.anywhere = nn.Sequential(convolution(96, 160, 1), nn.MaxPool2d((8, 6)), nn.Flatten())
        self.in_place = nn.Sequential(convolution(96, 64, 3, 2), nn.Flatten())
        self.head = nn.Sequential(
            nn.Linear(160 + 64 * 12, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(), nn.Linear(192, READER_OUTPUTS)
        )

    def move_to(self, device: torch.device) -> None:
        self.to(device, memory_format=torch.channels_last)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.body(crops)
        features = torch.cat([self.anywhere(features), self.in_place(features)], dim=1)
        with torch.autocast(features.device.type, enabled=False):  # corners need more digits than bfloat16 has
            outputs: Tensor = self.head(features.float())
        return outputs

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        outputs = self(batch["pictures"])
        losses = {
            name: functional.cross_entropy(outputs[:, part], batch[name], ignore_index=-1, label_smoothing=0.004)
            for name, part in (("rank", RANK), ("suit", SUIT), ("kind", KIND))
        }
        # A joker has no rank or suit, so every one is to seem as likely.
        odds = torch.cat([outputs[batch["joker"], part].log_softmax(1) for part in (RANK, SUIT)], dim=1)
        losses["joker"] = -odds.mean(dim=1).sum() / len(outputs)
        is_joker = functional.binary_cross_entropy_with_logits(outputs[:, JOKER], batch["joker"].float())
        losses["joker"] = losses["joker"] + 2 * is_joker
        outlined, faces = batch["outlined"], batch["rank"] >= 0
        losses["mirrored"] = functional.binary_cross_entropy_with_logits(
            outputs[faces, MIRRORED], batch["mirrored"][faces]
        )
        losses["kind"] = losses["kind"] * 0.6
        losses["clear"] = functional.binary_cross_entropy_with_logits(outputs[:, CLEAR], batch["clear"])
        losses["corners"] = 2 * functional.smooth_l1_loss(
            outputs[outlined, CORNERS], batch["corners"][outlined], beta=0.1
        )
        return losses
