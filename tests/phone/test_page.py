"""The page in one Chromium. The referee behind it sees through the paper camera, so nothing here is hurried."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import av
import pytest
from playwright.sync_api import expect

from benchmarks.browser import NO_SOCKETS, phone
from mobile.phone.messages import Part
from referee import EventType, Overturn
from referee.session.sources import Own
from tests.phone.browser import chromium
from tests.phone.matches import NAMES, around_the_foul, begin, dead_heat, to_the_foul
from tests.phone.pages import button, tap, until
from tests.phone.wifi import WiFi
from tests.session.paper_match import first

SMALL, SIDEWAYS = {"width": 320, "height": 568}, {"width": 568, "height": 320}
SAFARI = Path(__file__).with_name("safari.js").read_text()
SHARE_SHEET = "navigator.canShare = () => true; navigator.share = async ({ files }) => ([window.shared] = files); null"
REFUSES = "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'))"
HOLDS_DOUBLE_TAPS = "const wait = setTimeout; window.setTimeout = (then, ms) => (ms === 450 ? 0 : wait(then, ms)); null"
HOLDS_BANNERS = "const wait = setTimeout; window.setTimeout = (then, ms) => (ms === 6000 ? 0 : wait(then, ms)); null"
A_FOUL = re.compile("^Foul by")
# A banner lasts only seconds, so each is noted as it appears, with whatever hides it and whatever it hides.
NOTES_BANNERS = """
window.banners = [];
new MutationObserver(() => {
  const banner = document.querySelector(".banner");
  if (!banner || banner.noted) return;
  banner.noted = true;
  const [own, stage] = [banner, document.querySelector(".stage")].map((one) => one?.getBoundingClientRect());
  const isSeen = banner.contains(document.elementFromPoint(own.x + own.width / 2, own.y + own.height / 2));
  const covers = stage && own.left < stage.right && own.right > stage.left
    && own.top < stage.bottom && own.bottom > stage.top;
  banners.push({ text: banner.textContent, isSeen, covers: Boolean(covers) });
}).observe(document, { childList: true, subtree: true });
"""


@pytest.fixture(scope="module")
def browser():
    with chromium(sees_a_table=True) as browser:
        yield browser


@pytest.fixture
def join(browser, server):
    """Opens the link on another phone. An error in any page's scripts fails the test."""
    pages, errors = [], []

    def join(role="Be a scoreboard", script="", url=server.url, size=None):
        pages.append(page := phone(browser))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.add_init_script(f"{NOTES_BANNERS}\n{script}")
        if size:
            page.set_viewport_size(size)
        page.goto(url)
        tap(page, role)
        return page

    yield join
    for page in pages:
        page.context.close()
    assert errors == []


@pytest.fixture
def filming(computer, server):
    """A match that watches the phone's pictures, and sees the same dealt table in each."""
    dealt = around_the_foul()[0][0]

    def see(frame, scouted):
        yield from ()
        return replace(dealt, t=frame.t)

    computer.see = see
    computer.desk.sources.choose(Own.PHONE)
    return begin(computer)


def banner(page, words):
    until(page, lambda: any(words in one["text"] for one in page.evaluate("banners")))
    return next(one for one in page.evaluate("banners") if words in one["text"])


def is_whole(page, part):
    box, size = part.bounding_box(), page.viewport_size
    return (
        min(box["x"], box["y"], size["width"] - box["x"] - box["width"], size["height"] - box["y"] - box["height"]) >= 0
    )


def test_names_and_rules_are_chosen_on_the_phone(join, desk):
    page = join()
    tap(page, "Play")
    page.get_by_role("textbox", name="Player A").press_sequentially(NAMES["A"])
    page.get_by_role("switch", name="Ace low").tap()
    tap(page, "Next: the camera", "Start")
    expect(page.locator(".seat bdi").first).to_have_text(NAMES["A"])
    assert (desk.session.names["A"], desk.session.rules.ace_low) == (NAMES["A"], True)


