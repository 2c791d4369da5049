import webbrowser

import pytest

from tests.app.conftest import computer, switch_on  # noqa: F401


@pytest.mark.parametrize("opens", [True, False])
def test_the_app_saves_a_result_card_and_offers_to_open_it(switch_on, computer, saved_demo, monkeypatch, opens):  # noqa: F811
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or opens)
    tablet = switch_on(size="phone")
    tablet.tap("History")
    tablet.wait_for("Unfinished")
    for name in ("Zoë", "Export", "A result card"):
        tablet.tap(name)
    tablet.wait_for("Saved in")
    tablet.frames(3)
    (card,) = computer.folder.glob("*.png")
    assert not opened
    offer = next(one for one in tablet.app.root.walk() if getattr(one, "name", "") == "Open")
    tablet.drag(offer.to_window(*offer.center))
    tablet.wait(lambda: opened == [card.resolve().as_uri()])
    tablet.wait_for("Opening" if opens else "Nothing here can open it")
