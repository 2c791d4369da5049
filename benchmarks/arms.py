"""How much of each real hand the finder's arm mask covers."""

import json
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from datasets.render.real import PALM_CM, palm_radius
from referee.capture.arrays import Array, Image
from referee.vision.coding import FINDER_SIZE
from referee.vision.networks import find_cards
from referee.vision.runtimes import Networks
from referee.vision.window import Window

_PX_PER_CM = 4.8  # in the window: a card is 27 pixels wide, and a hand is a little nearer to the camera
_MARGIN = 2.0  # palms round a hand that are not counted as bare table, since a forearm may be unlabelled


def measure(folder: Annotated[Path, typer.Argument(help="NAME.jpg, and NAME.png with a grey for each hand.")]) -> None:
    """The last line is JSON: the hands, those that are at least half marked, and the share of the rest that is."""
    pairs = [(path, path.with_suffix(".png")) for path in sorted(folder.glob("*.jpg"))]
    if not pairs:
        raise typer.BadParameter(f"there are no .jpg pictures in {folder}")
    networks, shares, bare, wrong = Networks(), list[float](), 0, 0
    for photo, labels in pairs:
        picture, greys = cv2.imread(str(photo)), cv2.imread(str(labels), cv2.IMREAD_GRAYSCALE)
        if picture is None or greys is None or picture.shape[:2] != greys.shape:
            raise typer.BadParameter(f"{photo.name} needs to be a picture, with a {labels.name} of the same size")
        if not (hands := [greys == level for level in np.unique(greys) if level]):
            continue
        palm = float(np.median([palm_radius(hand) for hand in hands]))
        marked = _marked(picture, _PX_PER_CM * PALM_CM / palm, networks)
        shares += (found := [float(marked[hand].mean()) for hand in hands])
        print("".join(f"{photo.name}: {share:.0%} of a hand\n" for share in found if share < 0.5), end="")
        apart = cv2.distanceTransform((greys == 0).astype(np.uint8), cv2.DIST_L2, 3) > _MARGIN * palm
        bare, wrong = bare + int(apart.sum()), wrong + int(marked[apart].sum())
    covered = sum(share >= 0.5 for share in shares)
    print(json.dumps({"hands": len(shares), "covered": covered, "bare_marked": round(wrong / max(bare, 1), 4)}))


def _marked(picture: Image, scale: float, networks: Networks) -> Array:
    """At the picture's own size."""
    size = picture.shape[1::-1]
    marked = np.zeros(picture.shape[:2], bool)
    for window in Window.tiles(picture, scale / Window.tiles(picture, 1)[0].scale):
        arms = cv2.resize(networks.run(find_cards(window.cut(picture))).arms, FINDER_SIZE)
        marked |= cv2.warpAffine(arms, window.to_picture[:2], size) > 127
    return marked
