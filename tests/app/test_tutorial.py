"""The tutorial by touch, on the demo clip and through the real networks."""

from referee import Player
from referee.present.screens.tutorial import Tutorial


def test_the_whole_tutorial_advances_as_the_camera_sees_each_step(tablet):
    tablet.desk.settings.names = {Player.A: "Maya", Player.B: "Ben"}
    tablet.open(Tutorial(tablet.viewer))
    tablet.tap("Next")
    tablet.tap("Next")
    assert tablet.says("1. Deal the piles") and tablet.says("With a camera on the table")
    tablet.inspect("tutorial-example")

    tablet.tap("Source")
    tablet.hold_at(lambda event: event.type == "illegal")
    tablet.tap("The demo clip")
    tablet.wait_for_hold()
    tablet.wait_for("Only a ten or a queen goes on a jack.")
    tablet.inspect("tutorial-mistake")
    tablet.play_to(lambda event: event.type == "stalemate")
    tablet.wait_for("8. The stalemate")
    tablet.play_to(lambda event: event.type == "round_end")
    tablet.desk.session.tap.is_paused = False
    tablet.wait_for("10. Who won the slap?")
    assert tablet.says("Ben slapped first")
    tablet.inspect("tutorial-slap")
    tablet.tap("Next")
    assert tablet.says("Ben takes the smaller pile")
    tablet.inspect("tutorial-take")
    for words in ("Ben then has", "13. Shuffle", "Ben deals 1-2-3-4-5", "You know the game!"):
        tablet.tap("Next")
        assert tablet.says(words)
    assert not tablet.says("Not seen")
    tablet.inspect("tutorial-done")
    tablet.tap("Play")
    assert (tablet.name, tablet.desk.store.matches()) == ("Players", [])
