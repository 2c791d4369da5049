"""The real screens by touch, on the demo clip and through the real networks. Each is inspected at every size."""

import cv2

from referee import Player
from referee.bundled import DEMO_CLIP

BACK = 27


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
    assert tablet.says("2 fouls") and any(said.startswith("Foul, Ben.") for said in computer.listener.heard)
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
