"""The window on small screens, staying awake, and names in other scripts."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import wakepy

from referee.bundled import DEMO_CLIP
from referee.present.share import fonts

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


def test_the_computer_stays_awake_only_while_it_watches(switch_on, monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")
    tablet = switch_on(DEMO_CLIP)
    from kivy.core.window import Window

    def held():
        return [mode.name for mode in wakepy.global_modes() if mode.active], Window.allow_screensaver

    assert held() == ([], True)
    tablet.tap("Watch a demo")
    assert held() == (["keep.presenting"], False)
    tablet.app.go_home()
    assert held() == ([], True)


def test_a_name_is_drawn_by_a_font_that_has_its_letters_and_no_others(switch_on, monkeypatch, request):
    """As Droid Sans Fallback has 李明 and no Latin letters. The app's icons stand in for it, installed or not."""
    tablet = switch_on()
    from mobile.app import theme
    from mobile.app.widgets.controls import Field
    from mobile.app.widgets.text import Text, lettering
    from referee.present.views.icons import ICONS

    monkeypatch.setattr(fonts, "_system_fonts", lambda: [Path(theme.ICON_FONT)])
    request.addfinalizer(fonts.font_for.cache_clear)
    names = [ICONS["foul"], ICONS["win"]]

    def ink(texture):
        texture.bind()
        return int(np.frombuffer(texture.pixels, np.uint8)[3::4].sum())

    def in_a_label(text):
        (label := Text(text, 20)).width = 300
        label.texture_update()
        return ink(label.texture)

    def in_a_field(text):
        field = Field("Name", text, 40, print)
        tablet.frames(2)
        return ink(field._lines_labels[0])

    for drawn in (in_a_label, in_a_field):
        for name in names:
            alone = ink(lettering(name, 20, theme.ICON_FONT).texture)
            assert drawn(f"Foul by {name}") - drawn("Foul by") == pytest.approx(alone, rel=0.02)


def test_the_firewall_is_mentioned_once_no_phone_has_come(switch_on):
    tablet = switch_on()
    tablet.tap("Use a phone")
    tablet.app.sources.phones.feed.now = lambda: 5
    tablet.frames(3)
    assert tablet.says("Scan the code") and not tablet.says("firewall")
    tablet.app.sources.phones.feed.now = lambda: 45
    tablet.wait_for("firewall")
    tablet.inspect("no-phone")
