"""A slap on one sheet: for each hand the frame before and the frame after it came down, and the sound beneath."""

from bisect import bisect_left
from collections.abc import Callable

import cv2
import numpy as np

from referee._arrays import Image
from referee.capture.frames import SAMPLE_RATE
from referee.judging.events import Event
from referee.match.store.clips import Clip
from referee.present.replay.drawing import HANDS, label
from referee.present.replay.evidence import margin

_WIDTH, _PANEL_HEIGHT, _SOUND_HEIGHT, _GAP = 1280, 360, 200, 4
_AROUND_S = 0.14
_PAPER, _INK, _FAINT = (32, 28, 26), (235, 235, 235), (80, 74, 70)


def photo_finish(slap: Event, clip: Clip, picture: Callable[[int], Image]) -> Image:
    rows = []
    for contact in slap.evidence.contacts:
        after = min(max(bisect_left(clip.times, contact.t), 1), len(clip.times) - 1)
        panels = []
        for frame in (max(after - 1, 0), after):
            panel, ms = _panel(picture(frame)), round((clip.times[frame] - contact.t) * 1000)
            when = f"{-ms} ms before" if frame < after else f"{ms} ms after"
            label(panel, f"{when} {contact.player} comes down", (0, 0), HANDS[contact.player], 17)
            panels.append(cv2.copyMakeBorder(panel, _GAP, _GAP, _GAP, _GAP, cv2.BORDER_CONSTANT, value=_PAPER))
        rows.append(np.hstack(panels))
    return np.vstack([*rows, _timeline(slap, clip)])


def _panel(picture: Image) -> Image:
    """The middle of the close view, which is where the piles are."""
    across = _WIDTH // 2 - 2 * _GAP
    scale = max(across / picture.shape[1], _PANEL_HEIGHT / picture.shape[0])
    size = (max(round(picture.shape[1] * scale), across), max(round(picture.shape[0] * scale), _PANEL_HEIGHT))
    left, top = (size[0] - across) // 2, (size[1] - _PANEL_HEIGHT) // 2
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)[top:, left:][:_PANEL_HEIGHT, :across].copy()


def _timeline(slap: Event, clip: Clip) -> Image:
    strip: Image = np.full((_SOUND_HEIGHT, _WIDTH, 3), _PAPER, np.uint8)
    contacts, knocks, middle = slap.evidence.contacts, slap.evidence.knocks, _SOUND_HEIGHT // 2
    moments = [*(contact.t for contact in contacts), *knocks]
    start, end = min(moments) - _AROUND_S, max(moments) + _AROUND_S

    def x(t: float) -> int:
        return round((t - start) / (end - start) * _WIDTH)

    for t in clip.times:
        cv2.line(strip, (x(t), 44), (x(t), _SOUND_HEIGHT - 44), _FAINT)
    if clip.sound:
        edges = np.linspace(start - clip.sound.t, end - clip.sound.t, _WIDTH + 1) * SAMPLE_RATE
        columns = np.split(np.abs(clip.sound.samples), np.maximum(edges, 0).astype(int))[1:-1]
        peaks = np.array([column.max(initial=0) for column in columns])
        for column, peak in enumerate((peaks / max(peaks.max(), 0.01) * 50).round().astype(int).tolist()):
            cv2.line(strip, (column, middle - peak), (column, middle + peak), _INK)
    # Sound and picture may be out of step, so a race that was timed by sound is marked on the sound.
    for side, (contact, t) in enumerate(zip(contacts, knocks or moments, strict=False)):
        colour, blur = HANDS[contact.player], (slap.uncertainty_ms or 0) / 2000
        band = cv2.rectangle(strip.copy(), (x(t - blur), 36), (x(t + blur), _SOUND_HEIGHT - 44), colour, -1)
        strip = cv2.addWeighted(band, 0.45, strip, 0.55, 0)
        cv2.line(strip, (x(t), 36), (x(t), _SOUND_HEIGHT - 44), colour, 2)
        label(strip, str(contact.player), (x(t) - 30 * (side == 0), 4), colour, 17)
    legend = "Grey lines are frames." if clip.sound else "No sound was recorded. Grey lines are frames."
    label(strip, f"{margin(slap)} {legend}", (4, _SOUND_HEIGHT - 38), _PAPER, 17)
    return strip
