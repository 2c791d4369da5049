import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web.app import hosted, phone
from tests.phone.browser import dealt_table
from tests.web.device import PREFERENCES, Device


@pytest.fixture(scope="module")
def _device():
    """One browser, after its first visit. Its camera shows a dealt table that never changes, so nothing is hurried."""
    with hosted() as (host, folder), sync_playwright() as playwright:
        write_camera([dealt_table()], folder, slowed=6)
        (folder / "profile" / "Default").mkdir(parents=True)
        (folder / "profile" / "Default" / "Preferences").write_text(PREFERENCES)
        with phone(playwright, folder / "profile", *camera_flags(folder)) as context:
            yield Device(context, host)


@pytest.fixture
def device(_device):
    """At Home, with whatever earlier tests stored. No script may fail, and nothing may be sent anywhere."""
    _device.put_straight()
    yield _device
    assert _device.errors == []
    assert _device.strays() == []
