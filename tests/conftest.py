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
from referee.vision.runtimes import spare_the_cores

# A shell starts background jobs with Ctrl-C ignored, and the commands that tests stop with it would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
spare_the_cores()
gc.set_threshold(20_000, 20, 50)  # the paper games that are kept make a full collection slow
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Renders draw on whichever fonts and card artwork are installed. The tests' pictures must be the same everywhere.
lettering.SOURCE = printed.SOURCE = printed.CACHE = Path(__file__).with_name("nothing installed")


@pytest.fixture(scope="session")
def demo_calls(_saved_demo):
    return [call.original for call in _saved_demo.match(1).state().calls]


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test touches the user's own matches."""
    monkeypatch.setenv("SPIT_REFEREE_DATA", str(tmp_path / "data"))
    return Store()


@pytest.fixture(scope="session")
def _saved_demo(tmp_path_factory, testrun_uid, worker_id):
    """The workers share it, unless two come to need it at once."""
    shared = tmp_path_factory.getbasetemp().parent / f"demo-{testrun_uid}"
    if not shared.exists():
        store = Store(tmp_path_factory.mktemp("demo"))
        names = {"A": "<b>Zoë</b> & 李雷", "B": "'); DROP TABLE matches; --[red]/../ليلى"}
        list(LiveMatch(DEMO_CLIP, names=names, store=store))
        if worker_id == "master" or shared.exists():
            return store
        store.folder.rename(shared)
    return Store(shared)


@pytest.fixture
def saved_demo(_saved_demo, store):
    """The demo as match 1, between players with awkward names."""
    shutil.copytree(_saved_demo.folder, store.folder)
    return store.match(1)
