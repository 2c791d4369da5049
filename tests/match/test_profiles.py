"""Renaming and merging players, and the handicap that their record suggests."""

import pytest

from referee import EndMatch, Format, RefereeError
from referee.bundled import DEMO_CLIP
from referee.match.aliases import Aliases
from referee.match.handicaps import suggest_handicap
from referee.match.log import Sitting
from referee.match.records import Tally, records
from referee.present.outcome import why_suggested
from referee.present.records import results
from referee.rules.house import Game
from referee.store.players import everyone, merge, rename, separate
from tests.cli.commands import said
from tests.match.kept import AWKWARD, A, B, keep, saved, spit_rounds


def logs_of(store):
    with store.database.reading() as reader:
        return [reader.execute(f"SELECT * FROM {table}").fetchall() for table in ("matches", "entries")]


def listed(store):
    return [(one.name, one.other_names, one.matches) for one in everyone(store)]


def test_whoever_played_last_is_first(store):
    keep(store, "ZOE\u0308", "Sam", plays=1)
    keep(store, "Ann", "", plays=1, day=1)
    keep(store, "", "zoë", plays=1, day=9)
    assert listed(store) == [("zoë", (), (1, 3)), ("Sam", (), (1,)), ("Ann", (), (2,))]


def test_renaming_merging_and_separating_rewrite_no_log(store):
    keep(store, "Sam", "Maya", A, plays=1)
    keep(store, "Maya", "Dad", B, plays=1)
    before = logs_of(store)
    merge(store, "dad", "SAM")
    assert rename(store, "Dad", AWKWARD).other_names == ("Sam", "Dad")
    assert {one.name: one.rivals() for one in records(store.history())} == {
        "Maya": {AWKWARD: Tally(0, 2, 0, 0)},
        AWKWARD: {"Maya": Tally(2, 0, 0, 0)},
    }
    separate(store, "Dad")
    assert sorted(listed(store)) == [("Dad", (), (2,)), ("Maya", (), (1, 2)), (AWKWARD, ("Sam",), (1,))]
    assert logs_of(store) == before


def test_a_chosen_spelling_stays_and_later_matches_join_under_either_name(store):
    keep(store, "sam", "", plays=1)
    rename(store, "sam", "Samuel")
    keep(store, "SAMUEL", "", plays=1)
    keep(store, "Sam", "", plays=1)
    assert listed(store) == [("Samuel", ("Sam",), (1, 2, 3))]
    assert rename(store, "Samuel", "Sam").other_names == ("SAMUEL",)


@pytest.mark.parametrize(
    ("change", "names", "why"),
    [
        (rename, ("Sam", "MAYA"), "has that name already"),
        (rename, ("Sam", "  "), "needs a name"),
        (rename, ("Sam", "x" * 41), "Shorten"),
        (rename, ("Sam", "a\x1b[2J"), "control character"),
        (rename, ("Nobody", "Ann"), "Nobody called"),
        (merge, ("Sam", "Maya"), "two people"),
        (merge, ("Sam", "sam"), "one player already"),
        (separate, ("Sam",), "own name"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(store, change, names, why):
    keep(store, "Sam", "Maya", plays=1)
    with pytest.raises(RefereeError, match=why):
        change(store, *names)
    assert store.aliases() == Aliases()


@pytest.mark.parametrize("stored", ["{", "[1]", b"\xff", '{"sam": 3, "": "x", "maya": ""}'])
def test_damaged_aliases_leave_the_names_as_typed(store, stored):
    keep(store, "Sam", "Maya", plays=1)
    with store.database.writing() as writer:
        writer.execute("REPLACE INTO settings VALUES ('players', ?)", (stored,))
    assert {one.name for one in everyone(store)} == {"Sam", "Maya"}


def test_imported_aliases_give_way_to_those_here():
    here = Aliases({"sam": "Samuel", "samuel": "Samuel"})
    here.adopt(Aliases({"dad": "Sam", "sam": "Sam", "m": "Maya"}))
    assert [here.name(name) for name in ("Dad", "Sam", "M")] == ["Samuel", "Samuel", "Maya"]


def test_draws_and_early_ends_count_and_a_correction_shows_at_once(store):
    saved(store, "Maya", "Sam", spit_rounds(B), format=Format(rounds=1))
    left = saved(store, "Maya", "Sam", spit_rounds(A))
    assert results(records(store.history(), "maya")[0].tally) == "Won 0, lost 0, 1 drawn, 1 unfinished"
    left.correct(EndMatch())
    assert [results(one.tally) for one in records(store.history())] == [
        "Won 1, lost 0, 1 drawn",
        "Won 0, lost 1, 1 drawn",
    ]


def test_the_handicap_moves_only_after_a_clear_lead(store):
    names = {A: "Dad", B: "Maya"}

    def after(*matches):
        for a, b, winner, terms in matches:
            keep(store, a, b, winner, plays=1, **terms)
        found = suggest_handicap(store.history(), names)
        return found and found.handicap

    assert after() is None
    assert after(("Dad", "Maya", A, {}), ("Dad", "Maya", A, {"game": Game.SPEED}), ("Dad", "Ann", A, {})) is None
    assert after(("Maya", "Dad", B, {})) == 4
    assert why_suggested(suggest_handicap(store.history(), names), names) == "Dad won 2 of your last 2 matches."
    assert suggest_handicap(store.history(), {A: "maya", B: "dad"}).handicap == -4
    assert after(("Maya", "Dad", B, {"handicap": -4}), ("Dad", "Maya", B, {"handicap": 4})) == 4
    assert after(*[("Dad", "Maya", A, {"handicap": 4})] * 5) == 10


@pytest.mark.parametrize(
    ("file", "size", "counts"),
    [
        ("C:\\Python\\Lib\\site-packages\\referee\\demo.mp4", 5, False),
        ("demo.mp4", DEMO_CLIP.stat().st_size, False),
        ("/home/maya/demo.mp4", 5, True),
    ],
    ids=["another install", "imported", "a video of their own"],
)
def test_the_demo_counts_for_nobody(store, file, size, counts):
    saved(store, "Maya", "Sam", [Sitting(file, size, 0), *spit_rounds(A)])
    assert (bool(everyone(store)), bool(records(store.history()))) == (counts, counts)


def test_exports_use_the_names_that_the_players_have_now(store, tmp_path):
    match = saved(store, "Maya", "Dad", spit_rounds(B))
    rename(store, "Dad", "Samuel")
    said("export", 1, "--out", tmp_path)
    page = (tmp_path / "match-1-Maya-v-Samuel.html").read_text("utf-8")
    assert ("Samuel" in page, "Dad" in page, "Dad" in said("storage"), match.names[B]) == (True, False, False, "Dad")
