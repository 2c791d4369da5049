"""The window on small screens, staying awake, and names in other scripts."""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
import wakepy

from mobile import host
from referee.match.spelling import in_order
from referee.present.share import fonts
from referee.present.views.blocks import Field
from referee.present.views.icons import ICONS
from referee.present.views.window import View
from tests.app.gallery import Shown, note

_OPEN_THE_APP = """
import sys
from benchmarks.display import start_xvfb
from mobile import launch
start_xvfb(sys.argv[1])
launch.configure()
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.app import App

def report(_):
    app = App.get_running_app()
    # The X server tells of the new size when it can. The limit is only so that a broken test ends.
    if list(app.root.size) == [1280, 800] and Clock.get_boottime() < 30:
        Clock.schedule_once(report)
        return
    print([Window.left, Window.top, *map(int, app.root.size)])
    app.stop()

Clock.schedule_once(lambda _: Clock.schedule_once(report))
launch.run()
"""


@pytest.mark.parametrize(("screen", "size"), [((1366, 768), [1280, 720]), ((1024, 600), [1008, 552])])
def test_the_window_fits_a_small_screen(screen, size):
    command = [sys.executable, "-c", _OPEN_THE_APP, "{}x{}".format(*screen)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    left, top, *shown = json.loads(done.stdout or done.stderr)
    assert shown == size
    assert 0 <= left <= screen[0] - size[0] and 30 <= top <= screen[1] - size[1]


def test_the_computer_stays_awake_only_while_it_watches(tablet, monkeypatch):
    from kivy.core.window import Window

    def held():
        tablet.frames()
        return [mode.name for mode in wakepy.global_modes() if mode.active], Window.allow_screensaver

    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")
    assert held() == ([], True)
    tablet.desk.run(Mock())
    tablet.open(Shown(tablet.viewer, View("Watching")))
    assert held() == (["keep.presenting"], False)
    tablet.desk.run(None)
    tablet.viewer.go_home()
    assert held() == ([], True)


@pytest.mark.skipif(sys.platform != "linux", reason="It stands in for Linux's opener.")
@pytest.mark.parametrize(("status", "is_opened"), [(0, True), (3, False), (None, False)])
def test_a_saved_file_is_handed_to_the_system_to_open(tmp_path, monkeypatch, status, is_opened):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(host, "_OPENER_FAILS_WITHIN_S", 60)
    (saved := tmp_path / "Maya's $1; card.png").touch()
    if status is not None:
        (opener := tmp_path / "xdg-open").write_text(f'#!/bin/sh\n[ -f "$1" ] && exit {status}\n')
        opener.chmod(0o755)
    assert host.open_file(saved) is is_opened


def test_a_name_is_drawn_by_a_font_that_has_its_letters_and_no_others(tablet, monkeypatch, request):
    """As Droid Sans Fallback has 李明 and no Latin letters. The app's icons stand in for it, installed or not."""
    from mobile.app import theme
    from mobile.app.widgets.base import Words
    from mobile.app.widgets.text import lettering

    monkeypatch.setattr(fonts, "system_fonts", lambda: [Path(theme.ICON_FONT)])
    request.addfinalizer(fonts.font_for.cache_clear)

    def ink(texture):
        texture.bind()
        return int(np.frombuffer(texture.pixels, np.uint8)[3::4].sum())

    def in_a_paragraph(text):
        (label := Words(text, 20, "#ffffff")).width = 300
        label.texture_update()
        return ink(label.texture)

    def in_a_field(text):
        tablet.open(Shown(tablet.viewer, View("Who?", ((Field("Name", text, 40, note()),),))))
        return ink(tablet.find("Name").input._lines_labels[0])

    for drawn in (in_a_paragraph, in_a_field):
        for name, font in ((ICONS["foul"], theme.ICON_FONT), (ICONS["win"], theme.ICON_FONT), ("♥", theme.SUIT_FONT)):
            alone = ink(lettering(name, 20, False, font).texture)
            assert drawn(f"Foul by {name}") - drawn("Foul by") == pytest.approx(alone, rel=0.02)


def test_a_name_keeps_its_own_direction_and_an_emoji_takes_one_place(tablet):
    from mobile.app.widgets.text import lettering

    def ink(text):
        (texture := lettering(text, 40).texture).bind()
        return np.frombuffer(texture.pixels, np.uint8)[3::4].reshape(texture.height, -1).sum(axis=0).tolist()

    name = ink("דני")
    assert ink("♥ " + in_order("דני"))[-len(name) + 3 :] == name[3:]
    assert ink("Ann 👨\u200d👩\u200d👧") == ink("Ann \N{WHITE SMILING FACE}")
    assert ink("Ann\u200b!") == ink("Ann\u202e!")


def test_hebrew_runs_from_right_to_left(tablet):
    from mobile.app.widgets.text import lettering

    (texture := lettering("ששש ייי", 40).texture).bind()  # noqa: RUF001 - three large letters, then three tiny ones
    ink = np.frombuffer(texture.pixels, np.uint8)[3::4].reshape(texture.height, -1).sum(axis=0)
    quarter = texture.width // 4
    assert ink[-quarter:].sum() > 1.5 * ink[:quarter].sum()
