import pytest

from mobile.phone.server import PhoneServer


@pytest.fixture
def server(store):
    server = PhoneServer(store.folder, "127.0.0.1", 0).start()
    yield server
    server.stop()
