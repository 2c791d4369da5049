import pytest

from tests.screens.driver import Driver


@pytest.fixture
def app(tmp_path, monkeypatch):
    app = Driver(tmp_path / "store", monkeypatch, paints=True, has_picker=True)
    app.desk.settings.has_seen_guide = True
    yield app
    app.desk.close()
