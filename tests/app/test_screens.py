"""Every screen and sheet that needs no film."""

import os

from referee.present.announcements import Announcement, Kind
from referee.present.screens.calling import call_out
from tests.app.gallery import QUESTIONS, Shown
from tests.app.tour import LONG_NAME, Tour


def test_every_screen_fits_and_no_name_is_read_as_markup(tablet, tmp_path, monkeypatch):
    """On a phone and a tablet, and with $SCREENSHOTS on both turned round too."""
    from kivy.uix.label import Label

    viewer, windows, named = tablet.viewer, Tour(tmp_path, monkeypatch).windows, set()
    for size in ["phone", "wide", *["tall", "lying"] * ("SCREENSHOTS" in os.environ)]:
        for name, window in windows.items():
            viewer.close_sheet()
            if window.screen != getattr(viewer.screen, "shown", None):
                viewer.screens[1:] = []
                viewer.screens[bool(window.screen.back) :] = [Shown(viewer, window.screen)]
            if window.sheet:
                viewer.open(Shown(viewer, window.sheet, is_sheet=True))
            tablet.inspect(name, [size])
            assert not any(label.markup for label in tablet.parts(Label))
            if tablet.says(LONG_NAME):
                named.add(name)
    assert named >= {"history", "rivals", "options", "dispute"}


def test_a_question_and_a_foul_fit_the_smallest_phone_beside_the_camera(tablet):
    shown = tablet.open(Shown(tablet.viewer, next(iter(QUESTIONS.values()))))
    tablet.viewer.mute(True)
    for size in ("small", "small-lying"):
        for name, view in QUESTIONS.items():
            shown.shown = view
            call_out(tablet.viewer, Announcement(Kind.FOUL, "Foul: Maya", "9♠ on Q♥. Take it back.", ""))
            tablet.inspect(name, [size])
