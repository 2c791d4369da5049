"""How simulated players behave. Numbers from 0 to 1 are chances at each opportunity."""

from dataclasses import dataclass

from datasets.play.manner import Manner


@dataclass(frozen=True)
class Habits:
    pace: float = 1.0  # above 1 is faster
    edge: float = 0.0  # how much more often A is the one who gets to play; below 0 favours B
    fouls: float = 0.07  # an illegal card
    slips: float = 0.0  # any other foul, or something that draws a notice
    misdeals: float = 0.0
    takes_back: float = 0.7  # a foul is put right
    races: float = 0.25  # a too-late card, when the opponent has one that fits
    pauses: float = 0.02  # both sit still with a move open
    either_pile: float = 0.0  # each spits onto the pile that is usually the other's
    wrong_piles: float = 0.0  # each takes the pile that the other has earned
    reserves_in_view: bool = True
    slap_margin_s: float = 0.08
    shuffle_s: float = 4.0
    # Bursts of three cards a second, reserves in the off hand, a second hand at rest, raised arms, fanned
    # stockpiles, piles that drift and get squared up, hands that bounce off a slap, and chatter.
    messy: bool = False
    natural: bool = False  # as people play, each in a `Manner` of their own; `messy` is then ignored
    manners: tuple[Manner, Manner] | None = None  # A's and B's in natural play, which are otherwise by chance
    from_the_deal: bool = False  # Spit's first deal is shown too
