"""Calls as the releases stored them. `format_2_calls.jsonl` has each kind of sentence, written by that release."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee import Player
from referee.judging.events import resumes_the_round, withdraws
from referee.match.log import codec
from referee.present.calls import reason, remedy
from referee.present.words import in_words, written
from referee.rules.causes import Why
from referee.store.logs import decode, decode_all

FORMAT_2 = Path(__file__).with_name("format_2_calls.jsonl").read_text(encoding="utf-8").splitlines()
WITHOUT_FACTS = [json.dumps({k: v for k, v in json.loads(body).items() if k != "facts"}) for body in FORMAT_2]
NAMED = written({Player.A: "Maya", Player.B: "Ben"})


def stored_by(store):
    path = Path(__file__).with_name("stores") / store / "matches.sqlite"
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        return [body for (body,) in database.execute("SELECT body FROM entries WHERE kind = 'call'")]


def read(bodies):
    return decode_all(("call", body) for body in bodies)


@pytest.mark.parametrize("bodies", [FORMAT_2, WITHOUT_FACTS, stored_by("1"), stored_by("2")])
def test_an_old_call_keeps_its_words_and_gains_names(bodies):
    assert any("A has" in body for body in bodies)
    for call, stored in zip(read(bodies), map(json.loads, bodies), strict=True):
        assert (reason(call), remedy(call)) == (stored.get("reason", ""), stored.get("remedy", ""))
        assert call.why != Why.QUOTED
        assert not {"A", "B"} & set(in_words(call, NAMED).replace(",", "").split())
        assert decode("call", codec.dumps(call)) == call


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("lost_track", "I have lost track. No calls until I can see both piles."),
        ("lost_track", "I have lost track of the table. No calls until I can see both rows and the centre again."),
        ("unsure", "I could not follow the last card on pile 3, so there is no call."),
        (
            "unsure",
            "I see more 8s than a deck has, so I am misreading this one. I will make no call that rests on a 8.",
        ),
    ],
)
def test_a_sentence_that_only_format_1_had_is_quoted(kind, words):
    body = json.dumps({"t": 1, "called_at": 1, "type": "notice", "kind": kind, "reason": words})
    assert in_words(decode("call", body), NAMED) == words


def test_an_old_withdrawal_finds_its_call_and_tells_a_foul_from_a_play_of_the_same_card():
    calls = read(FORMAT_2)
    notices = [call for call in calls if call.kind == "withdrawn"]
    assert [[call.type for call in calls if withdraws(notice, call)] for notice in notices] == [
        *(["illegal"], ["play"], ["too_late"], ["foul"], ["foul"]),
        *(["spit"], ["retract"], ["move"], ["round_end"], ["round_end"]),
    ]
    assert [resumes_the_round(notice) for notice in notices] == [False] * 8 + [True] * 2


def test_one_whose_call_was_never_logged_keeps_its_words():
    for body in filter(lambda body: '"withdrawn"' in body, FORMAT_2):
        assert reason(decode("call", body)) == json.loads(body)["reason"]


def test_one_whose_call_may_be_a_damaged_entry_counts_as_damaged_too():
    with pytest.raises(ValueError, match="damaged"):
        decode("call", next(body for body in FORMAT_2 if '"withdrawn"' in body), [None])
