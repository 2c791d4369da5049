"""A guest's link gives a scoreboard and nothing else, whatever its page asks for."""

import json
from pathlib import Path

import pytest

from mobile.phone.guests import MOST_PHONES
from referee.present import screens
from referee.present.screens.guest_board import GuestBoard
from referee.present.screens.pairing import Pairing
from referee.present.views.blocks import Button
from referee.present.views.commands import command
from referee.present.views.window import View
from tests.match.kept import A, keep
from tests.phone.matches import begin, to_the_foul
from tests.phone.parts import picture
from tests.screens.driver import Driver

WHO = "?phone=one&page=first"
COMMANDS = {
    line.split("do_")[1].split("(")[0]
    for path in Path(screens.__file__).parent.glob("*.py")
    for line in path.read_text("utf-8").splitlines()
    if line.startswith("    def do_")
}


@pytest.fixture
def page(fetch):
    class Page:
        def __init__(self, link):
            self._link = link
            assert fetch(f"{link}join{WHO}", b"")[0] == 200

        def window(self):
            return json.loads(fetch(f"{self._link}view{WHO}")[1])["news"]["window"]

        def front(self):
            window = self.window()
            return window["sheet"] or window["screen"]

        def do(self, name, *args, key=None):
            message = {"type": "do", "command": {"name": name, "args": args}, "key": key or self.front()["key"]}
            assert fetch(f"{self._link}message{WHO}", json.dumps(message).encode())[0] == 200

    return Page


def test_only_the_routes_of_a_scoreboard_answer_a_guest(server, fetch):
    routes = {(route.method, route.resource.canonical) for route in server._runner.app.router.routes()}
    answers = {}
    for method, path in sorted(routes - {("HEAD", path) for _, path in routes} - {("GET", "/certificate.crt")})[::-1]:
        asked = path.removeprefix("/{token}/").format(path="index.html", name="foul", call=1)
        fetch(f"{server.scoreboard_url}join{WHO}", b"")
        answers[asked] = fetch(f"{server.scoreboard_url}{asked}{WHO}", picture(1) if method == "POST" else None)[0]
    assert {asked: status for asked, status in answers.items() if status != 403} == {
        "index.html": 200,
        "join": 200,
        "view": 200,
        "message": 400,
    }
    assert {"frames", "socket", "camera", "challenge", "replay/1", "media/index.html"} < answers.keys()
    assert server.feed.take(0) is None


def test_no_command_of_the_app_gets_a_guest_past_the_scoreboard(computer, server, page):
    keep(computer.store, "Secret", "Ann", A, plays=2)
    guest = page(server.scoreboard_url)
    guest.do("begin")
    assert "Secret" not in json.dumps(guest.window())
    foul = to_the_foul(computer)
    session, key = computer.desk.session, guest.front()["key"]
    before = session.state()
    assert {"delete", "history", "challenge", "pause", "overturn"} < COMMANDS
    for name in sorted(COMMANDS - {"rules"}):
        guest.do(name, key=key)
    for name, number in (("open", foul.number), ("delete", 1)):
        guest.do(name, number, key=key)
    assert (guest.front()["name"], "Foul by" in json.dumps(guest.front())) == ("GuestBoard", True)
    assert (computer.desk.session, session.state(), session.stream.is_paused) == (session, before, False)
    assert (len(computer.store.matches()), computer.desk.settings.lies_between) == (2, False)
    guest.do("rules")
    assert guest.front()["name"] == "Reference"
    guest.do("back")
    assert guest.front()["name"] == "GuestBoard"


def test_a_button_that_is_not_on_the_list_does_nothing_even_if_it_is_shown(server, page, monkeypatch):
    done = []
    monkeypatch.setattr(GuestBoard, "view", lambda _: View("", footer=(Button("Delete", command("delete")),)))
    monkeypatch.setattr(GuestBoard, "do_delete", done.append, raising=False)
    page(server.scoreboard_url).do("delete")
    assert done == []


def test_guests_can_neither_take_the_place_of_the_owners_phone_nor_crowd_it_out(server, fetch, page):
    owner, guest = page(server.url), page(server.scoreboard_url)  # under one name
    assert (owner.front()["name"], guest.front()["name"]) == ("Role", "GuestBoard")
    for number in range(MOST_PHONES):
        fetch(f"{server.scoreboard_url}join?phone={number}&page=first", b"")
    assert fetch(f"{server.url}join?phone=two&page=first", b"")[0] == 200


def test_a_guest_is_not_told_of_trouble_with_the_store(desk, server, page):
    owner, guest = page(server.url), page(server.scoreboard_url)
    desk.warn("The disk is full.")
    assert (owner.window()["toast"]["text"], guest.window()["toast"]) == ("The disk is full.", None)


def test_a_scoreboard_is_invited_with_the_guests_code_and_a_camera_with_the_owners(computer, server):
    def links(app):
        return [link for link in (server.url, server.scoreboard_url) if link in app.text]

    computer.host.can_serve_phones = True
    computer.open(Pairing(computer.viewer, lambda: None))
    assert links(computer) == [server.url]
    computer.tap("A guest's scoreboard")
    assert links(computer) == [server.scoreboard_url]
    begin(computer)
    for label in ("More", "Add a phone"):
        computer.tap(label)
    assert links(computer) == [server.scoreboard_url]
    phone = Driver(None, desk=computer.desk, is_remote=True)
    phone.tap("Invite a guest")
    assert (links(phone), "My own phone" in phone.text) == ([server.scoreboard_url], False)
