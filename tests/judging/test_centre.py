"""What a card on a pile is taken for, from when each was seen."""

from dataclasses import replace

import numpy as np
import pytest

from referee import Card, Pile, Player, Rules
from referee.judging import centre, hidden_hands, priors
from referee.judging.california import CaliforniaModel, Piles, _holds_another, _was_uncovered_late
from referee.judging.caller import Caller
from referee.judging.cards import Action, Came, Known, Threshold
from referee.judging.decoder import Decoder, Story
from referee.judging.events import EventType
from referee.judging.play import Play
from referee.judging.policy import Policy
from referee.judging.scales import LANDS_BEFORE_SEEN_S, SURE
from referee.judging.speed import SpeedModel, SpeedTable, SpeedUmpire
from referee.judging.spit.depths import Depths
from referee.judging.spit.model import SpitModel
from referee.judging.spit.position import Position
from referee.judging.spit.round import Round
from referee.judging.spit.score import Score
from referee.judging.spit.slaps import Slaps
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import DECK
from referee.tracking.observations import Shows, Track


def seen(*cards):
    """Each is a name, its player, and when it was first and last seen on top."""
    tracks, heap = Tracks(Rules()), []
    tracks.piles = (0j,)
    for number, (name, player, since, until) in enumerate(cards):
        odds = np.eye(len(DECK))[DECK.index(Card.parse(name))]
        tracks.faces[number] = Track(number, Shows.FACE, np.zeros((4, 2)), odds, since, until, until, 99, 10, True, 0)
        tracks.faces[number] = replace(tracks.faces[number], hands=(0.49, 0.49))
        heap.append(Known((number,), number, Player(player), since - LANDS_BEFORE_SEEN_S, Came.PLAYED))
    return tracks, heap


def last_of(*cards):
    tracks, heap = seen(*cards)
    tracks.faces[len(heap) - 1] = replace(tracks.faces[len(heap) - 1], hands=(1, 0) if cards[-1][1] == "A" else (0, 1))
    return said(tracks, centre.played(tracks, tuple(heap[:-1]), 0, heap[-1]))[-1]


def said(tracks, steps):
    """What the referee says in the end, when those are the only ways to explain a card on the left pile."""
    steps, tracks.now = (
        sorted(steps, key=lambda step: -step.chance),
        max(one.since for one in tracks.faces.values()) + 1,
    )
    total = sum(step.chance for step in steps)
    stories = [Story(step.chance / total, SpeedTable((step.table, ())), step.actions) for step in steps]
    return [call.type for call in Caller(tracks, list(Pile), Policy()).calls(stories, at_once=True)]


@pytest.mark.parametrize(("comes", "called"), [(5.45, "too_late"), (5.54, "too_late"), (5.6, "illegal")])
def test_a_race_is_timed_from_when_the_card_beneath_the_winner_last_showed(comes, called):
    assert last_of(("5S", "A", 1, 5), ("6H", "A", 5, comes), ("4D", "B", comes, 7)) == called


def test_a_winning_card_that_shows_again_after_the_take_back_does_not_make_the_loser_illegal():
    assert last_of(("5S", "A", 1, 4.8), ("6H", "A", 5, 9), ("4D", "B", 5.25, 6)) == "too_late"


@pytest.mark.parametrize(("card", "called"), [("KD", "notice"), ("9D", "illegal")])
def test_a_card_that_fits_the_one_under_an_illegal_card_may_have_come_as_that_was_taken_back(card, called):
    tracks, (ace, six, last) = seen(("AC", "A", 1, 3), ("6C", "B", 3, 4.9), (card, "A", 5, 7))
    steps = centre.played(tracks, (ace, six._replace(goes_back=True)), 0, last)
    assert said(tracks, steps) == [called]


@pytest.mark.parametrize(("last_seen", "called"), [(4.5, "illegal"), (3, "notice")])
def test_nobody_is_blamed_on_a_pile_that_was_hidden_for_long_enough_to_be_spat_on(last_seen, called):
    assert last_of(("JS", "B", 1, last_seen), ("8H", "A", 5, 7)) == called


