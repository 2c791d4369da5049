"""What the tests of Check this phone share."""

from playwright.sync_api import expect

from tests.phone.pages import button

CHECK = "Check this phone"
# Every request for the camera is noted, and refused while `refusal` names an error.
CAMERAS = """
const usual = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
Object.assign(window, { streams: [], wishes: [], refusal: null });
if (usual) navigator.mediaDevices.getUserMedia = async (wish) => {
  wishes.push(wish);
  if (refusal) throw new DOMException("", refusal);
  return streams[streams.push(await usual(wish)) - 1];
};"""
OPEN_TRACKS = "streams.flatMap((one) => one.getTracks()).filter((track) => track.readyState === 'live').length"


def checked(page):
    """Each line's state and words, by its name, once the check has ended."""
    expect(button(page, "Copy the report")).to_be_visible(timeout=180_000)
    lines = page.locator(".finding").all()
    return {line.get_attribute("aria-label"): (line.get_attribute("data-state"), line.inner_text()) for line in lines}
