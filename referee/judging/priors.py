"""Every belief that the decoder holds before it sees the table.

A story's weight is the product of one of these for each thing that happened, times how well the tracks fit it.
They are rough chances, and only their ratios matter.
"""

# What players do with a card.
PLAY = 0.4  # a card that fits is soon played
ILLEGAL = 0.03  # about one card in fifteen that reaches the centre, among careless players
ILLEGAL_AGAIN = 0.1  # times that, on top of another, when one misreading of that card would make both legal
TOO_LATE = 0.3  # both were going for the same pile
MOVE = 0.2  # to an empty slot, or onto an equal rank where the house allows it
ROW_ON_A_PILE = 0.03  # however close the rows lie, nobody lets a stockpile overlap a centre pile
BOTH_HANDS = 0.03  # one player lays two cards at the same moment
FOUL = 0.02  # any other breach
TAKE_BACK = 0.5  # a card that does not stand
TAKE_BACK_GOOD = 0.002  # hardly anyone takes back a good card
SPIT = 0.7  # when nothing can be played
SPIT_EARLY = 0.02  # when something can
CHANGE_PILE = 0.1  # each player keeps spitting onto the same pile, the more surely the longer they have done so
TURN = (1e-3, 0.06, 0.5)  # in Speed, a card from a side pile: at once, after a short pause, and after a long one
OVERLOOKED = 0.25  # in Speed, a card is played after a pause that is long enough to be stuck twice over
TURN_TOO = 3.0  # the other player's, at the same moment; two plays seldom land so close together
GATHER = 0.02  # in California Speed, one pile is put on another
DEALT_ON = 0.1  # in California Speed, a card apart from every pile starts another, where the deal seemed to be whole
MISCOUNT = 0.003  # a row or a reserve is not as deep as the count says

# What the camera misses.
NUDGED = 0.05  # a card is pushed far enough to get a new track
DRAGGED = 0.15  # a covered card is moved as the one on it is taken back
SHOWS_AGAIN = 0.01  # a covered card is read from under newer ones
SHOWS_ALONE = 3e-4  # the same, for a while and whole, with no sign of the card that lies on it
STILL_SHOWING = 0.002  # a card has left its place, although it was seen there afterwards
HIDDEN = 0.25  # a card has left a slot that is under an arm, against one that is seen to be gone
NEVER_READ = 0.15  # a card is turned up and taken away, all under the hand
UNSEEN_IN_A_ROUND = 5  # so many of a player's cards may be played under a head
NEVER_LET_GO = 0.03  # a card is laid and taken back, and seems to be in the same fingers throughout
HAND_UNSEEN = 0.2  # the arm mask misses some hands
SEEMS_BARE = 0.05  # a sleeve over a pile is taken for bare table, or bare table goes unseen
LOST = 0.03  # a card leaves its slot and is not seen again
MATCH_MISREAD = 0.01  # players who cover a pile, long after nothing seemed to match, see a pair that we misread
ONLY_GLIMPSED = 0.1  # a new card comes to rest, and is covered before it has been seen twice
NEVER_LANDS = 0.1  # a card from a hidden hand is plainly read on its way, and not where it comes down
LANDS_UNREAD = 0.005  # in Speed, such a card comes down on one so like it that it gets no track of its own
STRAY = 5e-5  # a card lies in the centre, and nothing explains it
BARE_OR_BACK = (6, 40, 300)  # the odds that a slot is as it looks: at a glance, for a moment, and for longer

# What the reader gets wrong, surely and every time that it sees the card.
RANK_SLIP = 2e-4  # for each other rank
COURT_SLIP = 6e-4  # jacks, queens and kings differ in little but a letter
COURT_DOUBT = 10  # times the chance that the reader itself gives to another court card
SUIT_SLIP = 0.004  # for the other suit of the same colour, and a tenth of that for the other colour
READ_TWO_WAYS = 0.01  # a card that was plainly read as another on its way is misread where it lies
MUDDLED = 0.12  # for each other court card or rank, once this deck is known to mislead the reader

