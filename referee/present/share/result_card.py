"""A whole match as one picture, sized to be read on a phone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.match.highlights import runs
from referee.match.numbers import counted
from referee.match.state import MatchState
from referee.match.statistics import figures
from referee.present.outcome import has_result, headline, how_it_ended
from referee.present.reference import NAMES
from referee.present.share.counts import Count, labelled_counts
from referee.present.share.layout import name_lines, within
from referee.present.views.palette import FELT, GOLD, INK, LINE, NIGHT, PANEL, PLAYERS, SOFT
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Patch, Shape
from referee.present.words import Names, who
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.store.saved import SavedMatch

_WIDTH, _MARGIN, _ROW = 1080, 60, 104
_MIDDLE, _INSIDE = _WIDTH // 2, _WIDTH - 2 * _MARGIN
_SMALL = 38  # 14 points on a phone
_CHART_HEIGHT = 440


class Row(NamedTuple):
    title: str
    values: Sequence[float | None]
    form: str = "{:.0f}"
    is_time: bool = False  # the shorter one has the longer bar

    @property
    def shown(self) -> list[str]:
        return ["\N{EN DASH}" if value is None else self.form.format(value) for value in self.values]


def rows(state: MatchState, game: Game) -> list[Row]:
    """A figure that neither player has is left out."""
    both, made = list(figures(state).values()), runs(state)
    longest = [next((len(run.calls) for run in made if run.calls[0].event.player == one), None) for one in Player]
    found = [
        Row("Cards played", [one.plays for one in both]),
        Row("Cards a minute", [one.plays_a_minute for one in both]),
        Row("Best run", longest),
        Row("Fouls", [one.fouls for one in both]),
    ]
    if game == Game.SPIT:
        best = [min(one.reactions_ms) / 1000 if one.reactions_ms else None for one in both]
        found += [
            Row("Slaps won", [one.slaps_won for one in both]),
            Row("Fastest slap", best, "{:.2f} s", is_time=True),
        ]
    return [row for row in found if any(value is not None for value in row.values)]


def result_card(match: SavedMatch, names: Names, *, with_chart: bool = True) -> Drawing:
    state, game = match.state(), match.rules.game
    result, how = headline(state, names), how_it_ended(state)
    shapes: list[Shape] = [
        Patch((0, 0, _WIDTH, 350), FELT),
        Label((_MIDDLE, 62), occasion(match), _SMALL, SOFT, bold=False),
        *name_lines(result, (_MIDDLE, 178), 116, GOLD if has_result(state) else INK, _INSIDE),
        Label((_MIDDLE, 300), how, 46, INK, bold=False, widest=_INSIDE),
        *_seats(state, names),
    ]
    top = 690
    for row in rows(state, game):
        shapes += _row(row, top)
        top += _ROW
    if with_chart and len(counts := labelled_counts(state)) > 2:  # two points say no more than the score does
        shapes += within(chart(counts, game), (_MARGIN, top + 24, _INSIDE, _CHART_HEIGHT))
        top += 24 + _CHART_HEIGHT
    shapes.append(Label((_MIDDLE, top + 52), f"Match {match.number}  ·  Spit Referee", _SMALL - 2, SOFT, bold=False))
    ground = Patch((0, 0, _WIDTH, top + 100), NIGHT)
    return Drawing(_WIDTH, top + 100, (ground, *shapes), f"The result card. {result}. {how}.", tallest=360)


def occasion(match: SavedMatch) -> str:
    return f"{NAMES[match.rules.game]}  ·  {match.started.day} {match.started:%B %Y}"


def chart(counts: list[Count], game: Game) -> Drawing:
    """Each player's cards as the match went on. The second player's line is dashed."""
    title = "Cards by round" if game == Game.SPIT else "Cards by count"
    shapes: list[Shape] = [
        Patch((0, 0, _INSIDE, _CHART_HEIGHT), PANEL, 28),
        Label((_INSIDE / 2, 44), title, _SMALL, SOFT, bold=False),
    ]
    held = [cards for count in counts for cards in count.cards.values()]
    fewest, spread, last = min(held), max(max(held) - min(held), 8), len(counts) - 1
    xs = [80 + (_INSIDE - 160) * (number / last if last else 0.5) for number in range(len(counts))]

    def y(cards: int) -> float:
        return 310 - (cards - fewest) / spread * 176

    for player in Player:
        points = tuple((x, y(count.cards[player])) for x, count in zip(xs, counts, strict=True))
        shapes.append(Outline(points, PLAYERS[player], 6, dashed=player == Player.B))
        shapes += [Disc(point, 9, PLAYERS[player]) for point in points]
    every = (len(counts) + 7) // 8
    for number in (*range(0, last - every + 1, every), last):
        label, cards = counts[number]
        shapes.append(Label((xs[number], 404), label, _SMALL - 2, SOFT, bold=False))
        for player, side in zip(sorted(Player, key=lambda one: -cards[one]), (-1, 1), strict=True):
            shapes.append(
                Label((xs[number], y(cards[player]) + side * 38), str(cards[player]), _SMALL - 2, PLAYERS[player])
            )
    return Drawing(_INSIDE, _CHART_HEIGHT, tuple(shapes), title)


def _seats(state: MatchState, names: Names) -> Iterator[Shape]:
    width = _INSIDE / 2 - 12
    for player, left in zip(Player, (_MARGIN, _MIDDLE + 12), strict=True):
        middle, cards = left + width / 2, state.cards[player]
        if player == state.winner and has_result(state):
            yield Patch((left - 5, 385, width + 10, 280), GOLD, 33)
        yield Patch((left, 390, width, 270), PANEL, 28)
        yield from name_lines(who(names, player), (middle, 450), 58, PLAYERS[player], width - 32)
        yield Label((middle, 548), str(cards), 96, INK)
        unit = f"{counted(cards, 'card').split()[-1]} left{', estimated' if state.estimate else ''}"
        yield Label((middle, 620), unit, _SMALL, SOFT, bold=False)


def _row(row: Row, top: float) -> Iterator[Shape]:
    yield Label((_MIDDLE, top + 40), row.title, 40, SOFT, bold=False)
    lengths = [1 / value if value and row.is_time else value for value in row.values]
    most, reach = max(value or 0 for value in lengths), _INSIDE / 2 - 6
    for player, value, shown, side in zip(Player, lengths, row.shown, (-1, 1), strict=True):
        inner = _MIDDLE + side * 6
        yield Label((inner + side * reach, top + 38), shown, 54, INK, anchor="start" if side < 0 else "end")
        for part, colour in ((1.0, LINE), (value / most if value else 0.0, PLAYERS[player])):
            if length := part and max(reach * part, 14):
                yield Patch((min(inner, inner + side * length), top + 74, length, 14), colour, 7)