@pytest.mark.parametrize(("last_seen", "is_blamed"), [(7.43, True), (2, False)])
def test_in_california_a_match_may_have_come_and_gone_on_a_pile_that_changed_out_of_sight(last_seen, is_blamed):
    cards = ("7D", "A", 1, 7.9), ("KC", "B", 1, last_seen), ("9S", "B", 7.5, 9), ("5D", "A", 8, 9)
    tracks, (seven, king, nine, _) = seen(*cards)
    tracks.faces[2] = replace(tracks.faces[2], under=(0.2, 0.1))
    steps = CaliforniaModel(tracks, [0, 2])._covers(Piles(((seven,), (king, nine))), 0, tracks.faces[3])
    assert is_surely_a_foul(steps) == is_blamed


def is_surely_a_foul(steps):
    steps = list(steps)
    return sum(step.chance for step in steps if step.actions[-1].blames) > SURE * sum(s.chance for s in steps)


def likeliest(model, table, track):
    return max(model.explain(table, track, Threshold([0], 1)), key=lambda step: step.chance)


@pytest.mark.parametrize(("glimpsed", "called"), [("7S", "play"), ("8S", "illegal"), ("7D", "illegal")])
def test_in_california_a_match_may_be_a_card_that_was_only_glimpsed(glimpsed, called):
    cards = ("7D", "A", 1, 7.9), ("KC", "B", 1, 9), (glimpsed, "B", 5, 5), ("5D", "A", 8, 9)
    tracks, (seven, king, *_) = seen(*cards)
    tracks.faces[2] = replace(tracks.faces[2], weight=0.5, let_go=False)
    steps = CaliforniaModel(tracks, [0, 2])._covers(Piles(((seven,), (king,))), 0, tracks.faces[3])
    assert max(steps, key=lambda step: step.chance).actions[0].type == called


def test_in_california_a_card_does_not_match_the_pile_by_being_glimpsed_on_its_way_to_it():
    tracks, (three, king, *_) = seen(("3S", "A", 1, 7.9), ("KC", "B", 7.5, 9), ("3H", "B", 7.8, 7.8), ("3H", "B", 8, 9))
    tracks.faces[2] = replace(tracks.faces[2], weight=0.5, let_go=False)
    model = CaliforniaModel(tracks, [0, 2])
    assert is_surely_a_foul(model._covers(Piles(((three,), (king,))), 0, tracks.faces[3]))


@pytest.mark.parametrize(("hands", "is_late"), [((1, 0), True), ((0, 1), False)])
def test_a_late_card_on_one_players_side_of_a_california_deal_is_a_cover_if_the_other_laid_it(hands, is_late):
    tracks, _ = seen(("3H", "A", 1, 9), ("KS", "B", 2, 9), ("3D", "A", 5, 9))
    late = replace(tracks.faces[2], hands=hands, quad=np.full((4, 2), -1.0))
    assert _was_uncovered_late([tracks.faces[0], tracks.faces[1], late]) == is_late


@pytest.mark.parametrize(("x", "called"), [(0.3, ["illegal"]), (-1.6, [])])
def test_in_california_a_card_that_lands_apart_from_the_piles_is_more_of_the_deal(x, called):
    tracks, (ten, king, _) = seen(("10H", "A", 7, 7.9), ("KC", "B", 7.5, 9), ("8H", "B", 8, 9))
    tracks.now, track = 9, replace(tracks.faces[2], quad=np.full((4, 2), (x, 0)))
    step = likeliest(CaliforniaModel(tracks, [0, 6]), Piles(((ten,), (king,))), track)
    assert [action.type for action in step.actions] == called


def test_a_card_that_is_hard_to_read_is_not_taken_for_a_cover_on_half_a_california_deal():
    tracks, _ = seen(("JH", "A", 1, 9), ("4D", "B", 2, 9))
    muddled = replace(tracks.faces[0], odds=np.eye(len(DECK))[10:14].mean(axis=0))
    assert not _holds_another([muddled], [muddled])
    assert _holds_another([tracks.faces[1]], [muddled])


@pytest.mark.parametrize(("later", "called"), [("4C", ["play"]), ("5D", [])])
def test_in_california_a_card_glimpsed_on_a_pile_was_played_there_unless_it_lands_elsewhere(later, called):
    cards = ("7D", "A", 1, 4.9), ("7C", "B", 1, 9), ("5D", "A", 5, 5), (later, "A", 5.2, 9)
    tracks, (seven, match, *_) = seen(*cards)
    tracks.now, glimpse = 7, replace(tracks.faces[2], weight=0.5, let_go=False, hands=(1, 0))
    step = likeliest(CaliforniaModel(tracks, [0, 4]), Piles(((seven,), (match,))), glimpse)
    assert [action.type for action in step.actions] == called


