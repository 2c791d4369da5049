"""The lessons for each game, in the words of its house rules."""

from dataclasses import dataclass
from enum import Enum, auto

from referee.coaching.examples import FAR_RESERVE, LEFT, OWN_RESERVE, RIGHT, Example, slot
from referee.judging.events import Event
from referee.rules.cards import Player
from referee.rules.house import Game, Rules, SlapRule
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import EVEN


class Step(Enum):
    GOAL = auto()
    ONE_HAND = auto()
    DEAL = auto()
    TOPS = auto()
    SPIT = auto()
    PLAY = auto()
    ACE = auto()
    TURN_UP = auto()
    SLOT = auto()
    STALEMATE = auto()
    END = auto()
    FIRST = auto()
    TAKE = auto()
    LEFTOVERS = auto()
    SHUFFLE = auto()
    DEAL_AGAIN = auto()


# The camera cannot tick these off: they are read, before the round and after it.
FOREWORD = Step.GOAL, Step.ONE_HAND
AFTERWARDS = Step.FIRST, Step.TAKE, Step.LEFTOVERS, Step.SHUFFLE, Step.DEAL_AGAIN


@dataclass(frozen=True)
class Lesson:
    step: Step
    title: str
    text: str
    example: Example


_SIDES = (-2.4, 0.0), (2.4, 0.0)


def lessons(rules: Rules) -> list[Lesson]:
    return {Game.SPIT: _spit, Game.SPEED: _speed, Game.CALIFORNIA: _california}[rules.game](rules)


def between_rounds(rules: Rules) -> dict[Step, tuple[str, str]]:
    """The title and the text of each step, for the tutorial and the round screen alike."""
    takes = {
        SlapRule.SMALLER: "The first to slap takes the smaller pile.",
        SlapRule.TOUCHED: "The first to slap takes the pile they touched.",
        SlapRule.FINISHER_CHOOSES: "Whoever chose a pile takes it. After a race, the first to slap takes the smaller.",
    }[rules.slap]
    return {
        Step.TAKE: ("Take your pile", f"{takes} Their opponent takes the other."),
        Step.LEFTOVERS: ("Add your leftovers", "Add what is left of your own row and your reserve."),
        Step.SHUFFLE: ("Shuffle", "Shuffle all your cards together, face down."),
        Step.DEAL_AGAIN: ("Deal again", "Deal a new row and turn its tops up. Any cards left are your reserve."),
    }


def slapped_first(name: str, slap: Event) -> str:
    return f"{name} slapped first{f', by {slap.margin_ms} ms' if slap.margin_ms else ''}"


def pile_taken(count: Event, player: Player) -> str:
    """Left and right are as that player sees them."""
    assert count.piles and count.pile
    pile = count.pile if player == count.player else count.pile.other
    size, other = count.piles[pile], count.piles[pile.other]
    which = "smaller " if size < other else "larger " if size > other else ""
    return f"the {which}pile of {size}, on their {pile if player == Player.A else pile.other}" if size else "no pile"


def _goal(text: str, example: Example) -> Lesson:
    return Lesson(Step.GOAL, "The goal", f"Be the first to get rid of all your cards. {text}", example)


def _row(rules: Rules, *tops: str | None, left: str = "7S", right: str = "JD") -> Example:
    """The learner's row, under the two centre piles. A top followed by + has a card beneath it."""
    example = Example().lay(LEFT, left, under=1).lay(RIGHT, right, under=1)
    for number, top in enumerate(tops[: rules.stockpiles]):
        name, _, under = (top or "").partition("+")
        example.lay(slot(number, rules.stockpiles), f"({under})" if under else None)
        example.lay(slot(number, rules.stockpiles), name or None)
    return example


