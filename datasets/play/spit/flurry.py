"""A turn of natural play: both players at once, in bursts, with fouls and races in the thick of them."""

from datasets.play.script import Hand
from datasets.play.spit.board import Board
from referee.rules.cards import RANKS, Pile, Player
from referee.rules.house import RACE_S, TAKE_BACK_S
from referee.rules.spit.actions import Move, Play, TakeBack, TurnUp
from referee.rules.spit.round import check
from referee.rules.spit.stalemate import is_stalemate, useful_actions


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
    if isinstance(action, TurnUp):
        board.turn_up(action, off=action.slot < 2 + (manner.two_hands > 0.7) and chance.often(manner.two_hands))
    elif isinstance(action, Move):
        board.move(action)
    elif chance.often(habits.fouls * haste) and (wrong := _near_miss(board, player)):
        _foul(board, wrong, hurry)
    elif chance.often(habits.races) and (rival := _rival(board, action)):
        _race(board, action, rival)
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


def _near_miss(board: Board, player: Player) -> Play | None:
    """In a hurry people lay a card that nearly fits, far more often than any other."""
    wrong = [play for play in board.plays(player) if check(board.rules, board.table, play).is_foul]
    if not wrong or board.cards_in_row(player) < 2:
        return None

    def likeness(play: Play) -> int:
        on = board.table.top(play.pile)
        apart = abs(RANKS.index(on.rank) - RANKS.index(board.top(player, play.slot).rank)) if on else 6
        return 5 if min(apart, len(RANKS) - apart) <= 2 else 1

    return board.chance.choices(wrong, list(map(likeness, wrong)))[0]


def _foul(board: Board, play: Play, hurry: bool) -> None:
    chance, pile = board.chance, board.table.centre[play.pile]
    on, verdict = board.table.top(play.pile), check(board.rules, board.table, play)
    gap = board.motions.reaction(play.player, 0.85 / board.habits.pace)
    if len(pile) > 1 and board.rules.check_play(board.top(play.player, play.slot), pile[-2]).is_legal:
        gap = max(gap, RACE_S + 0.25)  # any sooner, and it would only have lost a race
    earliest = max(board.landed[play.pile] + gap, max(board.landed.values()) - 0.4)
    facts = {"on": on, "kind": verdict.breach, "reason": verdict.reason}
    board.play(play, "illegal", earliest, hurry=hurry, loose=True, **facts)
    if on is None or chance.often(board.habits.takes_back):
        for owed in reversed([play, *_before_anyone_notices(board, play)]):
            _take_back(board, owed, chance.uniform(1, 1.8))
    elif is_stalemate(board.rules, board.table):
        board.motions.wait(TAKE_BACK_S - 0.5)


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
    motions.carry(Hand(play.player), [card], board.slot(play.player, play.slot), board.landed[play.pile] + after + 0.3)
    board.do(TakeBack(play.player, play.slot, play.pile))
    board.landed[play.pile] = motions.lifted[card]
    board.note(motions.lifted[card], "retract", player=play.player, card=card, pile=play.pile)


def _rival(board: Board, play: Play) -> Play | None:
    rivals = [other for other in _legal(board, play.player.opponent) if other.pile == play.pile]
    return board.chance.choice(rivals) if rivals and min(map(board.cards_in_row, Player)) > 1 else None


def _race(board: Board, first: Play, second: Play) -> None:
    """Both go for one pile. The upper card stands only if it happens to fit the lower."""
    chance, motions = board.chance, board.motions
    set_off = max(motions.now, *board.landed.values())
    landed = board.play(first, "play", set_off + 0.65 / board.habits.pace, hurry=True)
    stands = check(board.rules, board.table, second).is_legal
    board.play(second, "play" if stands else "too_late", landed + chance.uniform(0.08, 0.35), hurry=True)
    if not stands:
        _take_back(board, second, chance.uniform(0.4, 1))
