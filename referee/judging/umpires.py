"""One umpire for each game."""

from referee.errors import RefereeError
from referee.judging.california import CaliforniaUmpire
from referee.judging.speed import SpeedUmpire
from referee.judging.spit.umpire import SpitUmpire
from referee.judging.umpire import Umpire
from referee.rules.cards import DECK
from referee.rules.house import Game, Rules


def umpire_for(rules: Rules, a_has: int | None = None) -> Umpire:
    """`a_has` is player A's count at the first deal of Spit that will be seen."""
    if a_has is not None and (rules.game != Game.SPIT or a_has not in range(1, len(DECK))):
        raise RefereeError(f"Cannot start player A with {a_has} cards. Give 1 to 51, and only for a match of Spit.")
    match rules.game:
        case Game.SPIT:
            return SpitUmpire(rules, a_has)
        case Game.SPEED:
            return SpeedUmpire(rules)
        case Game.CALIFORNIA:
            return CaliforniaUmpire(rules)
