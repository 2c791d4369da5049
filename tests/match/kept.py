"""Saved matches, from logs written by hand."""

from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Evidence
from referee.judging.spit.score import Score
from referee.match.log import Setup
from referee.rules.cards import Card, Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.formats import Format
from referee.rules.house import Game, Rules
from referee.rules.spit.match import Finish
from referee.store import logs

A, B = Player
AWKWARD = "[b]Zoë[/b] :smile:"
FIVE = Card.parse("5H")
LAST_CARD = Format()


def call(t, type, player, **more):
    return Event(t=t, called_at=t, type=EventType(type), player=player, **more)


def slapped(end, first, after):
    hands = Contact(first, end + after, (0, 0), (0, 0)), Contact(first.opponent, end + after + 0.1, (0, 0), (0, 0))
    return call(end + after, "slap", first, pile=Pile.LEFT, margin_ms=100, evidence=Evidence(contacts=hands))


def saved(store, a, b, calls, *, game=Game.SPIT, format=LAST_CARD, handicap=0, day=4):
    names = {player: name for player, name in ((A, a), (B, b)) if name}
    started, cards = f"2025-03-{day:02}T10:00:00+00:00", 26 + handicap if handicap else None
    with store.database.writing() as writer:
        number = logs.add_match(writer, Setup(Rules(game=game), names, cards, started, format, handicap))
        logs.add_entries(writer, number, calls)
    return store.match(number)


def keep(store, a, b, winner=None, *, game=Game.SPIT, gap=1.0, slap=0.4, fouls=0, plays=60, **terms):
    """They play by turns, `gap` seconds apart. A makes the fouls and wins the slap."""
    end = plays * gap
    calls = [call(n * gap, "play", (A, B)[n % 2], card=FIVE) for n in range(plays)]
    calls += [call(end, "foul", A, cause=Cause(Why.QUOTED, reason="two hands"))] * fouls
    if game == Game.SPIT and plays:
        calls += [call(end, "round_end", A), slapped(end, A, slap)]
    if winner:
        calls.append(call(end + 2, "win", winner))
    return saved(store, a, b, calls, game=game, **terms)


def spit_rounds(*slappers, a_has=26, gap=1.0):
    """In each, A goes out with 15 cards to B's 11. The left pile gets 12 and the right 16, and the slapper takes 12.

    So a slap that A wins leaves A 4 cards fewer, and one that B wins changes nothing. Each starts on the hundred.
    """
    score, events = Score(Rules(), a_has), []
    for n, first in enumerate(slappers):
        t, dealt = n * 100, score.cards
        events += [
            score.start(t, t),
            *(call(t, "spit", p, card=FIVE, pile=pile) for p, pile in zip(Player, Pile, strict=True)),
        ]
        for k, player in enumerate([B, A] * 11 + [A] * 4, start=1):
            events.append(call(t + k * gap, "play", player, card=FIVE, pile=Pile.LEFT if k <= 11 else Pile.RIGHT))
        end = t + 26 * gap
        finish = Finish(dealt, {A: dealt[A] - 16, B: dealt[B] - 12}, {Pile.LEFT: 12, Pile.RIGHT: 16}, A)
        events += [call(end, "round_end", A), slapped(end, first, 0.4)]
        events.append(score.settle(finish, 0, first, Pile.LEFT, end + 0.4))
    return events
