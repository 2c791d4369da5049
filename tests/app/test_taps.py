"""Double taps."""

from referee.present.screens.match_page import MatchPage
from tests.match.kept import A
from tests.match.test_confirming import on_an_estimate


def twice(tablet, monkeypatch, name):
    """Kivy itself tells a double tap by its time and place, but not in touches that a test makes."""
    from tests.app.tablet import Finger

    at = tablet.reach(tablet.find(name))
    tablet.tap(name)
    with monkeypatch.context() as patch:
        patch.setattr(Finger, "is_double_tap", property(lambda _: True, lambda *_: None), raising=False)
        Finger(at).lift()
    tablet.frames(2)


def test_the_second_tap_goes_only_to_the_control_that_took_the_first(tablet, monkeypatch):
    match = on_an_estimate(tablet.desk.store)
    tablet.open(MatchPage(tablet.viewer, match))
    twice(tablet, monkeypatch, "Star")
    assert match.starred
    tablet.tap("One more for Maya")
    twice(tablet, monkeypatch, "One more for Maya")
    assert match.state().cards[A] == 25
    twice(tablet, monkeypatch, "Delete")
    assert tablet.name == "Question"