def speed(*cards):
    """The last card comes down on the left pile, which holds the others, and may be from a side pile."""
    tracks, heap = seen(*cards)
    tracks.piles, tracks.now = (-2, 0, 2, 4), cards[-1][2] + 0.3
    return (
        SpeedModel(tracks),
        SpeedTable((tuple(heap[:-1]), ())),
        replace(tracks.faces[len(cards) - 1], turned=(0.9, 0.9)),
    )


@pytest.mark.parametrize(("last_seen", "cards"), [(4.9, 2), (7, 1)])
def test_in_speed_a_turned_card_has_an_unseen_partner_only_if_the_other_pile_was_hidden(last_seen, cards):
    tracks, (other, turned) = seen(("9D", "A", 1, last_seen), ("AD", "B", 5, 7))
    turned = turned._replace(came=Came.SPAT)
    lone = Action(EventType.SPIT, turned.t, Player.B, turned, 1)
    (step,) = SpeedModel(tracks).elapse(SpeedTable(((other,), (turned,)), lone=lone), 7)
    assert (len(step.table.piles[0]), step.actions) == (cards, (lone,))
    assert (step.table.last_turn() == turned.t) == (cards == 2)


@pytest.mark.parametrize(("comes", "is_busy"), [(2.13, True), (3, False)])
def test_a_hand_that_has_just_turned_a_piles_first_card_does_not_lay_another_at_once(comes, is_busy):
    tracks, (first, _) = seen(("QH", "B", 2, comes - 0.1), ("QD", "B", comes, 9))
    assert (hidden_hands.by_one_hand(tracks, [(first,), ()], 0, tracks.faces[1], Player.B) < 0.1) == is_busy


@pytest.mark.parametrize("is_muddled", [False, True])
def test_in_speed_the_count_is_an_estimate_with_a_deck_whose_court_cards_look_alike(is_muddled):
    umpire = SpeedUmpire(Rules(game="speed"))
    umpire._begin(SpeedModel(umpire._tracks), SpeedTable(((), ())), 0, [0, 1])
    umpire._tracks.deck.is_muddled = is_muddled
    assert umpire._is_estimate(umpire._play) == is_muddled


@pytest.mark.parametrize(("played", "is_cleared"), [(12, True), (7, False)])
def test_a_row_that_looks_bare_is_not_cleared_while_most_of_its_cards_are_unplayed(played, is_cleared):
    tracks, heap = seen(*((str(DECK[n]), "A", n, n + 0.9) for n in range(played)))
    row = Row(tuple(Slot(n + 2.5j, turned=1, is_used_up=True) for n in range(5)))
    position = Position(tracks, Depths(tracks, Score(Rules(), None), True), SpitTable(row, Row(), (tuple(heap), ())))
    assert (position.cleared(Player.A) > 0.5) == is_cleared


@pytest.mark.parametrize(("came", "is_empty"), [(Came.PLAYED, False), (Came.STRAY, True)])
def test_a_bare_slot_that_is_two_cards_short_is_empty_once_cards_have_come_from_nowhere(came, is_empty):
    tracks, heap = seen(("5S", "A", 1, 2), ("9H", "A", 3, 9))
    tracks.others[9] = replace(tracks.faces[1], id=9, shows=Shows.NOTHING, quad=np.full((4, 2), (4, 2.5)))
    row = Row(tuple(Slot(n + 2.5j, turned=turned, is_used_up=n < 4) for n, turned in enumerate((1, 2, 3, 4, 3))))
    table = SpitTable(row, Row(), ((heap[0], heap[1]._replace(came=came)), ()))
    assert (Depths(tracks, Score(Rules(), None), True).more(table, Player.A)[-1] < 0.12) == is_empty


@pytest.mark.parametrize(("back_at", "is_turned"), [(5, True), (7.2, False)])
def test_in_speed_nobody_turns_a_side_pile_just_after_a_take_back(back_at, is_turned):
    model, table, track = speed(("5S", "A", 1, 7.9), ("6H", "A", 8, 9))
    assert bool(likeliest(model, table._replace(taken_back=back_at), track).table.lone) == is_turned


