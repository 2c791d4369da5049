"""Views and commands as JSON, between Python and the page."""

import json
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import referee.present.web
from mobile.phone.guests import MOST_PHONES, EndedError, Guests
from referee import RefereeError
from referee.present.views import blocks, commands, cues, shapes, window
from referee.present.views.commands import command
from referee.present.views.plain import plain
from referee.present.wire import Wire


@pytest.fixture
def wire(computer):
    return Wire(computer.companion)


def test_the_page_declares_every_view_with_the_fields_that_python_sends():
    text = (Path(referee.present.web.__path__[0]) / "views.d.ts").read_text()
    declared = {name: set(re.findall(r"(\w+): ", body)) for name, body in re.findall(r"interface (\w+) {(.*)}", text)}
    kinds = [kind for module in (blocks, commands, cues, shapes, window) for kind in vars(module).values()]
    sent = {kind.__name__: {"type", *(one.name for one in fields(kind))} for kind in kinds if is_dataclass(kind)}
    assert declared == sent


def test_news_holds_only_what_has_changed_and_a_late_tap_does_nothing(wire):
    home = json.loads(wire.news())["window"]["screen"]
    assert wire.news() is None
    for name in ("play", "back"):
        wire.receive(json.dumps({"type": "do", "command": plain(command(name)), "key": home["key"]}))
    assert json.loads(wire.news())["window"]["screen"]["name"] == "Players"


@pytest.mark.parametrize(
    "message",
    ["", "[]", '{"type": "do"}', '{"type": "hush", "seconds": NaN}', '"\\ud800"', "[" * 9000, " " * 20_000 + "1"],
    ids=range(7),
)
def test_anything_else_is_refused(wire, message):
    with pytest.raises(RefereeError, match="message"):
        wire.receive(message)


@pytest.mark.parametrize("path", ["", "frame/gone/1", "frame/gone/-1", "file/gone", "sound/gone"])
def test_media_that_is_not_open_is_refused(wire, path):
    with pytest.raises(RefereeError):
        wire.media(path)


def test_a_second_tab_takes_over_and_one_phone_too_many_is_told_why(desk):
    guests = Guests(desk, are_owners=True)
    for phone in range(MOST_PHONES):
        guests.join(str(phone), "first", False)
    with pytest.raises(EndedError, match="Too many phones"):
        guests.join("another", "first", False)
    guests.join("0", "second", False)
    assert "window" in json.loads(guests.news("0", "second", "")[1])
    with pytest.raises(EndedError, match="another tab"):
        guests.news("0", "first", "")
