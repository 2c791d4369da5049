"""A program that follows docs/python.md works."""

import re
from pathlib import Path

import pytest

import referee
from referee import ChangeCard, EndMatch, LiveMatch, Overturn, Player, RecordingWarning, RefereeError, Store
from referee.bundled import DEMO_CLIP
from tests.session.paper_match import first

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["LiveMatch", "Store", "SavedMatch", "Replay"])
def test_a_facade_has_no_member_that_the_manual_leaves_out(name):
    row = next(line for line in MANUAL.splitlines() if line.startswith(f"| `{name}"))
    members = {member for member in dir(getattr(referee, name)) if not member.startswith("_")}
    assert members
    assert members <= set(re.findall(r"\w+", row))


def test_a_saved_match_can_be_read_corrected_starred_exported_and_deleted(saved_demo, tmp_path):
    store = Store()
    (match,) = store.matches("zoë")
    assert (match.number, match.rules, match.handicap, match.format) == (1, referee.Rules(), 0, referee.Format())
    assert (match.names, match.started, store.folder) == (saved_demo.names, saved_demo.started, saved_demo.store.folder)
    assert match.to_dict()["match"] == 1
    foul = first(match.state(), "illegal")
    assert isinstance(foul, referee.Call) and isinstance(foul.event, referee.Event)
    assert foul.event.reason == foul.to_dict()["reason"] == "9 is not next to J"
    assert isinstance(match.replay(foul.number), referee.Replay)
    assert match.correct(Overturn(foul.number)).call(foul.number).event.type == "play"

    match.star(foul.number)
    match.starred = True
    assert (match.clips()[foul.number], store.match(1).starred) == (True, True)
    match.starred, used = False, store.used_mb
    with pytest.warns(RecordingWarning):
        store.cap_mb = 0
    assert store.cap_mb == 0 < store.used_mb < used

    match.export(str(tmp_path / "match.jsonl"))
    assert "9 is not next to J" in (tmp_path / "match.jsonl").read_text("utf-8")
    match.delete()
    assert store.matches() == []


def test_a_live_match_can_be_challenged_corrected_left_and_resumed(tmp_path):
    store = Store(tmp_path / "own")
    live = LiveMatch(DEMO_CLIP, names={Player.A: "Zoë"}, store=store, handicap=0)
    calls = iter(live)
    spit = next(call for call in calls if call.event.type == "spit")
    assert (live.challenge(Player.B).event.t, live.number) == (live.now, 1)
    assert live.correct(ChangeCard(spit.number, referee.Card.parse("QH"))).call(spit.number).is_changed
    assert "spits QH" in str(live.state().call(spit.number).event)
    calls.close()

    resumed = LiveMatch.resume(store.match(1), DEMO_CLIP)
    assert (resumed.number, resumed.state().calls) == (1, store.match(1).state().calls)
    store.match(1).correct(EndMatch())
    with pytest.raises(RefereeError, match="is over"):
        LiveMatch.resume(store.match(1), DEMO_CLIP)
