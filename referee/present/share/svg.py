"""Writes shapes as SVG, for the browser that opens a report or a replay page to paint."""

from base64 import b64encode
from html import escape

import cv2

from referee.present.replay.lettering import ems
from referee.present.replay.replay import Replay
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Patch, Shape, Still
from referee.store.clips import as_jpeg

_FINER, _QUALITY = 1.25, 72  # of a still: pixels to a unit at most, and its JPEG's


def svg(drawing: Drawing, replay: Replay | None = None) -> str:
    """Its stills come from the replay."""
    inside = "".join(
        _still(one, replay) if replay and isinstance(one, Still) else element(one) for one in drawing.shapes
    )
    box, about = f"0 0 {drawing.width:g} {drawing.height:g}", escape(drawing.description)
    return f'<svg class="drawing" viewBox="{box}" role="img" aria-label="{about}">{inside}</svg>'


def element(shape: Shape) -> str:
    match shape:
        case Patch((x, y, width, height), fill, radius):
            return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" fill="{fill}"/>'
        case Disc((x, y), radius, fill):
            return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"/>'
        case Outline(points, stroke, width, fill, closed, dashed, False):
            path = "M" + " ".join(f"{x:g},{y:g}" for x, y in points) + "z" * closed
            dashes = f' stroke-dasharray="{width * 2.5:g}"' * dashed
            colours = f'fill="{fill or "none"}" stroke="{stroke or "none"}"'
            return f'<path d="{path}" {colours} stroke-width="{width:g}"{dashes}/>'
        case Label():
            return _label(shape)
    raise ValueError(f"Only a screen can draw {shape}.")


def address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _label(label: Label) -> str:
    (x, y), long = label.at, ems(label.text) or 1
    size = round(min(label.size, label.widest / long) if label.widest else label.size, 1)
    tag = ""
    if label.ground:
        x += size * long * (1 - ("start", "middle", "end").index(label.anchor)) / 2
        area = round(x - size * (long / 2 + 0.3), 1), round(y - size * 0.66, 1), size * (long + 0.6), size * 1.32
        tag = element(Patch(area, label.ground, size * 0.3))
    look = f'font-size="{size:g}" fill="{label.colour}" text-anchor="{"middle" if tag else label.anchor}"'
    weight = ' font-weight="600"' * label.bold
    return f'{tag}<text x="{x:g}" y="{y + size * 0.36:.1f}" {look}{weight}>{escape(label.text)}</text>'


def _still(still: Still, replay: Replay) -> str:
    """Cut down to what shows. Where there is no codec, as in a browser, the frame goes in whole."""
    shown = still.crop or (0, 0, *replay.size)
    if hasattr(cv2, "imencode"):
        left, top, width, height = held = tuple(map(round, shown))
        scale = min(still.area[2] * _FINER / width, 1)
        part = replay.clip.picture(still.frame)[top : top + height, left : left + width]
        small = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        jpeg = as_jpeg(small, _QUALITY)
    else:
        held, jpeg = (0, 0, *replay.size), replay.clip.jpeg(still.frame)
    place = 'x="{:g}" y="{:g}" width="{:g}" height="{:g}" preserveAspectRatio="none"'.format
    image = f'<image {place(*held)} href="{address("image/jpeg", jpeg)}"/>'
    return f'<svg {place(*still.area)} viewBox="{" ".join(f"{edge:g}" for edge in shown)}">{image}</svg>'
