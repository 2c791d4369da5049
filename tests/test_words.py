import json
import pickle
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from referee import Breach, Call, Card, Event, EventType, Notice, Pile, Player, Rules
from referee.cli.output import print_call
from referee.cli.summary import summary
from referee.judging.counts import worded
from referee.judging.events import holdings, notice, what_happened, withdrawal, withdraws
from referee.judging.spit.counts import as_count
from referee.match.log import codec, decode
from referee.present.announcements import announce
from referee.present.words import in_full, in_words, sentence, spoken, written
from referee.rules.formats import End
from referee.rules.house import Game
from referee.rules.phrases import LETTERS, Says
from referee.rules.spit.match import Finish, share
from referee.rules.spit.round import missed_play, spit_without

A, B = Player
NAMES = {A: "B has 9S {card}", B: "ben"}
MAYA = {A: "Maya", B: "Ben"}
FACTS = {"who": A, "card": "AS", "rank": "A", "a_rank": "8", "ranks": "6", "side": "left", "sizes": "1-2"}
FACTS |= {"card_list": "2H 3H", "about": True, "place": Says.PILE(pile="left"), "phrase": Says.COULD_TURN_UP(player=B)}


def event(name, **more):
    return Event(t=1, called_at=1, type=EventType(name), **more)


def illegal(card, on):
    verdict = Rules().check_play(card := Card.parse(card), on := Card.parse(on))
    facts = {"kind": verdict.breach, "reason": verdict.reason, "remedy": verdict.remedy}
    return event("illegal", player=A, card=card, on=on, pile=Pile.LEFT, **facts)


def example(says):
    if says == Says.SLAPPED:
        return what_happened(event("slap", player=A, pile=Pile.LEFT, margin_ms=40))
    return says(**{name: FACTS.get(kind, 2) for _, name, kind in says.parts() if name})


def count(left, right):
    finish = Finish({A: 26, B: 26}, {A: 11, B: 41 - left - right}, {Pile.LEFT: left, Pile.RIGHT: right}, A)
    return as_count(event("count", round=1), Rules(), share(Rules(), finish, A), finish, estimate=True)


def test_one_call_is_put_with_letters_for_scripts_symbols_to_read_and_words_to_hear():
    foul = illegal("AS", "5H")
    assert str(foul) == "Foul by A on the left pile: A is not next to 5. Take AS back, and any card played on it."
    said = "Foul by Maya on the left pile: {0} on {1}. Take {0} back, and any card played on it."
    assert in_words(foul, written(MAYA)) == said.format("A♠", "5♥")
    assert in_words(foul, spoken(MAYA)) == said.format("the ace of spades", "the five of hearts")
    shown = announce(foul, MAYA, Rules())
    assert (shown.detail, shown.speech) == ("A♠ on 5♥. Take it back.", "Foul, Maya. Ace on five. Take it back.")


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        (spit_without(A).reason, "B has 9S {card} still has a reserve, so both spit together"),
        (spit_without(B).remedy, "ben spits now."),
        (holdings({A: 1, B: 51}, False), "B has 9S {card} has 1 card and ben has 51."),
        (Says.NO_MATCH(on="A"), "no other pile showed an ace"),
        (
            missed_play(Says.COULD_PLAY(player=B, card="AS", on="10H")).reason,
            "both spat too soon: ben could have played A♠ on 10♥",
        ),
    ],
)
def test_a_name_stays_as_typed(phrase, words):
    assert written(NAMES).say(phrase) == words


@pytest.mark.parametrize("typed", ["A has hidden the 9S {0} {card:card}", "A is not next to 5"])
def test_a_reason_that_a_player_typed_stays_as_typed(typed):
    foul = event("foul", player=B, reason=typed)
    assert sentence(foul, MAYA) == f"Foul by Ben: {typed}."
    assert sentence(decode("call", codec.dumps(foul)), MAYA) == f"Foul by Ben: {typed}."


@pytest.mark.parametrize("says", Says)
def test_every_sentence_keeps_its_facts_in_the_log(says):
    call = notice(1, Notice.UNSURE, example(says))
    for kept in (decode("call", codec.dumps(call)), pickle.loads(pickle.dumps(call))):
        assert (kept, kept.reason.says, kept.reason.facts) == (call, says, call.reason.facts)
    assert type(call.to_dict()["reason"]) is str


