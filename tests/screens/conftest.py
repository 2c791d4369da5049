import pytest

from referee.store import recorder
from tests.screens.driver import Driver


@pytest.fixture
def app(tmp_path, monkeypatch):
    # As in a browser. With its threads, load would decide when a clip is saved.
    monkeypatch.setattr(recorder, "ThreadPoolExecutor", lambda _: recorder._AtOnce())
    app = Driver(tmp_path / "store", monkeypatch, paints=True, has_picker=True)
    app.desk.settings.has_seen_guide = True
    yield app
    app.desk.close()
