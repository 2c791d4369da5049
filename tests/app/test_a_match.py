"""The real screens by touch, on what the real networks see in the demo clip. Each is inspected at every size."""

from dataclasses import replace
from functools import cache, partial

import cv2
import pytest

from referee import Player, pipeline
from referee.bundled import DEMO_CLIP
from referee.present.screens.tutorial import Tutorial
from referee.vision.runtimes import Networks
from referee.vision.watcher import Watcher

BACK = 27


@pytest.fixture(scope="module")
def seen_in_the_demo():
    networks, watcher, frames = Networks(), Watcher(), pipeline.open_source(DEMO_CLIP).frames()
    return {frame.t: replace(networks.run(watcher.see(frame)), picture=None) for frame in frames}


@pytest.fixture(autouse=True)
def see_it_again(seen_in_the_demo, monkeypatch):
    def see(_, frame, scouted):
        yield from ()  # it has no question for the networks
        seen = seen_in_the_demo[frame.t]
        return replace(seen, picture=cache(partial(seen.window.cut, frame.picture)))

    monkeypatch.setattr(Watcher, "see", see)


def test_two_rivals_play_dispute_end_and_share_a_match(switch_on, computer):
    tablet = switch_on(DEMO_CLIP)
    tablet.inspect("home")
    tablet.tap("Play")
    for label, name in (("Player A", "Maya"), ("Player B", "Ben")):
        tablet.tap(label)
        tablet.type(name)
    tablet.inspect("players")
    tablet.tap("Next")
    tablet.hold_at(lambda event: event.type == "illegal")
    tablet.tap("Start")
    tablet.wait_for_hold()
    tablet.wait_for("Foul by Ben")
    tablet.inspect("foul")
    tablet.play_to(lambda event: event.type == "stalemate")
    tablet.tap("Scores")
    assert tablet.says("2 fouls") and any(said.startswith("Foul by Ben") for said in computer.listener.heard)
    tablet.inspect("scores")

    tablet.tap("Foul by Ben")
    tablet.wait(lambda: tablet.stage)
    tablet.inspect("replay")
    tablet.tap("Wrong player")
    assert tablet.says("Foul by Maya")
    tablet.tap("Done")
    tablet.wait(lambda: tablet.name == "Results" and tablet.desk.session.snapshot.has_ended)
    assert tablet.says("Ben slapped first")
    tablet.inspect("round")
    tablet.tap("Replay slap")
    tablet.wait(lambda: tablet.stage)
    tablet.inspect("slap")
    tablet.tap("Photo finish")
    tablet.inspect("photo-finish")
    tablet.press(BACK)

    tablet.tap("End the match now")
    tablet.tap("End it")
    tablet.wait_for("Ben won")
    tablet.inspect("result")
    tablet.tap("Share")
    tablet.tap("The result card")
    tablet.wait(lambda: tablet.offers("Open"))
    tablet.tap("Open")
    [card] = tablet.wait(lambda: computer.opened)
    assert cv2.imread(str(card)) is not None
    tablet.tap("Home")
    tablet.tap("History")
    tablet.wait_for("Ben won")
    tablet.tap("Maya")
    assert tablet.name == "MatchPage"
    tablet.inspect("match")
    [match] = tablet.desk.store.matches()
    assert (match.state().winner, len(match.state().corrections)) == (Player.B, 2)


def test_the_whole_tutorial_advances_as_the_camera_sees_each_step(tablet):
    tablet.desk.settings.names = {Player.A: "Maya", Player.B: "Ben"}
    tablet.open(Tutorial(tablet.viewer))
    tablet.tap("Next")
    tablet.tap("Next")
    assert tablet.says("1. Deal the piles") and tablet.says("With a camera on the table")
    tablet.inspect("tutorial-example")

    tablet.tap("All lessons")
    tablet.tap("Source")
    tablet.hold_at(lambda event: event.type == "illegal")
    tablet.tap("The demo clip")
    tablet.wait_for_hold()
    tablet.wait_for("Only a ten or a queen goes on a jack.")
    tablet.inspect("tutorial-mistake")
    tablet.play_to(lambda event: event.type == "stalemate")
    tablet.wait_for("8. The stalemate")
    tablet.play_to(lambda event: event.type == "round_end")
    tablet.desk.session.stream.is_paused = False
    tablet.wait_for("10. Who won the slap?")
    assert tablet.says("Ben slapped first")
    tablet.inspect("tutorial-slap")
    tablet.tap("Next")
    assert tablet.says("Ben takes the smaller pile")
    tablet.inspect("tutorial-take")
    for words in ("Ben then has", "13. Shuffle", "Ben deals 1-2-3-4-5", "That is the whole game"):
        tablet.tap("Next")
        assert tablet.says(words)
    assert tablet.desk.session.activity.progress.done >= {"tops", "spit", "play", "ace", "turn_up", "slot", "stalemate"}
    tablet.inspect("tutorial-done")
    tablet.tap("Play")
    assert (tablet.name, tablet.desk.store.matches()) == ("Players", [])