def as_format_1(call):
    stored = json.loads(codec.dumps(call))
    del stored["facts"]
    return decode("call", json.dumps(stored))


@pytest.mark.parametrize("says", [says for says in Says if says != Says.SHARED])
def test_a_call_stored_without_its_facts_reads_the_same(says):
    call = notice(1, Notice.UNSURE, example(says))
    assert (as_format_1(call), sentence(as_format_1(call), MAYA)) == (call, sentence(call, MAYA))


@pytest.mark.parametrize("game", Game)
def test_so_does_a_count(game):
    counts = [event(name, round=2, cards={A: 1, B: 20}, estimate=False) for name in ("count", "round_start")]
    for call in [count(9, 20), count(0, 20), *(worded(one, game) for one in counts)]:
        assert as_format_1(call) == call
        assert "Maya has" in in_words(as_format_1(call), written(MAYA))


def test_the_released_store_keeps_its_text_and_gains_names():
    path = Path(__file__).parent / "record/stores/1/matches.sqlite"
    store = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    bodies = [body for (body,) in store.execute("SELECT body FROM entries WHERE kind = 'call'")]
    store.close()
    assert any("A has" in body for body in bodies)
    for body in bodies:
        call, stored = decode("call", body), json.loads(body)
        assert (call.reason, call.remedy) == (stored.get("reason"), stored.get("remedy"))
        assert not {"A", "B"} & set(in_words(call, written(MAYA)).replace(",", "").split())


def test_with_one_centre_pile_the_winner_takes_the_empty_place():
    assert sentence(count(0, 20), MAYA) == "Maya takes the empty place. Cards: about 11 to 41."
    assert announce(count(0, 20), MAYA, Rules()).headline == "Maya takes the empty place."


def test_a_match_that_ends_early_is_announced_with_why_and_may_be_a_draw():
    why = "The players have ended the match."
    won = event("win", player=B, kind=End.AGREED, reason=Says.HOLDS_FEWER(why=why, player=B, fewer=20, more=32))
    drawn = event("win", kind=End.AGREED, reason=Says.DRAW(why=why, fewer=26))
    assert [(said.headline, said.speech) for said in (announce(one, MAYA, Rules()) for one in (won, drawn))] == [
        ("Ben wins!", f"{why} Ben wins, with 20 cards to 32!"),
        ("A draw", f"{why} It is a draw, at 26 cards each."),
    ]
    assert summary([drawn], Game.SPIT).endswith("It is a draw, at 26 cards each.")


def test_a_withdrawal_tells_a_foul_from_a_play_of_the_same_card():
    foul = illegal("9S", "QH")
    play = replace(foul, type=EventType.PLAY, kind=None, reason=None, remedy=None)
    for taken_back in (withdrawal(foul, 2), as_format_1(withdrawal(foul, 2))):
        assert [withdraws(taken_back, call) for call in (foul, play, taken_back)] == [True, False, False]
        assert sentence(taken_back, MAYA).endswith(": Foul by Maya on the left pile: nine is not next to queen.")


def test_the_terminal_uses_names_where_there_are_any(capsys):
    calls = [illegal("9S", "QH"), event("slap", player=B), count(9, 20)]
    for names in (MAYA, {A: "", B: ""}):
        print_call(Call(7, calls[0], calls[0]), names=names)
    named, lettered = capsys.readouterr().out.splitlines()
    assert "Foul by Maya on the left pile: 9♠ on Q♥. Take 9♠ back" in named
    assert lettered == f"   7  0:01.0  {calls[0]}"
    for words in ("Maya: 0 plays, 1 foul", "Ben slapped first.", "After round 1, Maya has about 20 cards and Ben has"):
        assert words in summary(calls, Game.SPIT, MAYA)


@pytest.mark.parametrize("kind", EventType)
def test_without_names_a_call_is_as_it_prints(kind):
    one = event(kind, player=A, card=Card.parse("2H"), pile=Pile.LEFT, kind=Breach.STACKING, reason="it is so")
    assert what_happened(one)
    for call in (Call(1, one, one), Call(None, one, None), Call(1, one, one, False), Call(1, one, illegal("9S", "QH"))):
        assert in_full(call, LETTERS) == str(call)