@pytest.mark.parametrize(("last_seen", "is_turned"), [(4, True), (7.4, False)])
def test_in_speed_play_may_have_stuck_while_the_piles_were_hidden(last_seen, is_turned):
    model, table, track = speed(("4S", "A", 1, last_seen), ("5S", "B", 7.5, 7.9), ("KH", "A", 8, 9))
    assert bool(likeliest(model, table, track).table.lone) == is_turned


def test_in_speed_a_card_that_does_not_fit_after_a_pause_is_told_by_where_the_hand_came_from():
    model, table, track = speed(("5S", "A", 1, 7.9), ("KH", "A", 8, 9))

    def odds_turned(turned):
        steps = list(model.explain(table, replace(track, turned=(turned, turned)), Threshold([0], 1)))
        return sum(step.chance for step in steps if step.table.lone) / sum(s.chance for s in steps if not s.table.lone)

    assert odds_turned(0.9) > 10 * max(odds_turned(0.01), 1)


@pytest.mark.parametrize(("under", "last_seen", "is_blamed"), [(0, 7.9, True), (0.3, 7.9, False), (0.3, 8, True)])
def test_in_speed_the_arms_tell_of_a_card_that_went_unseen_if_there_was_time_for_it(under, last_seen, is_blamed):
    tracks, (top, _) = seen(("JC", "B", 1, last_seen), ("9C", "A", 8, 9))
    track = replace(tracks.faces[1], hands=(1, 0), under=(0, under))
    assert (
        is_surely_a_foul(hidden_hands.from_a_hand(tracks, ((top,), ()), 0, track, 13 / 3, Threshold([0], 1)))
        == is_blamed
    )


@pytest.mark.parametrize(("under", "is_sure"), [(0.02, True), (0.3, False)])
def test_a_count_is_in_doubt_where_a_card_may_have_gone_unseen(under, is_sure):
    tracks, heap = seen(("JC", "A", 1, 9))
    tracks.faces[0] = replace(tracks.faces[0], hands=(1, 0), under=(0, under))
    assert tracks.are_owners_sure(heap) == is_sure


def test_a_card_that_a_hand_plainly_brought_is_seldom_the_top_card_misread():
    tracks, (top, _) = seen(("6C", "A", 1, 7.9), ("6S", "B", 8, 9))
    track = tracks.faces[1] = replace(tracks.faces[1], hands=(0, 1))
    nudged = next(centre.seen_again(tracks, (top,), 0, track))
    assert nudged.chance < priors.ILLEGAL / 100


@pytest.mark.parametrize("came", [Came.PLAYED, Came.STRAY])
@pytest.mark.parametrize(("hands", "called"), [((0, 1), "illegal"), ((0, 0), "notice")])
def test_a_card_that_no_hand_brought_may_only_be_uncovered(came, hands, called):
    tracks, (under, top, card) = seen(("7S", "B", 1, 3), ("8H", "B", 3, 5), ("6S", "B", 5, 7))
    tracks.faces[2] = replace(tracks.faces[2], hands=hands)
    steps = centre.played(tracks, (under._replace(came=came), top), 0, card)
    assert said(tracks, steps) == [called]


@pytest.mark.parametrize(("glimpsed", "is_blamed"), [("8D", True), ("KD", True), ("4D", False)])
def test_in_speed_a_card_that_fitted_when_it_was_read_on_its_way_is_not_surely_illegal(glimpsed, is_blamed):
    tracks, (top, *_) = seen(("5C", "A", 1, 7.8), (glimpsed, "B", 7.75, 7.75), ("8D", "B", 7.9, 9))
    tracks.faces[1] = replace(tracks.faces[1], weight=0.5, let_go=False, hands=(0, 1))
    track = replace(tracks.faces[2], hands=(0, 1))
    assert (
        is_surely_a_foul(hidden_hands.from_a_hand(tracks, ((top,), ()), 0, track, 13 / 3, Threshold([0], 1)))
        == is_blamed
    )


