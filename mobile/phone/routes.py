"""What the server answers. The token is the first part of every path but the certificate's."""

import asyncio
import hashlib
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from mobile.phone.messages import LARGEST_MESSAGE, RefusedError
from mobile.phone.news import news
from mobile.phone.uplink import TakenError, Uplink
from mobile.sound.announcer import BEAT_S
from mobile.sound.chimes import TUNES, chime
from referee.errors import RefereeError
from referee.match.store.clips import as_wav
from referee.present.share import pages
from referee.session.kinds import Refereeing
from referee.session.session import Session

_PAGE = Path(__file__).parent / "page"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_CERTIFICATE = "/certificate.crt"
_POLICY = "default-src 'self'; connect-src 'self' wss://{host}; img-src 'self' data:; frame-ancestors 'none'"
_NEWS_EVERY_S, _POLL_S, _CHALLENGE_S = 0.03, 15.0, 2.0
_MOST_REFUSALS = 20  # in a row, on one socket
_TAKEN = "Another phone is the camera. Close its page, or be a scoreboard."


class Routes:
    def __init__(self, token: str, uplink: Uplink) -> None:
        self.session: Session | None = None
        self.has_been_reached = False
        self._token, self._uplink = token, uplink
        self._news, self._version = "{}", ""
        self._changed, self._replaying = asyncio.Event(), asyncio.Lock()
        self._challenged = float("-inf")

    def application(self, authority: bytes) -> web.Application:
        async def certificate(_: web.Request) -> web.Response:
            return web.Response(body=authority, content_type="application/x-x509-ca-cert")

        app = web.Application(middlewares=[self._guard], client_max_size=LARGEST_MESSAGE)
        app.cleanup_ctx.append(self._gathering_news)
        app.add_routes(
            [
                web.get(_CERTIFICATE, certificate),
                web.get("/{token}/news", self._poll),
                web.get("/{token}/chimes", self._chime_names),
                web.get("/{token}/chimes/{name}", self._chime),
                web.get(r"/{token}/replay/{call:\d{1,9}}", self._replay),
                web.get("/{token}/socket", self._socket),
                web.post("/{token}/camera", self._claim),
                web.post("/{token}/frames", self._frames),
                web.post("/{token}/challenge", self._challenge),
                web.get("/{token}/{name:[a-z.]*}", self._file),
            ]
        )
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.raw_path.lstrip("/").split("/")[0].split("?")[0].encode(errors="replace")
        if request.path != _CERTIFICATE and not secrets.compare_digest(given, self._token.encode()):
            raise web.HTTPForbidden(text="This link is wrong or out of date. Scan the code on the computer again.")
        self.has_been_reached = True
        try:
            response = await handler(request)
        except TakenError:
            raise web.HTTPConflict(text=_TAKEN) from None
        except (RefusedError, RefereeError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        if not response.prepared:
            headers = {
                "Cache-Control": "no-store",
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
            response.headers.update(headers)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        path = _PAGE / (request.match_info["name"][:40] or "index.html")
        if path.suffix not in _TYPES or not path.is_file():
            raise web.HTTPNotFound
        policy = {"Content-Security-Policy": _POLICY.format(host=request.host)}
        return web.Response(text=path.read_text("utf-8"), content_type=_TYPES[path.suffix], headers=policy)

    async def _chime_names(self, _: web.Request) -> web.Response:
        return web.json_response({"names": list(TUNES), "beat": BEAT_S})

    async def _chime(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in TUNES:
            raise web.HTTPNotFound
        return web.Response(body=as_wav(chime(request.match_info["name"])), content_type="audio/wav")

    async def _gathering_news(self, _: web.Application) -> AsyncIterator[None]:
        async def gather() -> None:
            while True:
                self._uplink.watch()
                watched = self.session and self.session.tap.origin is self._uplink.feed
                latest = json.dumps(news(self.session, self._uplink.feed.trouble if watched else None))
                if latest != self._news:
                    self._news, self._version = latest, hashlib.sha256(latest.encode()).hexdigest()[:16]
                    self._changed.set()
                    self._changed = asyncio.Event()
                await asyncio.sleep(_NEWS_EVERY_S)

        task = asyncio.create_task(gather())
        yield
        task.cancel()

    async def _poll(self, request: web.Request) -> web.Response:
        """Answers as soon as there is something that the page has not had."""
        if request.query.get("after") == self._version:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_S)
        return web.Response(
            text=f'{{"version": "{self._version}", "news": {self._news}}}', content_type="application/json"
        )

    def _match(self) -> Refereeing:
        if not isinstance(self.session, Refereeing):
            raise RefereeError("No match is being played.")
        return self.session

    async def _challenge(self, _: web.Request) -> web.Response:
        """Both players may reach for the button, and each challenge keeps 30 s of video."""
        match, now = self._match(), self._uplink.feed.now()
        if now - self._challenged < _CHALLENGE_S:
            raise web.HTTPTooManyRequests(text="That moment has just been challenged.")
        self._challenged = now
        return web.json_response({"call": (await asyncio.to_thread(match.challenge)).number})

    async def _replay(self, request: web.Request) -> web.Response:
        live, call = self._match().live, int(request.match_info["call"])
        async with self._replaying:  # one at a time, since the referee needs the processor too
            page = await asyncio.to_thread(lambda: pages.player(live._replay(call)))
        return web.Response(text=page, content_type="text/html")

    async def _claim(self, request: web.Request) -> web.Response:
        self._uplink.claim(*_sender(request))
        return web.json_response({})

    async def _frames(self, request: web.Request) -> web.Response:
        """For browsers that refuse a WebSocket on this certificate."""
        self._uplink.receive(*_sender(request), await request.read())
        return web.json_response({})

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        """Each message is answered, which is how the phone knows the speed of its Wi-Fi."""
        sender, refusals = _sender(request), 0
        socket = web.WebSocketResponse(max_msg_size=LARGEST_MESSAGE, compress=False, heartbeat=10, timeout=1)
        await socket.prepare(request)
        with suppress(TakenError, ConnectionError):
            async for message in socket:
                try:
                    if message.type != WSMsgType.BINARY:
                        raise RefusedError("a message must be binary")
                    self._uplink.receive(*sender, message.data)
                    refusals = 0
                    await socket.send_json({})
                except RefusedError as error:
                    refusals += 1
                    await socket.send_json({"refused": str(error)})
                if refusals >= _MOST_REFUSALS:
                    break
        await socket.close()
        return socket


def _sender(request: web.Request) -> tuple[str, str]:
    phone, page = (request.query.get(name, "") for name in ("phone", "page"))
    if not (0 < len(phone) <= 64 and 0 < len(page) <= 64):
        raise RefusedError("the phone and its page must be named, in up to 64 characters")
    return phone, page
