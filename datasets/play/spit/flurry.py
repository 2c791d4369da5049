"""A turn of natural play: both players at once, in bursts, with fouls and races in the thick of them."""

from datasets.play.rulings import is_too_late
from datasets.play.script import Hand
from datasets.play.spit.board import Board
from datasets.tables.spit import TakeBack, apply, check
from referee.present.causes import reason_for
from referee.rules.cards import RANKS, Pile, Player
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.stalemate import useful_actions


def take_turn(board: Board, last: Play | None) -> Play | None:
    """Returns the play, if it was one that a burst could follow."""
    chance, habits, motions = board.chance, board.habits, board.motions
    options = {player: list(useful_actions(board.rules, board.table, player)) for player in Player}
    player = motions.whose_turn([player for player in Player if options[player]])
    manner, plays = motions.script.manners[player], _legal(board, player)
    bursting = bool(plays) and chance.often(manner.bursts**0.5)
    action = chance.choice(
        plays if bursting else [a for a in options[player] if isinstance(a, TurnUp)] or options[player]
    )
    hurry = bursting and last is not None
    haste = 1.8 if last and motions.free(player) - board.landed[last.pile] < 0.3 else 0.5
    if not hurry:
        _fidget(board, player)
    _feints(board)
    if isinstance(action, TurnUp):
        from_off_hand = board.rules.stockpiles - 1 - action.slot if manner.left_handed else action.slot
        board.turn_up(action, off=from_off_hand < 2 + (manner.two_hands > 0.7) and chance.often(manner.two_hands))
    elif isinstance(action, Move):
        board.move(action)
    elif chance.often(habits.fouls * haste) and (wrong := _near_miss(board, player)):
        gap = motions.blunder(player, 0.85 / habits.pace)
        earliest = max(board.landed[wrong.pile] + gap, max(board.landed.values()) - 0.4)
        _misplay(board, wrong, earliest, hurry=hurry, loose=True)
    elif answer := _answer(board, action):
        _race(board, action, answer)
    else:
        _play(board, action, hurry)
        return action
    return last


def _legal(board: Board, player: Player) -> list[Play]:
    return [action for action in useful_actions(board.rules, board.table, player) if isinstance(action, Play)]


def _play(board: Board, play: Play, hurry: bool) -> None:
    earliest = board.landed[play.pile] + board.motions.reaction(play.player, 0.85 / board.habits.pace)
    # The round's last card is the last to land, and nobody plays long before a card that they have seen.
    lead = 0.1 if board.cards_in_row(play.player) == 1 else -0.4
    board.play(play, "play", max(earliest, max(board.landed.values()) + lead), hurry=hurry, loose=True)


def _fidget(board: Board, player: Player) -> None:
    chance, motions = board.chance, board.motions
    if chance.often(board.habits.pauses):
        motions.wait(chance.uniform(2.5, 4))
    motions.fidget(player)
    pile = chance.choice(list(Pile))
    if len(board.table.centre[pile]) > 4 and chance.often(0.05 * motions.script.manners[player].squares_up):
        motions.square_up(player, board.table.centre[pile], board.pile(pile))
        board.landed[pile] = motions.free(player)


def _feints(board: Board) -> None:
    """Either player may, with any card of the row."""
    for player in Player:
        if board.motions.feints(player) and (plays := board.plays(player)):
            play = board.chance.choice(plays)
            board.motions.feint(player, board.top(player, play.slot), board.pile(play.pile))


def _near_miss(board: Board, player: Player) -> Play | None:
    """In a hurry people lay a card that nearly fits, far more often than any other."""
    wrong = [play for play in board.plays(player) if check(board.rules, board.table, play).is_foul]
    if not wrong:
        return None

    def likeness(play: Play) -> int:
        on = board.table.top(play.pile)
        apart = abs(RANKS.index(on.rank) - RANKS.index(board.top(player, play.slot).rank)) if on else 6
        return 5 if min(apart, len(RANKS) - apart) <= 2 else 1

    return board.chance.choices(wrong, list(map(likeness, wrong)))[0]


def _misplay(board: Board, play: Play, earliest: float, *, hurry: bool, loose: bool) -> None:
    """Whether it is a foul or only too late is known once it has landed."""
    chance, player, card = board.chance, play.player, board.top(play.player, play.slot)
    under, verdict = board.table.centre[play.pile], check(board.rules, board.table, play)
    landed = board.lay(play, earliest, hurry=hurry, loose=loose)
    if is_too_late(board.motions.script, board.rules, player, card, under, landed):
        board.note(landed, "too_late", player=player, card=card, pile=play.pile)
        _take_back(board, play, chance.uniform(0.4, 1))
        return
    facts = {"on": under[-1] if under else None, "kind": verdict.breach, "reason": reason_for(verdict.cause)}
    board.note(landed, "illegal", player=player, card=card, pile=play.pile, **facts)
    if not under or not board.cards_in_row(player) or chance.often(board.habits.takes_back):
        for owed in reversed([play, *_before_anyone_notices(board, play)]):
            _take_back(board, owed, chance.uniform(1, 1.8))


def _before_anyone_notices(board: Board, foul: Play) -> list[Play]:
    """Play runs on for a card or two. Returns those that went on top of the foul."""
    on_top = []
    for _ in range(board.chance.choice([0, 1, 2])):
        plays = [play for player in Player if board.cards_in_row(player) > 1 for play in _legal(board, player)]
        if plays := [play for play in plays if play.pile != foul.pile or board.chance.often(0.3)]:
            play = board.chance.choice(plays)
            _play(board, play, hurry=True)
            on_top += [play] * (play.pile == foul.pile)
    return on_top


def _take_back(board: Board, play: Play, after: float) -> None:
    motions, card = board.motions, board.table.centre[play.pile][-1]
    back = board.landed[play.pile] + motions.second_thoughts(play.player, after) + 0.3
    motions.carry(Hand(play.player), [card], board.slot(play.player, play.slot), back)
    board.do(TakeBack(play.player, play.slot, play.pile))
    board.landed[play.pile] = motions.lifted[card]
    board.note(motions.lifted[card], "retract", player=play.player, card=card, pile=play.pile)


def _answer(board: Board, play: Play) -> Play | None:
    """The opponent's card that is hard on this one's heels: in a race for the pile, or fitting what is to come."""
    other = play.player.opponent
    if board.cards_in_row(play.player) == 1:
        return None
    if board.chance.often(board.habits.races):
        answers = [rival for rival in _legal(board, other) if rival.pile == play.pile]
    elif board.motions.pounces(other):
        after = apply(board.rules, board.table, play)
        answers = [answer for answer in board.plays(other) if check(board.rules, after, answer).is_legal]
    else:
        return None
    return board.chance.choice(answers) if answers else None


def _race(board: Board, first: Play, second: Play) -> None:
    """The second card stands only if it fits what it lands on."""
    motions, gap = board.motions, board.chance.uniform(0.1, 0.4)
    seen = board.landed[first.pile] + motions.reaction(first.player, 0.85 / board.habits.pace)
    ready = motions.soonest(second.player, board.top(second.player, second.slot), board.pile(second.pile))
    landed = board.play(first, "play", max(seen, ready - gap, *board.landed.values()), hurry=True)
    if check(board.rules, board.table, second).is_legal:
        board.play(second, "play", landed + gap, hurry=True)
    else:
        _misplay(board, second, landed + gap, hurry=True, loose=False)