def _one_up_or_down(rules: Rules, what: str) -> list[Lesson]:
    at = [slot(number, rules.stockpiles) for number in range(rules.stockpiles)]
    colour = "Red goes on black, and black on red." if rules.alternating_colours else "Suits do not matter."
    same = ", or the same," if rules.game == Game.SPEED and rules.same_rank else ""
    play = _row(rules, "8H", "3C", "10C", "9S", "5D").play(at[0], LEFT).play(at[2], RIGHT).play(at[3], LEFT)
    ace = _row(rules, "AH", "9C", "KS", "2C", "5D", left="2S", right="7D").play(at[0], LEFT)
    ace.play(at[3] if rules.ace_low else at[2], LEFT)
    manner = "One hand, and no turns!" if rules.game == Game.SPIT else "No turns!"
    joins = "The ace is low: it joins the two, but not the king." if rules.ace_low else None
    return [
        Lesson(
            Step.PLAY,
            "Play one up or down",
            f"Lay {what} on a centre pile if it is one higher or lower{same} than the top. {colour} {manner}",
            play,
        ),
        Lesson(Step.ACE, "The ace", joins or "The ace joins both ends: it is next to the two and the king.", ace),
    ]


def _spit(rules: Rules) -> list[Lesson]:
    deal, count = deal_for(rules, EVEN), rules.stockpiles
    at, tops = [slot(number, count) for number in range(count)], ("4H", "9C", "QD", "6S", "3D")[:count]
    dealing, turning = Example().lay(OWN_RESERVE, under=sum(deal.stockpiles) + 3), Example().lay(OWN_RESERVE, under=3)
    for first in range(count):
        for spot in at[first:]:
            dealing.carry((OWN_RESERVE, spot), face=-1, seconds=0.22)
        turning.lay(at[first], f"({tops[first]})", under=first)
    for spot in at:
        turning.carry((spot, spot), seconds=0.4)
    sizes = ", ".join(map(str, deal.stockpiles[:-1])) + f" and {count}"
    stacking = " It may also go on one of your cards of the same rank." if rules.equal_rank_stacking else ""
    prize = "take" if rules.slap == SlapRule.FINISHER_CHOOSES else "slap for"
    clearing = _row(rules, None, "8H", "10C").play(at[1], LEFT).play(at[2], RIGHT).say("All gone!")
    by_hand = _row(rules, "4H", "8H", "10C", "2S", "3D").play_by_hand(at[1], LEFT).play_by_hand(at[2], RIGHT)
    return [
        _goal(f"In each round, race to play your row onto the centre piles, then {prize} the smaller pile.", clearing),
        Lesson(
            Step.ONE_HAND,
            "One hand only",
            "Play with one hand, and move one card at a time. Your other hand may hold your reserve.",
            by_hand.say("The same hand each time"),
        ),
        Lesson(
            Step.DEAL,
            "Deal the piles",
            f"Take {EVEN} cards each. Deal a row of face-down piles of {sizes} cards. The rest is your reserve.",
            dealing.say(sizes),
        ),
        Lesson(Step.TOPS, "Turn the tops up", "Turn up the top card of each of your piles.", turning),
        Lesson(
            Step.SPIT,
            "Spit!",
            'On "one, two, three, spit!" each of you turns the top card of your reserve into the middle.',
            _spitting(_row_only(rules, tops)),
        ),
        *_one_up_or_down(rules, "the top card of one of your piles"),
        Lesson(
            Step.TURN_UP,
            "Turn up the next card",
            "When a face-down card is left on top of one of your piles, turn it up.",
            _row(rules, "4H", "8D+QC", "KD", "2S", "3D").play(at[1], LEFT).say("Turn it up").carry((at[1], at[1])),
        ),
        Lesson(
            Step.SLOT,
            "Use an empty slot",
            f"Move any top card into an empty slot in your row, and turn up the card beneath.{stacking}",
            _row(rules, None, "4H", "KD+8H", "2S", "3D").say("Move it").carry((at[2], at[0])).carry((at[2], at[2])),
        ),
        Lesson(
            Step.STALEMATE,
            "The stalemate",
            "When neither of you can move, spit again from your reserves.",
            _spitting(_row(rules, "4H", "9C", "KD", "2S", "3D").say("Nobody can move").wait(1.2), "3S", "QC"),
        ),
        _the_slap(rules),
        *_after_the_slap(rules),
    ]