@pytest.mark.parametrize(("last_seen", "is_blamed"), [(9, True), (7.1, False)])
def test_in_california_the_match_may_lie_on_a_hidden_pile_that_was_due_to_be_covered(last_seen, is_blamed):
    cards = ("8C", "A", 1, 7.9), ("10D", "A", 7, last_seen), ("10H", "B", 1, 9), ("7D", "B", 8, 9)
    tracks, heap = seen(*cards)
    table = Piles(tuple((card,) for card in heap[:3]))
    assert is_surely_a_foul(CaliforniaModel(tracks, [0, 2, 4])._covers(table, 0, tracks.faces[3])) == is_blamed


@pytest.mark.parametrize(("stuck_since", "is_blamed"), [(7.5, True), (5, False)])
def test_in_california_players_who_go_on_long_after_a_stalemate_may_see_a_misread_pair(stuck_since, is_blamed):
    tracks, (king, six, _) = seen(("KD", "A", 1, 7.9), ("6S", "B", stuck_since, 9), ("4D", "A", 8, 9))
    steps = CaliforniaModel(tracks, [0, 2])._covers(Piles(((king,), (six,))), 0, tracks.faces[2])
    assert is_surely_a_foul(steps) == is_blamed


def test_a_card_on_its_way_home_is_not_put_down_on_a_slot_that_it_passes_over():
    """B's 3S has been taken back off a pile, and shows over the slot of the 2S, which shows too."""
    tracks, (two, three, _) = seen(("2S", "B", 1, 9), ("3S", "B", 5, 6), ("3S", "B", 6.2, 6.2))
    tracks.now = 7
    glimpse = replace(tracks.faces[2], weight=0.2, let_go=False, hands=(0, 1))
    three = three._replace(goes_back=True, home=-1.5 + 0j)
    table = SpitTable(Row(), Row((Slot(0j, (two,)),), in_hand=(three._replace(rest=None),)), ((), ()))
    model = SpitModel(tracks, Score(Rules(), None), dict.fromkeys(Player, 0.0), False)
    assert likeliest(model, table, glimpse).table.b.slots[0].faces == (two,)


@pytest.mark.parametrize(("ended", "counts"), [(2, True), (7, False)])
def test_a_story_in_which_the_row_was_cleared_at_another_time_does_not_end_the_round_now(ended, counts):
    tracks, (spat, last) = seen(("5S", "B", 1, 2), ("6H", "A", 2, 9))
    model = SpitModel(tracks, score := Score(Rules(), None), dict.fromkeys(Player, 0.0), False)
    table = SpitTable(Row(), Row(), ((spat._replace(came=Came.SPAT), last), ()))
    round_ = Round(Play(tracks, Policy(), Decoder(model, tracks, table, 0), [0, 1]), model, score, Slaps())
    assert (round_._cleared(Player.A, ended, table) > 0.5) == counts


@pytest.mark.parametrize(("last_seen", "is_cleared"), [(4.8, False), (2, True)])
def test_a_last_card_that_does_not_fit_clears_the_row_only_if_its_pile_was_long_hidden(last_seen, is_cleared):
    tracks, (spat, last) = seen(("AC", "B", 1, last_seen), ("5S", "A", 5, 9))
    table = SpitTable(Row(), Row(), ((spat._replace(came=Came.SPAT), last._replace(goes_back=True)), ()))
    position = Position(tracks, Depths(tracks, Score(Rules(), None), False), table)
    assert position.cleared(Player.A) == is_cleared


@pytest.mark.parametrize(("hands", "is_blamed"), [((0, 0), False), ((0, 1), True)])
def test_a_card_that_no_hand_brought_may_have_won_a_race_unseen_and_be_uncovered(hands, is_blamed):
    tracks, (under, top, _) = seen(("JS", "B", 1, 7.4), ("10D", "B", 7.5, 8.2), ("QH", "A", 8.3, 9))
    track = tracks.faces[2] = replace(tracks.faces[2], hands=hands)
    steps = hidden_hands.from_a_hand(tracks, ((under, top), ()), 0, track, 13 / 3, Threshold([0], 1))
    assert is_surely_a_foul(steps) if is_blamed else "illegal" not in said(tracks, steps)


