"""Small charts. Each is sized for a phone, and has its values written on it."""

from collections.abc import Sequence
from dataclasses import replace

from referee.match.rounds import Round
from referee.present.records import Trend
from referee.present.views.palette import GOLD, INK, LINE, PLAYERS, SOFT
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Patch, Point, Shape
from referee.present.words import Names, who
from referee.rules.cards import Player

_WIDTH, _TEXT = 340, 13
_WIDEST_BAR = 56


def bars(trend: Trend) -> Drawing:
    """The latest is on the right, in gold."""
    pitch, latest = min(_WIDTH / len(trend.values), _WIDEST_BAR), len(trend.values) - 1
    shapes, left = [_axis(90)], (_WIDTH - pitch * len(trend.values)) / 2
    for n, (part, label) in enumerate(zip(trend.heights(), trend.labels, strict=True)):
        colour, ink = (GOLD, INK) if n == latest else (SOFT, SOFT)
        shapes += _bar(left + (n + 0.5) * pitch, pitch, 0.62, part, label, colour, ink)
    return Drawing(_WIDTH, 92, tuple(shapes), f"{trend.title}: {', '.join(trend.labels)}", tallest=124)


def paired_bars(a: Trend, b: Trend, names: Names) -> Drawing:
    """Two players' figures from the same matches, in their colours."""
    pitch, top = min(_WIDTH / len(a.values), 1.5 * _WIDEST_BAR), max(a.top, b.top)
    shapes, told, left = [_axis(90)], [], (_WIDTH - pitch * len(a.values)) / 2
    for player, trend, side in ((Player.A, a, 0.28), (Player.B, b, 0.72)):
        for n, (part, label) in enumerate(zip(trend.heights(top), trend.labels, strict=True)):
            shapes += _bar(left + (n + side) * pitch, pitch * 0.46, 0.86, part, label, PLAYERS[player], PLAYERS[player])
        told.append(f"{who(names, player)}: {', '.join(trend.labels)}.")
    return Drawing(_WIDTH, 92, tuple(shapes), " ".join([f"{a.title}.", *told]), tallest=124)


def cards_by_round(rounds: Sequence[Round], names: Names) -> Drawing | None:
    """A line for each player, from the first deal on. None until there is a line to draw."""
    first = rounds[0].start if rounds else None
    counts = [(0, first.cards)] if first and first.cards and rounds[0].count and rounds[0].count.deals else []
    counts += [(one.number, one.cards) for one in rounds if one.cards]
    if len(counts) < 2:
        return None
    top = max(count for _, cards in counts for count in cards.values()) or 1
    left, right, foot, every = 30, _WIDTH - 30, 132, (len(counts) + 8) // 9

    def place(n: int, count: int) -> Point:
        return left + n * (right - left) / (len(counts) - 1), foot - 6 - count / top * 96

    shapes = [_axis(foot)]
    for n, (number, _) in enumerate(counts):
        if n % every == 0:
            shapes.append(Label((place(n, 0)[0], foot + 12), str(number or "Deal"), _TEXT - 1, SOFT, bold=False))
    for player, colour in PLAYERS.items():
        points = tuple(place(n, cards[player]) for n, (_, cards) in enumerate(counts))
        shapes += [Outline(points, colour, 2.5), *(Disc(point, 3.5, colour) for point in points)]
        for n, x in ((0, left - 16), (-1, right + 16)):
            own, other = counts[n][1][player], counts[n][1][player.opponent]
            is_above = (own, player == Player.A) > (other, player == Player.B)
            apart = max(_TEXT + 1 - abs(own - other) / top * 96, 0) / 2  # or two near counts would overprint
            shapes.append(Label((x, points[n][1] + (-apart if is_above else apart)), str(own), _TEXT, colour))
        name = Label((0, 8), who(names, player), _TEXT + 1, colour, anchor="start", widest=_WIDTH / 2 - 8)
        shapes.append(name if player == Player.A else replace(name, at=(_WIDTH, 8), anchor="end"))
    told = "; ".join(f"{who(names, p)}: {', '.join(str(cards[p]) for _, cards in counts)}" for p in Player)
    return Drawing(_WIDTH, foot + 22, tuple(shapes), f"Cards held after each round. {told}", tallest=200)


def _axis(y: float) -> Shape:
    return Patch((0, y, _WIDTH, 2), LINE, 1)


def _bar(x: float, room: float, fill: float, part: float | None, label: str, colour: str, ink: str) -> list[Shape]:
    tall = (part or 0) * 68
    bar = [Patch((x - room * fill / 2, 90 - tall, room * fill, tall), colour, min(3, tall / 2))] if tall >= 1 else []
    return [*bar, Label((x, 80 - tall), label, _TEXT, ink, widest=room - 2)]
