"""How each player has played."""

from statistics import median

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import panel, row
from mobile.app.widgets.text import Text
from referee.match.state import MatchState
from referee.match.statistics import Figures, figures
from referee.present.words import Names, who
from referee.rules.cards import Player
from referee.rules.house import Game


def figures_table(state: MatchState, names: Names, game: Game) -> Widget:
    columns = [_cells(one, game) for one in figures(state).values()]

    def line(heading: str, *cells: Text) -> Widget:
        label = Text(heading, 15, theme.SOFT, one_line=True)
        label.size_hint_x = 1.4
        return row(label, *cells, gap=4)

    heads = [Text(who(names, p), 15, theme.PLAYERS[p], bold=True, align="center", one_line=True) for p in Player]
    lines = [
        line(name, *(Text(cells[name], 17, bold=True, align="center") for cells in columns)) for name in columns[0]
    ]
    return panel(line("This match", *heads), *lines, gap=6)


def _cells(one: Figures, game: Game) -> dict[str, str]:
    pace = "-" if one.plays_a_minute is None else f"{one.plays_a_minute:.0f}"
    cells = {"Cards played": str(one.plays), "Cards a minute": pace, "Fouls": str(one.fouls)}
    if game == Game.SPIT:
        reaction = f"{median(one.reactions_ms) / 1000:.2f} s" if one.reactions_ms else "-"
        cells |= {"Missed plays": str(one.missed_plays), "Slaps won": str(one.slaps_won), "Time to slap": reaction}
    return cells
