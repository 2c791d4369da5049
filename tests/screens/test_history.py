"""The saved matches, one match's page, and the players' records."""

import pytest

from referee import Format, Overturn
from referee.match.fold import Fold
from referee.present.screens.history import History
from referee.present.screens.paging import AT_A_TIME
from referee.present.screens.rivals import Rivals
from referee.present.views.blocks import Item, Table
from referee.present.views.shapes import Drawing, Label
from referee.rules.house import Game
from tests.match.kept import AWKWARD, A, B, keep, saved, spit_rounds
from tests.screens.driver import Driver, parts


@pytest.fixture
def app(tmp_path):
    return Driver(tmp_path, paints=True)


def titles(app):
    return [item.title for item in app.find(Item)]


def history(app):
    app.open(History(app.viewer))


def test_history_is_searched_by_name_game_and_date_and_by_star(app):
    history(app)
    assert "No matches yet" in app.text
    app.back()
    keep(app.store, AWKWARD, "Sam", A, plays=2).starred = True
    keep(app.store, "Maya", "Sam", game=Game.SPEED, plays=2, day=19)
    history(app)
    assert titles(app) == ["Maya v Sam", f"{AWKWARD} v Sam"]
    assert f"{AWKWARD} won. Out of cards in round 1\nSpit, 4 Mar 2025" in app.text
    for search, found in (("ZOE\u0308 sam", 1), ("speed", 1), ("19 march", 1), ("%", 0), ("", 2)):
        app.type("Search by name, game or date", search)
        assert len(titles(app)) == found
    app.tap("Starred only")
    assert titles(app) == [f"{AWKWARD} v Sam"]


def test_history_is_paged_and_folds_only_the_page_in_view_once(app, monkeypatch):
    for n in range(AT_A_TIME + 1):
        keep(app.store, f"Player {n}", "Sam", plays=1)
    folded = []
    monkeypatch.setattr("referee.store.saved.Fold", lambda *log: folded.append(log) or Fold(*log))
    history(app)
    assert len(titles(app)) == len(folded) == AT_A_TIME
    app.tap("Next page")
    assert titles(app) == ["Player 0 v Sam"]
    app.tap("Delete match 1")
    app.tap("Cancel")
    assert len(app.store.matches()) == AT_A_TIME + 1
    app.tap("Delete match 1")
    app.tap("Delete")
    assert len(titles(app)) == len(app.store.matches()) == AT_A_TIME
    assert len(folded) == AT_A_TIME + 1


def test_a_damaged_match_is_listed_and_can_be_deleted(app):
    keep(app.store, "Maya", "Sam", plays=1)
    with app.store.database.writing() as writer:
        writer.execute("INSERT INTO entries (match, kind, body) VALUES (1, 'call', '{')")
    history(app)
    assert "Damaged" in app.text
    app.tap("Maya v Sam")
    assert (app.name, "damaged" in app.toast) == ("History", True)
    app.tap("Delete match 1")
    app.tap("Delete")
    assert "No matches yet" in app.text


def test_a_match_is_shown_round_by_round(app):
    saved(app.store, "Maya", "Sam", spit_rounds(A, B, a_has=28), format=Format(rounds=2), handicap=2)
    history(app)
    app.tap("Maya v Sam")
    assert "Maya won\nAfter 2 rounds, with 24 cards to 28" in app.text
    assert "A match of 2 rounds. Maya started with 28 cards, and Sam with 24." in app.text
    assert [(item.title, item.detail) for item in app.find(Item)] == [
        ("Round 1: 24 cards to 28", "Maya went out and won the slap."),
        ("Round 2: 24 cards to 28", "Maya went out. Sam won the slap."),
    ]
    assert app.find(Drawing)[0].description.endswith("Maya: 28, 24, 24; Sam: 24, 28, 28")
    app.tap("Round 1")
    assert app.find(Table)[0].rows[:3] == (
        ("Cards before", "28", "24"),
        ("Cards after", "24", "28"),
        ("Cards played", "15", "11"),
    )
    app.tap("Next round")
    app.tap("Sam slapped first")
    assert app.name == "Dispute"
    app.back()
    app.tap("Show every call")
    assert len(titles(app)) == AT_A_TIME
    app.back()
    app.tap("Rematch")
    assert app.name == "CameraSetup"