def test_a_guests_page_shows_and_announces_the_match(computer, server, join):
    page = join(url=server.scoreboard_url)
    expect(page.locator(".status")).to_contain_text("Waiting for a match")
    to_the_foul(computer)
    assert banner(page, "Foul")["isSeen"]
    expect(page.locator(".scoreboard")).to_contain_text("1 foul")


def test_a_button_that_takes_another_s_place_does_not_take_its_second_tap(computer, join):
    page, session = join(), begin(computer)
    button(page, "Pause").click(trial=True)
    page.evaluate(HOLDS_DOUBLE_TAPS)
    box = button(page, "Pause").bounding_box()
    at = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.touchscreen.tap(*at)
    expect(button(page, "Resume")).to_be_visible()
    page.touchscreen.tap(*at)
    tap(page, "More")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert session.holds


def test_a_foul_is_overturned_on_the_phone(computer, join):
    page, foul = join(), to_the_foul(computer)
    tap(page, A_FOUL, "Overturn", "Done")
    expect(page.locator(".scoreboard")).not_to_contain_text("1 foul")
    assert computer.desk.session.state().call(foul.number).event.type == EventType.PLAY


def test_a_close_slap_is_settled_on_the_phone_and_the_result_card_goes_to_its_share_sheet(computer, join):
    page, session = join(), begin(computer, cards=None)
    expect(button(page, "Challenge")).to_be_visible()
    computer.play(dead_heat())
    tap(page, "Ben")
    expect(page.locator(".status")).to_contain_text("Ben slapped first")
    assert first(session.state(), "slap").event.player == "B"

    page.evaluate(SHARE_SHEET)
    tap(page, "End the match now", "End it", "Share", re.compile("^The result card"), "Share")
    until(page, lambda: page.evaluate("!!window.shared"))
    assert page.evaluate("createImageBitmap(shared).then((card) => [shared.type, card.width])") == ["image/png", 1080]


def test_a_replay_is_filmed_in_the_browser_and_saved(computer, join):
    page, _ = join(), to_the_foul(computer)
    tap(page, A_FOUL, "Share", re.compile("^A video"))
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save").tap()
    with av.open(saved.value.path()) as film:
        assert len({frame.to_ndarray().tobytes() for frame in film.decode(video=0)}) > 1


def test_a_correction_on_the_computer_shows_while_the_camera_is_off(computer, join, store):
    page, foul = join(), to_the_foul(computer)
    expect(page.locator(".scoreboard")).to_contain_text("1 foul")
    computer.host.camera_trouble = "The camera has gone."
    store.match(1).correct(Overturn(foul.number))
    expect(page.locator(".scoreboard")).not_to_contain_text("1 foul")


def test_a_challenge_with_no_camera_or_no_connection_says_why_and_two_at_once_are_one(computer, server, join, store):
    session = begin(computer)
    with closing(WiFi(server.url)) as wifi:
        page = join(url=wifi.url)
        tap(page, "Challenge")
        expect(page.locator(".toast")).to_contain_text("nothing to replay yet")
        assert store.matches() == []
        computer.play(around_the_foul()[0])
        wifi.drop()
        expect(page.locator(".trouble")).to_contain_text("Check the Wi-Fi")
        tap(page, "Challenge")
        expect(page.locator(".toast")).to_have_text("No connection")
        wifi.is_down = False
        expect(page.locator(".trouble")).to_have_count(0)
        tap(page, "Challenge", "Play on", "Challenge")
        expect(page.locator("h1")).to_have_text("Challenge")
    assert sum(call.event.type == EventType.CHALLENGE for call in session.state().calls) == 1


