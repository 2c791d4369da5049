"""The server as a program meets it, on loopback."""

import asyncio
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp
import cv2
import numpy as np
import pytest
from cryptography import x509

from mobile.phone.certificate import Certificate
from mobile.phone.messages import LARGEST_MESSAGE
from mobile.phone.server import PhoneServer
from referee import RefereeError
from tests.phone.parts import picture

WHO = "?phone=one&page=first"


def test_every_route_but_the_certificate_needs_the_token(server, fetch):
    origin, token = server.url.rstrip("/").rsplit("/", 1)
    gets = ["", "web/page/app.js", "news", "chimes", "chimes/foul", "replay/1"]
    gets += [f"{name}{WHO}" for name in ("view", "media/file/none", "socket")]
    posts = [f"{name}{WHO}" for name in ("join", "message", "camera", "no-camera", "frames")] + ["challenge"]
    routes = [(route, picture(1)) for route in posts] + [(route, None) for route in gets]
    for route, body in routes:
        for wrong in ("", "nope/", f"{token[:-1]}/", f"{token}x/", "%C3%A9/"):
            assert fetch(f"{origin}/{wrong}{route}", body)[0] == 403, (wrong, route)
        assert fetch(server.url + route, body)[0] in (200, 400), route
    status, authority = fetch(f"{origin}/certificate.crt")
    assert status == 200 and b"PRIVATE" not in authority
    assert x509.load_der_x509_certificate(authority).extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert {fetch(server.url + name)[0] for name in ("..%2Froutes.py", "routes.py", "chimes/none", "a" * 900)} == {404}


def test_the_qr_code_holds_the_link(server):
    code = 255 - 255 * np.array(server.code(), np.uint8).repeat(6, axis=0).repeat(6, axis=1)
    assert server.url in (
        cv2.QRCodeDetector().detectAndDecode(code)[0],
        cv2.QRCodeDetectorAruco().detectAndDecode(code)[0],
    )


def test_bad_requests_are_refused_and_the_next_good_one_is_taken(server, fetch):
    assert fetch(f"{server.url}frames{WHO}", picture(1))[0] == 409
    assert fetch(f"{server.url}camera{WHO}", b"")[0] == 200
    assert fetch(f"{server.url}camera?phone=two&page=first", b"")[0] == 409
    assert fetch(f"{server.url}camera?phone={'x' * 65}&page=first", b"")[0] == 400
    assert fetch(f"{server.url}frames{WHO}", b"junk")[0] == 400
    assert fetch(f"{server.url}frames{WHO}", bytes(LARGEST_MESSAGE + 1))[0] == 413
    assert fetch(f"{server.url}challenge", b"") == (400, b"No match is being played.")
    assert server.feed.take(0) is None
    assert fetch(f"{server.url}frames{WHO}", picture(1))[0] == 200
    assert server.feed.take(0).picture.shape == (240, 320, 3)


def test_a_socket_answers_each_message_and_is_closed_for_an_oversized_one(server, fetch, trust):
    async def talk():
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{server.url}socket{WHO}", ssl=trust) as link:
            answers = []
            for message in (picture(1), picture(0.5), "text", picture(1.03)):
                await (link.send_str if isinstance(message, str) else link.send_bytes)(message)
                answers.append((await link.receive_json()).get("refused"))
            with suppress(ConnectionError):
                await link.send_bytes(bytes(LARGEST_MESSAGE + 1))
            return answers, (await link.receive()).type

    fetch(f"{server.url}camera{WHO}", b"")
    answers, last = asyncio.run(talk())
    assert answers == [None, "a part is out of order", "a message must be binary", None]
    assert last != aiohttp.WSMsgType.TEXT
    assert fetch(f"{server.url}news")[0] == 200


def test_it_listens_only_while_asked_to_and_explains_a_port_in_use(server, desk):
    port = urlsplit(server.url).port
    with pytest.raises(RefereeError, match=f"Cannot listen on 127.0.0.1, port {port} ") as caught:
        PhoneServer(desk, "127.0.0.1", port).start()
    assert "--port" in caught.value.in_terminal
    other = PhoneServer(desk, "127.0.0.1", 0).start()
    assert urlsplit(other.url).path != urlsplit(server.url).path
    other.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(other.url).port))


def test_the_certificate_is_kept_private_and_made_again_only_when_it_must_be(tmp_path):
    first = Certificate(tmp_path, "192.168.1.20")
    assert first.path.stat().st_mode & 0o777 == 0o600
    assert first.path.read_text().count("BEGIN PRIVATE KEY") == 1
    assert Certificate(tmp_path, "192.168.1.20").authority == first.authority
    moved = Certificate(tmp_path, "küche.local")
    assert first.authority != moved.authority == Certificate(tmp_path, "192.168.1.20").authority
    first.path.write_bytes(first.path.read_bytes()[300:])
    assert Certificate(tmp_path, "192.168.1.20").authority != moved.authority


def test_stopping_leaves_nothing_running_even_with_a_browser_in_mid_handshake(desk, fetch):
    other = PhoneServer(desk, "127.0.0.1", 0).start()
    with socket.create_connection(("127.0.0.1", urlsplit(other.url).port)):
        assert fetch(f"{other.url}news")[0] == 200
        other.stop()
        assert asyncio.all_tasks(other._loop) == set()


def test_it_tells_when_no_phone_has_arrived_in_time(server, fetch):
    server.feed.now = lambda: 5
    assert not server.is_unreached
    server.feed.now = lambda: 45
    assert server.is_unreached
    fetch(server.url)
    assert not server.is_unreached
