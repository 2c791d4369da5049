import pytest

from tests.app.devices import Computer


@pytest.fixture
def computer(tmp_path):
    (tmp_path / "files").mkdir()
    return Computer(tmp_path / "files")


@pytest.fixture
def switch_on(computer):
    """Opens the app, closing it first if it is open."""
    from tests.app.tablet import Tablet  # only the workers that run these tests need a window

    running = []

    def start(source=None, size="wide"):
        if running:
            running.pop().close()
        running.append(Tablet(computer, source, size))
        return running[0]

    yield start
    for tablet in running:
        tablet.close()


@pytest.fixture
def tablet(switch_on):
    return switch_on()