@pytest.mark.parametrize("size", [SMALL, SIDEWAYS], ids=["upright", "sideways"])
def test_a_replay_says_that_it_is_loading_keeps_its_controls_in_sight_and_shows_a_new_call(computer, join, size):
    before, during, _ = around_the_foul()
    begin(computer)
    page, held = join(size=size), []
    computer.play(before)
    page.route("**/media/frame/**", lambda route: held.append(route))
    tap(page, "Challenge")
    expect(page.locator(".loading")).to_have_text("Fetching the clip…")
    until(page, lambda: held)
    page.unroute_all()
    expect(page.locator(".film")).to_have_attribute("aria-busy", "false")
    assert all(is_whole(page, control) for control in page.locator(".player :is(button, input), footer button").all())
    at = int(page.get_by_role("slider").input_value())
    tap(page, "Earlier")
    expect(page.get_by_role("slider")).to_have_value(str(at - 1))
    computer.play(during)
    called = banner(page, "Foul")
    assert (called["isSeen"], called["covers"], page.locator(".player").count()) == (True, False, 1)


@pytest.mark.parametrize("size", [SMALL, SIDEWAYS], ids=["upright", "sideways"])
def test_the_scoreboard_gives_both_seats_the_same_room(computer, join, size):
    to_the_foul(computer)
    page = join(size=size)
    expect(seats := page.locator(".stage .seat")).to_have_count(2)
    one, other = (seat.bounding_box() for seat in seats.all())
    assert (one["width"], one["height"]) == pytest.approx((other["width"], other["height"]), abs=1)
    assert all(is_whole(page, seat) for seat in seats.all())


def test_mute_is_remembered_and_the_challenge_button_keeps_to_one_line(computer, join):
    begin(computer)
    page = join(size=SMALL)
    label = button(page, "Challenge").get_by_text("Challenge")
    assert label.evaluate("(one) => one.clientHeight < 2 * parseFloat(getComputedStyle(one).fontSize)")
    assert is_whole(page, label)
    tap(page, "Mute")
    expect(button(page, "Unmute")).to_be_visible()
    page.evaluate("sessionStorage.clear()")  # as in a new tab, which the computer does not know
    page.reload()
    tap(page, "Be a scoreboard")
    expect(button(page, "Unmute")).to_be_visible()


def test_an_expired_link_says_so_and_gives_no_advice_about_the_wifi(desk, server, join):
    page, wrong = join(), join()
    assert wrong.goto(server.url[:-3] + "xx/").status == 403
    expect(wrong.locator("h1")).to_have_text("This link is wrong or out of date")
    desk.sources.stop_serving()
    expect(page.locator("h1")).to_have_text("This link has expired")
    assert "Wi-Fi" not in page.inner_text("body")


def test_back_closes_a_replay_and_the_camera_goes_on(filming, server, join):
    page = join("Be the camera")
    until(page, lambda: filming.snapshot.picture is not None)
    tap(page, "Challenge")
    expect(page.locator(".player")).to_be_visible()
    page.evaluate("history.back()")
    expect(button(page, "Challenge")).to_be_visible()
    arrived = server.feed.arrived
    until(page, lambda: server.feed.arrived > arrived + 0.5)
    assert page.url == server.url


def test_the_players_hear_hold_on_when_the_camera_reloads_and_the_phones_can_change_roles(filming, server, join):
    camera = join("Be the camera")
    until(camera, lambda: filming.snapshot.picture is not None)
    board = join()
    tap(board, "More", "Camera or scoreboard")
    camera.route("**/camera?*", lambda _: None)  # or its pictures are back before anyone has looked
    camera.reload()
    assert banner(board, "Hold on")["isSeen"] and banner(camera, "Hold on")["isSeen"]
    tap(camera, "More", "Camera or scoreboard", "Be a scoreboard")
    until(board, lambda: server.feed.now() - server.feed.arrived > 3.5)
    tap(board, "Be the camera")
    assert not banner(board, "Play on")["covers"]
    camera.unroute_all()
    tap(camera, "More", "Camera or scoreboard", "Be the camera")
    expect(camera.locator(".toast")).to_contain_text("Another phone is the camera")


