import gc
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from datasets.decks import lettering, printed
from referee.bundled import DEMO_CLIP
from referee.session.live import LiveMatch
from referee.store.saved import Store
from referee.vision.runtimes import forbid_telemetry, spare_the_cores
from tests.once import made_once

# A shell starts background jobs with Ctrl-C ignored, and the commands that tests stop with it would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
forbid_telemetry()  # the commands are forked with ONNX Runtime imported, and are given this environment
spare_the_cores()
gc.set_threshold(20_000, 20, 50)  # the paper games that are kept make a full collection slow
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Renders draw on whichever fonts and card artwork are installed. The tests' pictures must be the same everywhere.
lettering.SOURCE = printed.SOURCE = printed.CACHE = Path(__file__).with_name("nothing installed")


@pytest.fixture(scope="session")
def demo_calls(_saved_demo, tmp_path_factory):
    store = Store(shutil.copytree(_saved_demo, tmp_path_factory.mktemp("calls") / "store"))
    return [call.original for call in store.match(1).state().calls]


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test touches the user's own matches."""
    monkeypatch.setenv("SPIT_REFEREE_DATA", str(tmp_path / "data"))
    return Store()


@pytest.fixture(scope="session")
def _saved_demo(tmp_path_factory):
    def referee(folder):
        names = {"A": "<b>Zoë</b> & 李雷", "B": "'); DROP TABLE matches; --[red]/../ليلى"}
        list(LiveMatch(DEMO_CLIP, names=names, store=Store(folder)))

    return made_once(tmp_path_factory, "demo", referee)


@pytest.fixture
def saved_demo(_saved_demo, store):
    """The demo as match 1, between players with awkward names."""
    shutil.copytree(_saved_demo, store.folder)
    return store.match(1)