# When to speak. A false foul costs far more than a missed one, and a late play costs almost nothing.
SURE = 0.9
SURE_OF_A_PLAY = 0.95  # it may yet turn out to have lost a race
STUCK = 0.8  # a false stalemate blames nobody
BROUGHT = 0.15  # with less sign of a hand than this, a card is not blamed
CLEARED = 4  # odds; the players do not wait to slap
OWNERS_IN_DOUBT = 0.12  # cards that may be missed, or counted to the wrong player, before the count is an estimate
OUT_BY = 2  # cards, by which an estimated count is often wrong
ALWAYS_IN_DOUBT = 0.04  # the arms leave this much room for an unseen card, or the other player, even in plain cases
OVERTURNED = 0.03  # a call that falls below this is withdrawn
# A false win ends the match, so a last card must stand for a while. An estimate wins nothing by itself.
STANDS_S = 1.5  # on an exact count
STANDS_ANYWAY_S = 4.5  # the same, where cards still show on that side, as jokers that were put aside do
EMPTY_HANDED_S = 2.0  # on an estimate, once a hand that was always in view has held nothing for this long
PLAYS_ON_S = 0.8  # a card that was on its way lands within this long of the winning one
SECOND_THOUGHTS_S = 0.9  # a foul other than an illegal card rests on more that is unseen, and so waits this long
PATIENCE_S = 1.3  # then the likelier story is told, unless it blames someone
LIKELIER = (0.5, 0.85)  # the second is for a device that looks seldom, and so misses what would part the stories
BLAME_PATIENCE_S = 2.5  # then the referee says that it could not follow


def unseen(hidden_s: float) -> float:
    """That a card came and was covered while its pile was out of sight for that long."""
    return min(max((hidden_s - 0.05) / 0.8, 0.02), 0.6)


def unseen_stranger(hidden_s: float) -> float:
    """The same for a card that was not known to be on its way. One play alone hides a pile for half a second."""
    return min(max((hidden_s - 0.45) / 3, 0.001), 0.5)


def left_unseen(strays: int) -> float:
    """That a card left one stockpile unseen. Each card in the centre that nothing explains came from somewhere."""
    return min(LOST + 0.2 * strays, 0.6)


def raced(over_s: float) -> float:
    """That a card was within the time allowed for a race, when it seemed that far over. It may be seen a look late."""
    return min(max(1 - over_s / 0.1, 0), 1)


def stuck(by_the_cards: float, idle_s: float) -> float:
    """That there is no move, once nobody has made one for that long. A card that fits is mostly played in a second.

    Players do overlook moves, so no pause lifts a chance from under a half to over `STUCK`.
    """
    odds = by_the_cards * min(max(1 + 5 * (idle_s - 0.8), 1), 4)
    return odds / (odds + 1 - by_the_cards)


def laid_first(by_the_arms: float, hidden_s: float) -> float:
    """The odds that a player's card lies unseen under a new one. Two cards hide a pile for a third of a second."""
    chance = min(by_the_arms, 0.9) * min(max(hidden_s, 0) / 0.33, 1) ** 2
    return max(chance / (1 - chance), 4e-4)


def came_by(under: float) -> float:
    """How much likelier it is that a known card was laid unseen, once its owner's hand has been over that pile."""
    return 1 + 8 * under


def from_the_side(turned: float) -> float:
    """How well the arms fit a card from a side pile, against one from a hand. About one card in six is such."""
    return min(max(5 * turned / (1.001 - turned), 0.03), 10)


def no_hand(brought: float) -> float:
    """How well the arms fit a card that only showed again. About one new track in ten is of such a card."""
    return min(10 * (1 - brought) + 0.05, 1)


def phantom(weight: float, let_go: bool, age_s: float) -> float:
    """That a track is no card coming to rest: one passing in a hand, or part of one that is misread."""
    if let_go:
        return max(0.01 * 0.15 ** (weight - 1.5), 2e-5)
    return 0.4 if age_s < 0.5 else max(0.4 * 0.3**weight, 0.04)