def _row_only(rules: Rules, tops: tuple[str, ...]) -> Example:
    example = Example()
    for number, top in enumerate(tops):
        example.lay(slot(number, rules.stockpiles), top, under=number)
    return example


def _spitting(example: Example, left: str = "7S", right: str = "JD") -> Example:
    example.lay(OWN_RESERVE, f"({left})", under=3).lay(FAR_RESERVE, f"({right})", under=3)
    for word in ("One", "One, two", "One, two, three"):
        example.say(word).wait(0.6)
    return example.say("Spit!").carry((OWN_RESERVE, LEFT), (FAR_RESERVE, RIGHT))


def _the_slap(rules: Rules) -> Lesson:
    last = slot(1, rules.stockpiles)
    example = Example().lay(LEFT, "7S", under=10).lay(RIGHT, "JD", under=2).lay(last, "8H").play(last, LEFT)
    title, text = {
        SlapRule.SMALLER: ("Slap the smaller pile", "both slap! The first hand down earns the smaller pile."),
        SlapRule.TOUCHED: ("Slap the smaller pile", "both slap! The first hand down gets the pile it touched."),
        SlapRule.FINISHER_CHOOSES: ("Choose the smaller pile", "its owner puts a hand on the pile they want."),
    }[rules.slap]
    text = f"When a row is all gone, {text}"
    return Lesson(Step.END, title, text, example.say("The smaller one!").slap(RIGHT))


def _after_the_slap(rules: Rules) -> list[Lesson]:
    at, pack, halves = [slot(n, rules.stockpiles) for n in range(rules.stockpiles)], (0.0, 0.0), _SIDES

    def piles() -> Example:
        return Example().lay(LEFT, "8H", under=10).lay(RIGHT, "JD", under=2)

    taking = piles().say("The smaller pile").gather([RIGHT], at[2]).wait(0.6)
    taking.say("The other player's").gather([LEFT], FAR_RESERVE)
    adding = Example().lay(pack, under=3).lay(at[1], "9C", under=1).lay(at[3], "KD").lay(OWN_RESERVE, under=3)
    adding.say("Your row").gather([at[1], at[3]], pack).say("Your reserve").gather([OWN_RESERVE], pack)
    shuffling = Example().lay(pack, under=10).say("Split them").carry(*[(pack, half) for half in halves * 5], face=-1)
    shuffling.say("Mix them")
    for half in halves * 5:
        shuffling.carry((half, pack), face=-1, seconds=0.16)
    dealing = Example().lay(OWN_RESERVE, under=3)
    for name in ("3D", "6S", "QD", "9C", "4H")[-rules.stockpiles :]:
        dealing.lay(OWN_RESERVE, f"({name})")
    dealing.lay(OWN_RESERVE, under=sum(range(rules.stockpiles)))
    for first in range(1, rules.stockpiles):
        for spot in at[first:]:
            dealing.carry((OWN_RESERVE, spot), face=-1, seconds=0.22)
    for spot in at:
        dealing.carry((OWN_RESERVE, spot), seconds=0.3)
    examples = {Step.TAKE: taking, Step.LEFTOVERS: adding, Step.SHUFFLE: shuffling, Step.DEAL_AGAIN: dealing}
    title, text = "Who won the slap?", "I call whose hand was first. In a match, a replay settles a close one."
    if rules.slap == SlapRule.FINISHER_CHOOSES:
        title, text = "Who chooses?", "Whoever cleared their row. You race to slap only if both are stuck for good."
    return [
        Lesson(Step.FIRST, title, text, piles().slap(RIGHT).say("First hand down")),
        *(Lesson(step, *words, examples[step]) for step, words in between_rounds(rules).items()),
    ]


