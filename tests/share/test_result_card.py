from dataclasses import replace

import cv2
import pytest

from referee import FixCount
from referee.judging.events import EventType
from referee.present.share.counts import labelled_counts
from referee.present.share.emoji import drawable
from referee.present.share.exports import export
from referee.present.share.painter import paint
from referee.present.share.result_card import result_card, rows
from referee.rules.formats import End
from referee.rules.house import Game
from tests.match.test_corrections import fold, rounds
from tests.rules.tables import A, B
from tests.share.test_exports import Page

TWO_ROUNDS = (17, 12, 9, A), (16, 10, 10, A)


def labels(state):
    return [count.label for count in labelled_counts(state)]


def test_counts_are_labelled_by_the_round_they_follow():
    events = rounds(*TWO_ROUNDS)
    assert [(count.label, count.cards[A]) for count in labelled_counts(fold(events))] == [
        ("start", 26),
        ("1", 18),
        ("2", 12),
    ]
    assert labels(fold(events, FixCount(A, 0)))[-1] == "end"
    assert labels(fold(events[1:])) == ["1", "2"]
    state = fold(events)
    assert labels(replace(state, calls=state.calls[3:])) == ["1", "2"]  # the first seen is the second deal


def test_the_report_of_a_match_joined_late_has_no_start(saved_demo, tmp_path, monkeypatch):
    export(saved_demo, tmp_path / "whole.html")
    assert "start" in Page(tmp_path / "whole.html").text
    state = saved_demo.state()
    late = replace(state, calls=tuple(one for one in state.calls if one.event.type != EventType.ROUND_START))
    monkeypatch.setattr(saved_demo, "state", lambda: late)
    export(saved_demo, tmp_path / "late.html")
    text = [words for words in Page(tmp_path / "late.html").text if words]
    assert "start" not in text
    assert text[text.index("Cards by round") + 1] == "1"


def test_a_whole_match_is_exported_as_a_card(saved_demo, tmp_path):
    export(saved_demo, tmp_path / "card.PNG")
    height, width, _ = cv2.imread(str(tmp_path / "card.PNG")).shape
    assert width == 1080 < height
    shown = {row.title: row.shown for row in rows(saved_demo.state(), Game.SPIT)}
    assert (shown["Cards played"], shown["Slaps won"]) == (["11", "15"], ["0", "1"])


def test_the_card_claims_no_more_than_is_known(saved_demo, monkeypatch):
    def top(state):
        monkeypatch.setattr(saved_demo, "state", lambda: state)
        return result_card(saved_demo, {A: "Maya"}).description.removeprefix("The result card. ")

    won = fold(rounds(*TWO_ROUNDS), FixCount(A, 0))
    assert top(won).startswith("Maya won. Out of cards")
    assert top(replace(won, estimate=True)).startswith("Result to confirm. Perhaps out of cards")
    assert top(replace(won, winner=None, end=End.TIME, cards={A: 26, B: 26})).startswith("A draw. Time was up")
    assert top(fold([])).startswith("Unfinished. Round 1")
    assert [row.title for row in rows(fold([]), Game.SPEED)] == ["Cards played", "Fouls"]


@pytest.mark.parametrize("name", ["W" * 40, "Юля " * 10, "ليلى" * 10, "李雷" * 20, "\U000e0fff"])
def test_any_name_stays_inside_the_cards_margins(saved_demo, monkeypatch, name):
    monkeypatch.setattr(saved_demo, "state", lambda: fold(rounds(*TWO_ROUNDS), FixCount(A, 0)))
    monkeypatch.setattr(saved_demo, "names", {A: name, B: name})
    card = paint(result_card(saved_demo, drawable(saved_demo.names)))
    assert (card[:, :50] == card[:, :1]).all() and (card[:, -50:] == card[:, :1]).all()


def test_the_report_calls_the_players_by_name(saved_demo, tmp_path):
    export(saved_demo, tmp_path / "report.html")
    assert any(f"{saved_demo.names[B]}\u200e slapped first" in text for text in Page(tmp_path / "report.html").text)
