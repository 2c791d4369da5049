import time

import cv2
import numpy as np
import pytest

from mobile.phone.messages import PICTURE
from referee import Player, Rules
from referee.bundled import DEMO_CLIP
from tests.media import demo_frames, write_video
from tests.phone.parts import part

NAME = "Zoë [b]&amp;"


@pytest.fixture(scope="module")
def deal():
    return demo_frames(0.1)[0]


def at_the_camera(switch_on, computer, picture):
    computer.webcam.picture = picture
    tablet = switch_on()
    tablet.tap("Play")
    tablet.tap("Next")
    tablet.wait(lambda: tablet.page == "Guide")
    tablet.tap("Got it")
    return tablet


def test_names_and_house_rules_show_as_chosen_and_are_remembered(switch_on):
    tablet = switch_on()
    tablet.inspect("home")
    tablet.tap("Play")
    tablet.type("Player A", NAME)
    tablet.type("Player B", "Ben\x07" + "n" * 60)
    for name in ("Ace low", "Four stockpiles", "The pile touched", "Coach player B"):
        tablet.tap(name)
    tablet.inspect("players")
    tablet.tap("Rules")
    assert tablet.says("1-2-3-4 with a reserve of 16")
    tablet.inspect("rules")
    settings = switch_on().app.settings
    assert settings.names == {Player.A: NAME, Player.B: "Be" + "n" * 38}
    assert settings.rules == Rules(ace_low=True, stockpiles=4, slap="touched")
    assert settings.coached == {Player.A: False, Player.B: True}


def test_with_no_camera_the_demo_is_offered_and_a_camera_is_picked_up_later(switch_on, computer, deal):
    tablet = switch_on()
    tablet.tap("Play")
    tablet.tap("Next")
    tablet.wait_for("No camera was found")
    tablet.inspect("no-camera")
    tablet.hold_at(lambda event: event.type == "spit")
    tablet.tap("Watch the demo")
    tablet.wait_for("spits the jack of spades")
    tablet.tap("Leave")
    tablet.tap("Leave")
    computer.webcam.picture = deal
    tablet.tap("Play")
    tablet.tap("Next")
    tablet.wait(lambda: tablet.page == "Guide")
    tablet.inspect("guide")


def test_the_preview_coaches_the_camera_and_sides_and_cameras_can_be_swapped(switch_on, computer, deal):
    tablet = at_the_camera(switch_on, computer, deal // 7)
    tablet.wait_for("Too dark")
    computer.webcam.picture = deal
    tablet.wait_for("I can read the whole table")
    assert sum(card.name not in ("back", "?") for card in tablet.app.session.snapshot.cards) == 10
    tablet.app.settings.names.update({Player.A: "Ann", Player.B: "Ben"})
    tablet.tap("Swap sides")
    assert tablet.app.settings.names == {Player.A: "Ben", Player.B: "Ann"}
    tablet.inspect("camera")
    tablet.tap("Source")
    tablet.inspect("source")
    tablet.tap("Rear")
    tablet.wait(lambda: computer.webcam.opened[-1] is True)
    tablet.tap("Back")
    tablet.wait(lambda: not computer.webcam.in_use.is_set())


def test_a_table_that_cannot_be_found_is_refereed_from_zones_dragged_by_hand(switch_on, computer, deal):
    from mobile.app.widgets.zones import ZonePicture

    strewn = deal.copy()  # three stray cards between the rows
    for x in (330, 450, 570):
        strewn[245:370, x : x + 80] = deal[100:225, 440:520] if x != 450 else strewn[245:370, x : x + 80]
    strewn[245:370, 690:770] = deal[100:225, 440:520]
    tablet = at_the_camera(switch_on, computer, strewn)
    tablet.wait_for("I cannot find the layout")
    tablet.tap("Drag zones")
    [picture] = tablet.widgets(ZonePicture)
    for name, to in ((Player.A, (480, 455)), (Player.B, (480, 160)), ("left", (370, 305)), ("right", (610, 305))):
        tablet.drag(picture.on_screen(picture.handles[name]), picture.on_screen(to))
        assert np.allclose(picture.handles[name], to, atol=2)
    tablet.wait_for("I can read the whole table")
    tablet.inspect("zones")
    tablet.tap("Start")
    tablet.wait_for("following from here")


def test_an_unplugged_camera_says_so_and_the_match_goes_on_when_it_is_back(switch_on, computer, store):
    frames = demo_frames(3.2)
    tablet = at_the_camera(switch_on, computer, frames[0])
    tablet.tap("Start")
    tablet.wait(lambda: computer.listener.heard[-5:] == ["Ready?", "One", "Two", "Three", "Spit!"])
    computer.webcam.picture = frames[82]
    tablet.wait_for("spits")
    computer.webcam.picture = None
    tablet.wait_for("The camera has stopped")
    tablet.inspect("unplugged")
    computer.webcam.picture = frames[82]
    tablet.wait_for("Watching")
    [match] = store.matches()
    assert (match.state().round, match.state().estimate) == (1, False)
    assert not any(call.event.kind == "lost_track" for call in match.state().calls)
    computer.webcam.picture = np.zeros_like(frames[0])
    tablet.wait_for("I cannot see the table")


def test_a_video_is_picked_from_a_folder_and_a_file_that_is_none_is_refused(switch_on, computer, deal):
    (computer.folder / "old [games]").mkdir()
    write_video(computer.folder / "old [games]" / "Noël.MOV", [deal] * 3)
    (computer.folder / "notes.mp4").write_text("not a video")
    tablet = switch_on(DEMO_CLIP)
    for name in ("Play", "Next", "Source", "A video file", "notes.mp4"):
        tablet.tap(name)
    assert tablet.says("notes.mp4 is not a video")
    tablet.inspect("videos")
    tablet.tap("old [games]")
    tablet.tap("Noël.MOV")
    tablet.wait_for("I can read the whole table")
    assert tablet.says("Noël.MOV")


def test_a_damaged_store_is_explained_and_the_app_still_referees(switch_on, store):
    store.folder.mkdir()
    (store.folder / "matches.sqlite").write_bytes(b"junk" * 1000)
    tablet = switch_on()
    tablet.wait_for("is damaged")
    tablet.hold_at(lambda event: event.type == "spit")
    tablet.tap("Watch a demo")
    tablet.wait_for("spits")
    assert (store.folder / "matches.sqlite").read_bytes() == b"junk" * 1000


def test_a_phone_that_starts_sending_becomes_the_camera(switch_on, deal):
    tablet = switch_on()
    assert tablet.app.sources.phones is None
    tablet.tap("Use a phone")
    server, began = tablet.app.sources.phones, time.monotonic()
    assert tablet.says(server.url) and tablet.says("visit this website")
    tablet.inspect("pairing")
    server.uplink.claim("one", "first")

    def sending_until(condition):
        def send():
            jpeg = cv2.imencode(".jpg", deal)[1].tobytes()
            server.uplink.receive("one", "first", part(PICTURE, time.monotonic() - began, jpeg))
            return condition()

        tablet.wait(send)

    sending_until(lambda: tablet.page == "Players")
    tablet.app.settings.has_seen_guide = True
    tablet.tap("Next")
    sending_until(lambda: tablet.says("I can read the whole table"))
    for name in ("Source", "Use a phone", "Stop sharing"):
        tablet.tap(name)
    tablet.wait_for("No camera was found")
    assert tablet.app.sources.phones is None
