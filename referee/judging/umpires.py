"""One umpire for each game. Each needs nothing but sights."""

from typing import Protocol

from referee.errors import RefereeError
from referee.judging.california import CaliforniaUmpire
from referee.judging.cards import Known
from referee.judging.events import Event
from referee.judging.openings import Opening
from referee.judging.speed import SpeedUmpire
from referee.judging.spit.umpire import SpitUmpire
from referee.judging.standing import Standing
from referee.rules.house import Game, Rules
from referee.tracking.search import LayoutSearch
from referee.tracking.views import TableView
from referee.vision.watcher import Sight


class Umpire(Protocol):
    view: TableView | None  # None while nothing is being followed
    search: LayoutSearch

    def judge(self, sight: Sight) -> list[Event]: ...

    def take_up(self, standing: Standing) -> None: ...

    def centre_cards(self) -> list[Known]: ...

    def cards_in_play(self) -> list[Known]:
        """Those that lie face up on top."""

    def openings(self) -> list[Opening]: ...


def umpire_for(rules: Rules, a_has: int | None = None) -> Umpire:
    """`a_has` is player A's count at the first deal of Spit that will be seen."""
    if a_has is not None and (rules.game != Game.SPIT or a_has not in range(1, 52)):
        raise RefereeError(f"Cannot start player A with {a_has} cards. Give 1 to 51, and only for a match of Spit.")
    match rules.game:
        case Game.SPIT:
            return SpitUmpire(rules, a_has)
        case Game.SPEED:
            return SpeedUmpire(rules)
        case Game.CALIFORNIA:
            return CaliforniaUmpire()
