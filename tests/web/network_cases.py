"""Pictures for the networks, on which the browser and the desktop must agree."""

import cv2
import numpy as np

from referee.vision.coding import INPUT_SIZES
from referee.vision.steps import Question
from tests.media import demo_frames

ASK = """async (asked) => {
  const { networks } = await import(location.href);
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const answers = await networks.ask(asked.map(([network, shape, text]) => ({ network, shape, pixels: bytes(text) })));
  return answers.map(({ shape, values }) => [shape, [...values]]);
}"""


def questions():
    """A rendered table and parts of it, and then specks that go out of range, and a blank."""
    (table,), chance, asked = demo_frames(1 / 30), np.random.default_rng(0), []
    for network, size in INPUT_SIZES.items():
        shape = (*size[::-1], 3)
        specks = np.uint8(255) * (chance.random(shape) < 0.02)
        parts = [table, table[200:400, 400:600]]
        pictures = [*(cv2.resize(part, size) for part in parts), specks, ~specks, np.full(shape, 255, np.uint8)]
        asked += [Question(network, picture) for picture in pictures]
    return asked
