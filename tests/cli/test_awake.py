import pytest
import wakepy
from typer.testing import CliRunner

from mobile.phone.server import PhoneServer
from referee.cli import screens, watching
from referee.cli.commands import app
from tests.media import demo_frames, write_video


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")
    return lambda: [mode.name for mode in wakepy.global_modes() if mode.active]


def test_watch_keeps_the_computer_awake_until_it_ends(monkeypatch, tmp_path, held):
    during = []
    monkeypatch.setattr(watching, "print_event", lambda *_: during.extend(held()))
    assert CliRunner().invoke(app, ["watch", str(write_video(tmp_path / "deal.mp4", demo_frames(3)))]).exit_code == 0
    assert (set(during), held()) == ({"keep.presenting"}, [])


def test_so_does_phone_which_mentions_the_firewall_when_no_phone_comes(monkeypatch, held):
    said = []

    def read_it_and_press_ctrl_c(message):
        said.append(("firewall" in message, held()))
        raise KeyboardInterrupt

    monkeypatch.setattr(PhoneServer, "is_unreached", True)
    monkeypatch.setattr(screens, "complain", read_it_and_press_ctrl_c)
    assert CliRunner().invoke(app, ["phone", "--host", "127.0.0.1", "--port", "0"]).exit_code == 0
    assert (said, held()) == ([(True, ["keep.presenting"])], [])
