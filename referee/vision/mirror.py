"""Some front cameras mirror their picture. The cards give it away, since their indices read backwards."""

from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.detections import Look

_FEWEST_CARDS = 4
_AGREED = 0.7
_LOOKS = 2
_PLAINLY = 3.0  # a logit. Speed shows only two faces, so two that are this sure will do


class Mirror:
    def __init__(self) -> None:
        self.is_mirrored = False
        self._backwards = 0

    def watch(self, look: Look) -> bool:
        """`look` is of the picture as it has been turned back so far. True if that has just proved wrong."""
        faces = [r for r in look.readings if r.kind == Kind.FACE and r.clear > 0.85 and r.confidence > 0.6]
        backwards = sum(bool(reading.logits[coding.MIRRORED] > 0) for reading in faces)
        self._backwards = self._backwards + 1 if backwards >= max(_FEWEST_CARDS, _AGREED * len(faces)) else 0
        is_plain = len(faces) >= 2 and all(reading.logits[coding.MIRRORED] > _PLAINLY for reading in faces)
        if self._backwards < _LOOKS and not is_plain:
            return False
        self.is_mirrored, self._backwards = not self.is_mirrored, 0
        return True
