import json
import shutil
import zipfile
from dataclasses import replace

import pytest
import typer

from benchmarks import wrong_calls
from referee import AddCall, Overturn, Player
from referee.judging.events import Event, EventType
from referee.match.log import codec
from referee.present.json_lines import call_line, event_line
from referee.session.live import LiveMatch
from referee.store import logs, storage, wrong_call
from referee.store.clips import Clip
from referee.store.saved import Store
from tests.session.paper_match import between, first, show, time_of, two_rounds


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("played"))
    with pytest.MonkeyPatch.context() as patch:
        show(patch.setattr, two_rounds()[1])
        list(LiveMatch(__file__, cards=12, names={Player.A: "Maya"}, store=store))
    return store


@pytest.fixture
def match(_played, store):
    shutil.copytree(_played.folder, store.folder)
    return store.match(1)


def saved(match, number, folder):
    path = folder / wrong_call.file_name(match, number)
    path.write_bytes(
        wrong_call.packed(
            match,
            number,
            call_line=call_line,
            event_line=event_line,
            clip=match.footage(number).clip if number in match.clips() else None,
        )
    )
    return path


def judged_again(path):
    return wrong_calls.judged_again(*wrong_call.unpacked(path))


def test_the_last_calls_file_gives_every_call_again_and_names_nobody(match, tmp_path):
    calls = match.state().calls
    path = saved(match, calls[-1].number, tmp_path)
    assert judged_again(path) == [event_line(call.original) for call in calls]
    with zipfile.ZipFile(path) as file:
        assert not any(private in file.read("call.json").decode() for private in ("Maya", "test_wrong_calls"))


def test_a_call_is_scored_against_the_players_correction(match, tmp_path):
    foul = first(match.state(), "illegal")
    match.correct(Overturn(foul.number))
    path = saved(match, foul.number, tmp_path)
    with zipfile.ZipFile(path) as file:
        assert Clip.unpacked(file.read("clip.zip")).times == match.footage(foul.number).clip.times
        assert [one["kind"] for one in json.loads(file.read("call.json"))["corrections"]] == ["overturn"]
    verdict, reasons = wrong_calls.scored(path)
    assert (verdict, [reason.split(" A ")[0].split(" B ")[0] for reason in reasons]) == (
        "wrong",
        ["still calls illegal", "misses play"],
    )


def test_a_false_foul_that_is_no_longer_called_scores_as_right(match, store, tmp_path):
    play = first(match.state(), "play")
    with store.database.writing() as writer:
        false = codec.dumps(replace(play.event, type=EventType.ILLEGAL))
        assert writer.execute("UPDATE entries SET body = ? WHERE body = ?", (false, codec.dumps(play.event))).rowcount
    match.correct(Overturn(play.number))
    assert wrong_calls.scored(saved(match, play.number, tmp_path)) == ("right", [])


def test_a_challenge_is_about_the_foul_that_the_players_added(match, store, tmp_path):
    t = round(first(match.state(), "play").event.t, 1)
    with store.database.writing() as writer:
        logs.add_entries(writer, 1, [Event(t=t + 1, called_at=t + 1, type=EventType.CHALLENGE)])
    number = first(match.state(), "challenge").number
    assert wrong_calls.scored(saved(match, number, tmp_path))[0] == "unscored"
    match.correct(AddCall(t, "foul", Player.B, reason="two hands"))
    assert wrong_calls.scored(saved(match, number, tmp_path)) == ("wrong", [f"misses foul B at {t:.1f} s"])


def test_a_later_sitting_is_judged_from_the_count_that_the_referee_was_given(monkeypatch, store, tmp_path):
    script, seen = two_rounds()
    cut = time_of(script, "count") + 3
    show(monkeypatch.setattr, between(seen, time_of(script, "round_end") - 5, cut))
    list(LiveMatch(0, cards=12))
    spat = next(event["t"] for event in script.events if event["type"] == "spit" and event["t"] > cut)
    show(monkeypatch.setattr, between(seen, cut, spat + 4))
    later = list(LiveMatch.resume(store.match(1), 0))
    assert [call.event.round for call in later if call.event.type == "round_start"] == [2]
    assert judged_again(saved(store.match(1), later[-1].number, tmp_path)) == [event_line(c.original) for c in later]


def test_a_folder_is_scored_whatever_else_it_holds(match, store, tmp_path, capsys):
    saved(match, 3, tmp_path)
    store.shelf.discard(storage.usage(match).unstarred)
    saved(match, 4, tmp_path)
    (tmp_path / "holiday.zip").write_text("no")
    with pytest.raises(typer.Exit) as stop:
        wrong_calls.measure(tmp_path)
    assert stop.value.exit_code == 1
    assert capsys.readouterr().out.endswith("no observations\n0 of 1 now judged right (1 unscored, 1 unreadable).\n")