def test_a_match_is_ended_corrected_starred_and_deleted_from_its_page(app):
    match = saved(app.store, "Maya", "Sam", spit_rounds(A))
    history(app)
    app.tap("Maya v Sam")
    app.tap("Continue")
    assert app.name == "CameraSetup"
    app.back()
    app.tap("End this match")
    app.tap("End it")
    assert "Ended early, with 22 cards to 30" in app.text
    app.tap("Corrections")
    app.tap("Undo")
    assert not match.state().is_over
    app.tap("Redo")
    assert match.state().winner == A
    match.correct(Overturn(4))
    app.tap("Star")
    assert (match.starred, titles(app)) == (True, ["The call at 0:01.0 is overturned.", "The players end the match."])
    app.tap("Share")
    assert app.name == "Sharing"
    app.back()
    app.tap("Delete")
    app.tap("Delete")
    assert (app.name, app.store.matches()) == ("History", [])


def test_a_match_that_was_deleted_elsewhere_closes_with_a_word(app):
    match = keep(app.store, "Maya", "Sam", plays=2)
    history(app)
    app.tap("Maya v Sam")
    assert app.name == "MatchPage"
    match.delete()
    app.desk.revision += 1
    assert (app.name, "no match 1" in app.toast) == ("History", True)


def test_rivals_see_their_record_and_play_with_the_suggested_handicap(app):
    keep(app.store, "Dad", "Maya", A, gap=2, slap=0.3)
    keep(app.store, "Maya", "Dad", B, fouls=2)
    keep(app.store, "Dad", "Maya", game=Game.SPEED, plays=0, day=1)
    app.open(Rivals(app.viewer))
    app.tap("Dad v Maya")
    assert (app.name, "Dad leads 2 to 0" in app.text) == ("HeadToHead", True)
    app.back()
    app.tap("Dad")
    assert titles(app) == ["Against Maya", "Best pace at Spit: 30 cards a minute", "Fastest slap: 0.30 s"]
    assert [chart.description for chart in app.find(Drawing)] == [
        "Cards a minute: 15, 30",
        "Seconds to slap: 0.30, 0.50",
        "Slaps won: 1, 0",
        "Fouls: 0, 0",
    ]
    app.tap("Speed")
    assert "No cards played yet" in app.text
    app.tap("Against Maya")
    assert "Dad leads 2 to 0" in app.text.splitlines()
    assert app.find(Drawing)[-1].description == "Fouls. Dad: 0, 0. Maya: 0, 2."
    for chart in app.find(Drawing):
        assert all(
            0 < one.at[0] < chart.width and 0 < one.at[1] < chart.height
            for one in parts(chart)
            if isinstance(one, Label)
        )
    assert "Dad starts with 30 cards, and Maya with 22." in app.text
    app.tap("Play with this handicap")
    plan = app.viewer.screen._plan
    assert (plan.names, plan.handicap) == ({A: "Maya", B: "Dad"}, -4)


def test_a_player_is_renamed_merged_and_separated(app):
    keep(app.store, "Sam", "Maya", A, plays=1)
    keep(app.store, "Dad", "Maya", A, plays=1)
    app.desk.settings.names[B] = "sam"
    app.open(Rivals(app.viewer))
    app.tap("Sam")
    app.tap("Rename")
    app.type("Name", "maya")
    app.tap("Save")
    assert (app.name, "has that name already" in app.toast) == ("Renaming", True)
    app.type("Name", AWKWARD)
    app.tap("Save")
    assert app.view.title == app.desk.settings.names[B] == AWKWARD
    app.tap("Merge")
    assert titles(app) == ["Dad"]
    app.tap("Dad")
    app.tap("Merge")
    assert "Won 2, lost 0" in app.text
    app.tap("Separate")
    app.tap("Separate")
    assert app.view.title == "Sam"
    app.back()
    assert set(titles(app)) == {"Maya", "Sam", AWKWARD, "Maya v Sam", f"{AWKWARD} v Maya"}
