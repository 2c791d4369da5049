"""Exported pages in Chromium, from a file and with no network."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium
from referee.present.share import pages
from tests.replay.made_up import FOUL, SLAP, clip, replay
from tests.rules.tables import A, B

NAMES = {A: "</script><b>Zoë", B: "' onclick='alert(1)"}
GREY_AT = """(canvas, [x, y]) =>
  canvas.getContext("2d").getImageData(canvas.width * x, canvas.height * y, 1, 1).data[1]"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))

    def opened(text):
        (path := tmp_path / "page.html").write_text(text, "utf-8")
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert troubles == []


def wait_for_frame(page, selector, frame, at=(0.98, 0.02)):
    """Each frame of a made-up clip has a grey of its own."""
    shown = f"({GREY_AT})(document.querySelector('{selector} canvas'), {list(at)})"
    page.wait_for_function(f"() => Math.abs({shown} - {20 * frame}) < 6")


@pytest.mark.parametrize("is_video", [False, True])
def test_a_replay_page_steps_plays_and_shows_the_evidence(opened, is_video):
    foul = replay(FOUL, NAMES, clip().as_video() if is_video else clip())
    page = opened(pages.player(foul))
    wait_for_frame(page, ".film", foul.key_frame)
    page.keyboard.press("ArrowLeft")
    wait_for_frame(page, ".film", foul.key_frame - 1)
    page.keyboard.press(" ")
    page.get_by_text("Frame 10 of 10, 500 ms after the call").wait_for()
    page.get_by_role("button", name="Play").wait_for()
    wait_for_frame(page, ".film", 9)
    expect(page.get_by_text("rank 97% sure")).to_be_hidden()
    page.get_by_role("button", name="Evidence").click()
    expect(page.get_by_text("rank 97% sure")).to_be_visible()
    page.get_by_role("button", name="To the call").click()
    wait_for_frame(page, ".film", foul.key_frame)


def test_the_photo_finish_is_painted_and_names_stay_text(opened):
    page = opened(pages.player(replay(SLAP, NAMES)))
    wait_for_frame(page, ".painted", 5, at=(0.97, 0.03))
    assert page.locator("h1").inner_text() == " v ".join(NAMES.values())
    assert page.locator("b, [onclick], img").count() == 0