def test_a_refused_camera_is_explained_and_the_phone_is_asked_its_role_again(server, join, fetch):
    page = join("Be the camera", REFUSES)
    expect(page.locator(".toast")).to_contain_text("Allow it in the browser's settings")
    expect(button(page, "Be a scoreboard")).to_be_visible()
    assert fetch(page.locator("details a").evaluate("(link) => link.href"))[0] == 200


def test_the_players_hear_hold_on_when_the_camera_loses_its_picture_and_it_is_asked_for_again(filming, join):
    page = join("Be the camera")
    until(page, lambda: filming.snapshot.picture is not None)
    page.evaluate(f"""{REFUSES};
        const [track] = document.querySelector("video").srcObject.getVideoTracks();
        track.stop();
        track.onended();
        banners.length = 0""")
    assert not banner(page, "Hold on")["covers"]
    page.evaluate("delete navigator.mediaDevices.getUserMedia")
    assert banner(page, "The picture is back")["isSeen"]


def test_the_app_pairs_with_a_phone_and_goes_on_to_the_players(computer, join):
    computer.host.can_serve_phones = True
    computer.desk.revision += 1
    computer.tap("Use a phone")
    page = join("Be the camera", url=next(line for line in computer.text.splitlines() if line.startswith("https://")))
    until(page, lambda: computer.name == "Players")
    assert computer.desk.sources.chosen == Own.PHONE


def test_with_no_sockets_the_match_outlives_a_lost_connection_and_slow_wifi(filming, server, join, monkeypatch):
    sizes, decode = [], Part.picture
    monkeypatch.setattr(Part, "picture", lambda part: sizes.append(len(part.body)) or decode(part))
    with closing(WiFi(server.url)) as wifi:
        page = join("Be the camera", NO_SOCKETS, wifi.url)
        until(page, lambda: sizes)
        wifi.drop()
        expect(page.locator(".trouble")).to_contain_text("Hold on")
        until(page, lambda: server.feed.trouble)
        wifi.is_down = False
        until(page, lambda: not server.feed.trouble)
        wifi.bytes_a_second = 200_000
        until(page, lambda: sizes[-1] < sizes[0] / 2)
        assert filming.snapshot.picture.shape[:2] == (600, 960)


def test_an_iphone_speaks_and_stays_awake_even_after_a_reload_and_its_focus_is_left_alone(filming, join):
    def speaks_and_is_awake():
        page.evaluate("voices = [{ lang: 'en-GB', localService: true }]")
        seen = filming.live.now
        until(page, lambda: filming.live.now > seen + 2.1)  # or it would be the same challenge
        tap(page, "Challenge", "Play on")
        until(page, lambda: any("hallenge" in words for words in page.evaluate("seen.spoken")))
        assert page.evaluate("seen.locks") == [{"released": False}]

    page = join("Be the camera", SAFARI)
    speaks_and_is_awake()
    page.evaluate("seen.locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    until(page, lambda: page.evaluate("seen.locks") == [{"released": True}, {"released": False}])
    assert page.evaluate("seen.constraints") == []
    page.reload()
    expect(page.locator(".toast")).to_have_text("Tap the screen to hear the calls.")
    speaks_and_is_awake()
    expect(page.locator(".toast")).to_have_count(0)


def test_a_foul_is_overturned_from_its_banner_and_a_count_is_typed(computer, join):
    page = join(size=SMALL, script=HOLDS_BANNERS)
    foul = to_the_foul(computer)
    overturn = page.locator(".banner").get_by_role("button", name="Overturn")
    assert is_whole(page, overturn)
    overturn.tap()
    state = computer.desk.session.state
    until(page, lambda: state().call(foul.number).event.type == EventType.PLAY)
    computer.play(around_the_foul()[2], until=lambda: computer.viewer.screen.__class__.__name__ == "Results")
    page.get_by_role("textbox", name="Ben").press_sequentially("4x1")
    until(page, lambda: state().cards["B"] == 41)
    expect(page.get_by_role("textbox", name="Ben")).to_have_value("41 cards")
