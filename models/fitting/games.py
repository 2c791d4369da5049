"""The games that the judge's tables are fitted to. No benchmark uses their seeds, their decks or all their habits."""

from benchmarks.material import People, Trial
from datasets.render import hand_photos
from referee.rules.house import Game

_FIRST_CARDS = (26, 26, 18, 13, 40, 26, 9, 35)  # so that short deals and wins come up
_FILMED = {Game.SPIT: 24, Game.SPEED: 10, Game.CALIFORNIA: 6}
_ON_PAPER = {Game.SPIT: 16, Game.SPEED: 24, Game.CALIFORNIA: 24}
_SLOW = {Game.SPIT: 16, Game.SPEED: 4}
_ROUNDS = 4


def trials() -> list[Trial]:
    filmed = [
        Trial(game, 60_000 + n, People.FITTED, networks=True, hands=hand_photos.FOLDER)
        for game, games in _FILMED.items()
        for n in range(games)
    ]
    on_paper = [
        Trial(game, 61_000 + n, People.FITTED, rounds=_ROUNDS, cards=_FIRST_CARDS[n // 2 % len(_FIRST_CARDS)])
        if game == Game.SPIT
        else Trial(game, 61_000 + n, People.FITTED)
        for game, games in _ON_PAPER.items()
        for n in range(games)
    ]
    slow = [Trial(game, 62_000 + n, People.FITTED, is_slow=True) for game, games in _SLOW.items() for n in range(games)]
    return on_paper + filmed + slow
