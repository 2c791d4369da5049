"""Decks from Debian's gnome-cards-data, rasterised once into the user's cache."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from platformdirs import user_cache_path

from referee.capture.arrays import Image

WIDTH, HEIGHT = 160, 224
SOURCE = Path("/usr/share/aisleriot/cards")
CACHE = user_cache_path("spit-referee")
INSTALL = "apt-get install gnome-cards-data librsvg2-bin"

# The English pattern is what most tables play with, so it is listed on its own and drawn more often.
ENGLISH = ("anglo", "anglo_bitmap", "anglo_modern", "anglo_poker", "gnomangelo_bitmap")
OTHERS = (
    "ancient_french", "anglo_modern_4_color", "atlasnye", "bellot", "berlin",
    "dondorf", "orell", "paris", "plastic", "rheinland",
)  # fmt: skip
# Their indices or suits are unlike those of an ordinary deck.
PORTRAITS_ONLY = ("guyenne-classic", "ornamental", "slavic_costumes", "swiss-xvii", "tango", "tarocco")
HELD_OUT = ("tigullio", "neoclassical", "lattmann")
JOKER, BACK = 52, 54


def available() -> bool:
    """A copy of the cache will do, on a machine where nothing can be installed."""
    is_cached = all((CACHE / f"{name}.png").exists() for name in (*ENGLISH, *OTHERS, *PORTRAITS_ONLY, *HELD_OUT))
    return is_cached or (SOURCE.is_dir() and shutil.which("rsvg-convert") is not None)


@cache
def _sheet(name: str) -> Image:
    cached = CACHE / f"{name}.png"
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as folder:  # several renderers may race to make it
            made = Path(folder, cached.name)
            size = ["-w", str(13 * WIDTH), "-h", str(5 * HEIGHT)]
            subprocess.run(["rsvg-convert", "-b", "white", *size, "-o", made, SOURCE / f"{name}.svgz"], check=True)
            made.replace(cached)
    return np.asarray(cv2.imread(str(cached)))


def picture(name: str, index: int) -> Image:
    """One card of a deck, without the black outline that only screen decks have."""
    row, column = divmod(index, 13)
    card = _sheet(name)[row * HEIGHT : (row + 1) * HEIGHT, column * WIDTH : (column + 1) * WIDTH].copy()
    inside = np.zeros((HEIGHT, WIDTH), np.uint8)
    inside[4:-4, 10:-10] = inside[10:-10, 4:-4] = 1
    card[inside == 0] = np.percentile(card[8:-8:4, 8:-8:4].reshape(-1, 3), 97, axis=0)
    return card
