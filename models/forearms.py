"""Fills in the forearms that EgoHands leaves unlabelled, with SAM 2.1. It writes what `datasets.render.real` reads."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track

from datasets.render.real import DOUBTFUL, HAND, REST_OF_THE_ARM
from referee.capture.arrays import Array, Image

_MODEL = "facebook/sam2.1-hiera-tiny"
_TOGETHER = 3  # the frames are wide and low, so this many fill the model's square picture
_SMALLEST_HAND = 300  # pixels
_LARGEST_ARM = 6  # times its hand; more than that has taken in the table


def fill_in(frames: Path, folder: Path) -> None:
    """Skips the frames that are done already."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [path for path in sorted(frames.glob("*.jpg")) if not (folder / path.name).exists()]
    if not paths:
        return
    outliner = _Outliner()
    for first in track(range(0, len(paths), _TOGETHER), "Filling in forearms"):
        some = paths[first : first + _TOGETHER]
        pictures = [np.asarray(cv2.imread(str(path))) for path in some]
        outliner.look_at(np.vstack(pictures))
        top = 0
        for path, picture in zip(some, pictures, strict=True):
            hands = np.asarray(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE))
            cv2.imwrite(str(folder / f"{path.stem}.png"), _labelled(hands, outliner, top))
            shutil.copyfile(path, folder / path.name)
            top += len(picture)


class _Outliner:
    def __init__(self) -> None:
        from transformers import Sam2Model, Sam2Processor

        self._model, self._processor = Sam2Model.from_pretrained(_MODEL).eval(), Sam2Processor.from_pretrained(_MODEL)

    def look_at(self, picture: Image) -> None:
        self._size = picture.shape[1::-1]
        pixels = self._processor(images=cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), return_tensors="pt")["pixel_values"]
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):  # noqa: SLF001
            self._seen = [part.float() for part in self._model.get_image_embeddings(pixels)]

    def around(self, points: list[Array]) -> list[Array]:
        """Three masks of what lies at those points, from a part to the whole."""
        scaled = torch.tensor(np.array(points) * 1024 / self._size, dtype=torch.float32)[None, None]
        with torch.no_grad():
            masks = self._model(image_embeddings=self._seen, input_points=scaled).pred_masks[0, 0]
        return [cv2.resize(mask.numpy(), self._size) > 0 for mask in masks]


def _labelled(hands: Image, outliner: _Outliner, top: int) -> Image:
    """Whatever lies between a hand and its owner's edge of the picture is doubtful, unless it was outlined as arm."""
    labels, arms = np.zeros_like(hands), np.zeros(hands.shape, bool)
    height = len(hands)
    for level in np.unique(hands)[1:]:
        hand = hands == level
        _, palm, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(hand.astype(np.uint8), cv2.DIST_L2, 3))
        left, upper, across, down = cv2.boundingRect(hand.astype(np.uint8))
        is_near = upper + down > height - 3 and upper > 2  # the hand of whoever wears the camera
        rows = np.s_[upper + down // 2 :] if is_near else np.s_[: upper + down]
        reach = int(palm * (2 if is_near else 6))
        labels[rows, max(left - reach, 0) : left + across + reach] = DOUBTFUL
        if hand.sum() < _SMALLEST_HAND:
            continue
        masks = [mask[top : top + height] for mask in outliner.around([np.array([x, y + top])])]
        whole = [mask for mask in masks if mask[hand].mean() > 0.7 and mask.sum() < _LARGEST_ARM * hand.sum()]
        arms |= _joined_to(hand, max(whole, key=np.count_nonzero, default=hand))
    labels[arms] = REST_OF_THE_ARM
    labels[hands > 0] = HAND
    return labels


def _joined_to(hand: Array, mask: Array) -> Array:
    """Without the specks that the model leaves on dark clothes."""
    solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    parts = cv2.connectedComponents(solid)[1]
    return np.asarray(np.isin(parts, parts[hand]) & (parts > 0))
