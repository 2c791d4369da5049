"""The routes for a program of your own, which keep the shape that they were released with."""

import json

from tests.phone.matches import NAMES, begin, to_the_foul


def news(fetch, server, after=""):
    return json.loads(fetch(f"{server.url}news?after={after}")[1])


def test_the_news_holds_the_counts_and_the_calls(computer, server, fetch):
    waiting = news(fetch, server)
    assert (waiting["news"]["status"]["headline"], waiting["news"]["calls"]) == ("Connected", [])
    foul = to_the_foul(computer)
    latest = news(fetch, server, waiting["version"])["news"]
    assert set(latest) == {"match", "title", "status", "players", "calls"}
    assert (latest["title"], set(latest["status"])) == ("Round 1", {"icon", "tone", "headline", "detail"})
    assert latest["players"] == [
        {"name": NAMES["A"], "cards": 12, "estimate": False},
        {"name": NAMES["B"], "cards": 40, "estimate": False},
    ]
    called = next(call for call in latest["calls"] if call["number"] == foul.number)
    assert set(called) == {"number", "text", "said", "ends_countdown", "has_replay"}
    assert set(called["said"]) == {"kind", "headline", "detail", "speech", "countdown", "waits"}
    assert (called["said"]["kind"], called["has_replay"]) == ("foul", True)


def test_a_challenge_is_replayed_as_a_page_and_a_second_at_once_is_refused(computer, server, fetch):
    to_the_foul(computer)
    server.feed.now = lambda: 5
    status, answer = fetch(f"{server.url}challenge", b"")
    assert (status, fetch(f"{server.url}challenge", b"")[0]) == (200, 429)
    status, page = fetch(f"{server.url}replay/{json.loads(answer)['call']}")
    assert (status, page.lower().startswith(b"<!doctype html>")) == (200, True)
    assert fetch(f"{server.url}replay/9999")[0] == 400


def test_a_challenge_before_any_picture_saves_no_match(computer, server, fetch, store):
    begin(computer)
    status, words = fetch(f"{server.url}challenge", b"")
    assert (status, b"nothing to challenge" in words, store.matches()) == (400, True, [])


def test_each_chime_is_a_wav_file(server, fetch):
    listed = json.loads(fetch(f"{server.url}chimes")[1])
    assert "foul" in listed["names"] and listed["beat"] > 0
    assert {fetch(f"{server.url}chimes/{name}")[1][:4] for name in listed["names"]} == {b"RIFF"}