def _speed(rules: Rules) -> list[Lesson]:
    dealing = Example().lay(slot(2), under=14)
    for spot in (*_SIDES * 5, LEFT, RIGHT):
        dealing.carry((slot(2), spot), face=-1, seconds=0.22)
    turning = Example().lay(LEFT, "(7S)").lay(RIGHT, "(JD)").lay(_SIDES[0], under=5).lay(_SIDES[1], under=5)
    stuck = _row(rules, "4H", "9C", "KD", "2S", "3D").lay(_SIDES[0], "(3S)", under=4).lay(_SIDES[1], "(QC)", under=4)
    last = slot(1, rules.stockpiles)
    return [
        _goal("You both play at once, onto two centre piles.", _row(rules, None, "8H").play(last, LEFT)),
        Lesson(
            Step.DEAL,
            "Deal",
            "Lay two single cards between two side piles of 5, all face down. Take 20 each, and hold 5 of them.",
            dealing,
        ),
        Lesson(
            Step.SPIT, "Start", "Turn the two single cards up together.", turning.carry((LEFT, LEFT), (RIGHT, RIGHT))
        ),
        *_one_up_or_down(rules, "a card from your hand"),
        Lesson(
            Step.STALEMATE,
            "When you are stuck",
            "Keep your hand at 5 cards. When neither can play, turn a card from each side pile onto the centre.",
            stuck.say("Both stuck").wait(1).carry((_SIDES[0], LEFT), (_SIDES[1], RIGHT)),
        ),
        Lesson(
            Step.END,
            "Win",
            "The first to play all 20 cards wins. There is no slap.",
            _row(rules, None, "8H").play(last, LEFT).say("You win!"),
        ),
    ]


def _california(_: Rules) -> list[Lesson]:
    spots = [(x, y) for y in (0.85, -0.85) for x in (-0.75, 0.75)]

    def dealt(*tops: str, pack: tuple[str, ...] = ()) -> Example:
        example = Example().lay(OWN_RESERVE, under=3 * (len(pack) != 1)).lay(FAR_RESERVE, under=3)
        for spot, top in zip(spots, tops, strict=False):
            example.lay(spot, top)
        for card in reversed(pack):
            example.lay(OWN_RESERVE, f"({card})")
        return example

    dealing = dealt(pack=("5H", "9C")).lay(FAR_RESERVE, "(5S)").lay(FAR_RESERVE, "(KD)")
    for near, far in zip(spots[:2], spots[2:], strict=True):
        dealing.carry((OWN_RESERVE, near), (FAR_RESERVE, far))
    covering = dealt("5H", "9C", "KD", "5S", pack=("2D", "JC")).say("Two fives")
    stuck = dealt("2D", "9C", "KD", "JC").say("No match").wait(1)
    for near, far in zip(spots[:2], spots[2:], strict=True):
        stuck.carry((near, OWN_RESERVE), (far, FAR_RESERVE), face=-1)
    return [
        _goal(
            "You both play at once, covering cards of the same rank.",
            dealt("5H", "9C", "KD", "5S", pack=("2D",)).carry((OWN_RESERVE, spots[0])).say("All gone!"),
        ),
        Lesson(Step.DEAL, "Deal", "Hold 26 cards each, face down. Each of you deals 2 or 4 face up.", dealing),
        Lesson(
            Step.PLAY,
            "Cover the matches",
            "When cards show the same rank, cover them from your pack. There are no turns!",
            covering.carry((OWN_RESERVE, spots[0])).carry((OWN_RESERVE, spots[3])),
        ),
        Lesson(
            Step.STALEMATE,
            "When nothing matches",
            "Put the piles on your side under your pack, and deal again.",
            stuck,
        ),
        Lesson(
            Step.END,
            "Win",
            "The first to empty their pack wins.",
            dealt("5H", "9C", "KD", "5S", pack=("2D",)).carry((OWN_RESERVE, spots[0])).say("You win!"),
        ),
    ]