@pytest.mark.parametrize(("top_seen", "is_surely_uncovered"), [(5, True), (7, False)])
def test_a_card_that_lies_whole_for_a_while_with_no_sign_of_the_one_on_it_is_uncovered(top_seen, is_surely_uncovered):
    tracks, (under, top, _) = seen(("5S", "A", 1, 3), ("KS", "A", 3, top_seen), ("5S", "A", 5.2, 7))
    tracks.faces[2] = replace(tracks.faces[2], quad=np.full((4, 2), 0.3))
    steps = list(centre.seen_again(tracks, (under, top._replace(goes_back=True)), 0, tracks.faces[2]))
    assert ("retract" in said(tracks, steps)) == is_surely_uncovered


@pytest.mark.parametrize(("glimpsed", "is_blamed"), [("KD", False), ("7D", True)])
def test_in_speed_a_card_that_was_read_on_its_way_and_never_where_it_landed_may_lie_between(glimpsed, is_blamed):
    tracks, (top, *_) = seen(("QD", "A", 1, 7.9), (glimpsed, "A", 7.1, 7.1), ("AH", "A", 8, 9))
    tracks.faces[1] = replace(tracks.faces[1], weight=0.5, let_go=False, hands=(1, 0))
    track = replace(tracks.faces[2], hands=(1, 0))
    assert (
        is_surely_a_foul(hidden_hands.from_a_hand(tracks, ((top,), ()), 0, track, 13 / 3, Threshold([0], 1)))
        == is_blamed
    )


@pytest.mark.parametrize(("since", "hands", "is_late"), [(5, (0, 0), True), (5, (1, 0), False), (2.5, (0, 0), False)])
def test_a_california_pile_that_is_uncovered_long_after_the_deal_may_have_been_played_on(since, hands, is_late):
    tracks, _ = seen(("3H", "A", 1, 9), ("KS", "B", 2, 9), ("3D", "A", since, 9))
    assert _was_uncovered_late([tracks.faces[0], tracks.faces[1], replace(tracks.faces[2], hands=hands)]) == is_late


@pytest.mark.parametrize(("last_seen", "is_blamed"), [(7.9, True), (5, False)])
def test_in_california_a_match_may_be_uncovered_by_a_take_back_that_was_out_of_sight(last_seen, is_blamed):
    cards = ("AC", "A", 7, 7.9), ("AS", "B", 1, 3), ("4D", "B", 3, last_seen), ("8D", "B", 8, 9)
    tracks, (ace, under, four, _) = seen(*cards)
    piles = Piles(((ace,), (under, four._replace(goes_back=True))))
    steps = CaliforniaModel(tracks, [0, 2])._covers(piles, 0, tracks.faces[3])
    assert (max(steps, key=lambda step: step.chance).actions[0].type == "illegal") == is_blamed


@pytest.mark.parametrize(
    ("other", "is_lost"),
    [(("9H", "A", 1, 9), True), (("5C", "A", 5.2, 9), True), (("9H", "A", 5.2, 9), False), (("9D", "A", 1, 5), False)],
    ids=["on one like it", "never read", "landed", "taken back"],
)
def test_a_card_that_was_read_in_a_hand_is_lost_unless_it_came_from_a_pile_or_got_to_one(other, is_lost):
    tracks, _ = seen(("9D", "A", 5, 5), other)
    tracks.now, tracks.faces[0] = 6.5, replace(tracks.faces[0], weight=0.5, let_go=False)
    tracks.faces[1] = replace(tracks.faces[1], gone=other[-1])
    assert hidden_hands.has_lost_a_card(tracks) == is_lost


@pytest.mark.parametrize(("hands", "lies_between"), [((1, 0), True), ((0, 1), False)])
def test_in_speed_the_winner_of_a_race_may_be_read_only_on_its_way(hands, lies_between):
    tracks, (top, *_) = seen(("7H", "A", 1, 7.75), ("8D", "A", 7.8, 7.8), ("6C", "B", 8, 8.6), ("8D", "A", 8.7, 9))
    tracks.faces[1] = replace(tracks.faces[1], weight=0.2, let_go=False, hands=hands)
    steps = hidden_hands.from_a_hand(
        tracks, ((top,), ()), 0, replace(tracks.faces[2], hands=(0, 1)), 13 / 3, Threshold([0], 1)
    )
    lost = [step.actions[-1] for step in steps if step.table[1].tracks == (1,) and step.actions[-1].type == "too_late"]
    assert any(action.player == "B" for action in lost) == lies_between
