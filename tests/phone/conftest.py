import ssl
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest

from mobile.phone.certificate import Certificate
from mobile.phone.server import PhoneServer
from tests.screens.driver import Driver


@pytest.fixture
def computer(store, monkeypatch):
    """The app on the computer, whose referee sees through the paper camera."""
    computer = Driver(store.folder, monkeypatch)
    computer.desk.settings.has_seen_guide = True
    yield computer
    computer.desk.close()


@pytest.fixture
def desk(computer):
    return computer.desk


@pytest.fixture
def server(desk):
    desk.sources.phones = PhoneServer(desk, "127.0.0.1", 0).start()
    return desk.sources.phones


@pytest.fixture
def trust(server, store):
    """Only what a phone that installed the certificate would trust."""
    context = ssl.create_default_context(cadata=Certificate(store.folder, "127.0.0.1").authority)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


@pytest.fixture
def fetch(trust):
    def get(url, body=None, **headers):
        try:
            opener = build_opener(ProxyHandler({}), HTTPSHandler(context=trust))
            with opener.open(Request(url, body, headers)) as answer:
                return answer.status, answer.read()
        except HTTPError as error:
            return error.code, error.read()

    return get
