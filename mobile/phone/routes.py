"""What the server answers. A token is the first part of every path but the certificate's.

The owner's token opens every route. A scoreboard's opens only those in `_FOR_SCOREBOARDS`.
"""

import asyncio
import html
import secrets
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from mobile.phone.guests import STOPPED, EndedError, Guests, UnknownError
from mobile.phone.messages import LARGEST_MESSAGE, RefusedError
from mobile.phone.programs import ProgramRoutes
from mobile.phone.uplink import TakenError, Uplink
from mobile.web.page_files import page_files
from mobile.web.server import media_type
from referee.errors import RefereeError
from referee.present.views import palette
from referee.present.web.files import files_in
from referee.present.wire import camera_trouble
from referee.session.desk import Desk

_Result = TypeVar("_Result")
_JOINING = Path(__file__).parent / "joining"
CERTIFICATE = "/certificate.crt"
_POLICY = (
    "default-src 'self'; connect-src 'self' wss://{host}; img-src 'self' data: blob:; media-src 'self' blob:; "
    "frame-ancestors 'none'"
)
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}
_LOOKS_EVERY_S, _POLL_S, _WATCHES_EVERY_S = 0.04, 2.0, 0.2
_MOST_REFUSALS = 20  # in a row, on one socket
_TAKEN = "Another phone is the camera. Close its page, or be a scoreboard."
_EXPIRED = "This link is wrong or out of date. Scan the code on the computer again."
_ONLY_A_SCOREBOARD = "This link is only for a scoreboard. Ask the owner for anything else."
_FOR_SCOREBOARDS = frozenset({"file", "join", "view", "message"})  # the names of routes


class Tokens(NamedTuple):
    owner: str
    scoreboard: str


class Routes:
    def __init__(self, tokens: Tokens, uplink: Uplink, desk: Desk) -> None:
        self.has_been_reached = False
        # They are kept apart, so that a scoreboard can neither pose as one of the owner's phones nor crowd it out.
        self.guests, self._scoreboards = Guests(desk, are_owners=True), Guests(desk, are_owners=False)
        self._tokens, self._uplink, self._desk = tokens, uplink, desk
        self._files = {f"web/page/{path}": contents for path, contents in page_files().items()}
        self._files |= {f"phone/joining/{path}": contents for path, contents in files_in(_JOINING).items()}
        self._files["index.html"] = self._files.pop("phone/joining/index.html")
        # The loop receives the pictures, so whatever waits for the desk's lock or decodes a clip is done on these.
        self._screens, self._clips = ThreadPoolExecutor(1, "screens"), ThreadPoolExecutor(1, "clips")
        self._stopped, self._sent = asyncio.Event(), asyncio.Event()

    def application(self, authority: bytes) -> web.Application:
        async def certificate(_: web.Request) -> web.Response:
            return web.Response(body=authority, content_type="application/x-x509-ca-cert")

        app = web.Application(middlewares=[self._guard], client_max_size=LARGEST_MESSAGE)
        app.cleanup_ctx.append(self._watching)
        app.add_routes(
            [
                web.get(CERTIFICATE, certificate),
                *ProgramRoutes(self._desk, self._uplink.feed, self._clips).routes(),
                web.post("/{token}/join", self._join, name="join"),
                web.get("/{token}/view", self._view, name="view"),
                web.post("/{token}/message", self._message, name="message"),
                web.get("/{token}/media/{path:.+}", self._media),
                web.post("/{token}/camera", self._claim),
                web.post("/{token}/no-camera", self._no_camera),
                web.get("/{token}/socket", self._socket),
                web.post("/{token}/frames", self._frames),
                web.get("/{token}/{path:.*}", self._file, name="file"),
            ]
        )
        return app

    def close(self) -> None:
        self.guests.close()
        self._scoreboards.close()

    async def say_goodbye(self) -> None:
        """Each page is waiting for news, and is told that the link has expired."""
        self._stopped.set()
        await asyncio.sleep(_LOOKS_EVERY_S * 3)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if _bears(request, self._tokens.scoreboard):
            if request.match_info.route.name not in _FOR_SCOREBOARDS:
                raise web.HTTPForbidden(text=_ONLY_A_SCOREBOARD)
        elif request.path != CERTIFICATE and not _bears(request, self._tokens.owner):
            if "text/html" in request.headers.get("Accept", ""):
                raise web.HTTPForbidden(text=_notice(_EXPIRED), content_type="text/html")
            raise web.HTTPForbidden(text=_EXPIRED)
        self.has_been_reached = True
        try:
            response = await handler(request)
        except TakenError:
            raise web.HTTPConflict(text=_TAKEN) from None
        except UnknownError:
            raise web.HTTPGone(text="This phone has not joined.") from None
        except EndedError as error:
            raise web.HTTPConflict(text=str(error)) from None
        except (RefusedError, RefereeError) as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        if not response.prepared:
            response.headers.update(_HEADERS)
        return response

    async def _watching(self, _: web.Application) -> AsyncIterator[None]:
        def look_after() -> None:
            self.guests.look_after()
            self._scoreboards.look_after()

        async def watch() -> None:
            looking = None
            while True:
                self._uplink.watch()
                if looking is None or looking.done():
                    looking = self._screens.submit(look_after)
                await asyncio.sleep(_WATCHES_EVERY_S)

        task = asyncio.create_task(watch())
        yield
        task.cancel()
        for threads in (self._screens, self._clips):
            threads.shutdown(wait=False, cancel_futures=True)  # whoever stops the server may hold the desk's lock

    def _phones_of(self, request: web.Request) -> Guests:
        return self.guests if _bears(request, self._tokens.owner) else self._scoreboards

    async def _at_the_desk(self, method: Callable[..., _Result], request: web.Request, *args: object) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._screens, method, *_sender(request), *args)

    async def _file(self, request: web.Request) -> web.Response:
        path = request.match_info["path"] or "index.html"
        if path not in self._files:
            raise web.HTTPNotFound
        headers = {"Content-Type": media_type(path), "Content-Security-Policy": _POLICY.format(host=request.host)}
        return web.Response(body=self._files[path], headers=headers)

    async def _join(self, request: web.Request) -> web.Response:
        if await self._at_the_desk(self._phones_of(request).join, request, bool(request.query.get("muted"))):
            self._uplink.interrupt(_sender(request)[0])
        return web.json_response({})

    async def _view(self, request: web.Request) -> web.Response:
        """It answers as soon as there is news, and with none often enough for the page to notice a dead connection."""
        loop = asyncio.get_running_loop()
        until, after = loop.time() + _POLL_S, request.query.get("after", "")
        stopped = asyncio.create_task(self._stopped.wait())
        try:
            while True:
                sent = self._sent
                asked = asyncio.create_task(self._at_the_desk(self._phones_of(request).news, request, after))
                await asyncio.wait((asked, stopped), return_when=asyncio.FIRST_COMPLETED)
                if not asked.done():
                    asked.cancel()
                    raise EndedError(STOPPED)
                count, news = asked.result()
                if news or loop.time() > until:
                    answer = f'{{"count": {count}, "news": {news or "{}"}}}'
                    return web.Response(text=answer, content_type="application/json")
                with suppress(TimeoutError):
                    await asyncio.wait_for(sent.wait(), _LOOKS_EVERY_S)
        finally:
            stopped.cancel()

    async def _message(self, request: web.Request) -> web.Response:
        message = (await request.read()).decode(errors="replace")
        await self._at_the_desk(self._phones_of(request).receive, request, message)
        self._sent.set()
        self._sent = asyncio.Event()
        return web.json_response({})

    async def _media(self, request: web.Request) -> web.Response:
        asked = self._clips.submit(self.guests.media, *_sender(request), request.match_info["path"])
        contents, kind = await asyncio.wrap_future(asked)
        return web.Response(body=contents, content_type=kind)

    async def _claim(self, request: web.Request) -> web.Response:
        try:
            self._uplink.claim(*_sender(request))
        except TakenError:
            self._screens.submit(self.guests.refuse_camera, *_sender(request), _TAKEN)
            raise
        return web.json_response({})

    async def _no_camera(self, request: web.Request) -> web.Response:
        await self._at_the_desk(self.guests.refuse_camera, request, camera_trouble(request.query.get("error", "")))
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


def _bears(request: web.Request, token: str) -> bool:
    given = request.raw_path.lstrip("/").split("/")[0].split("?")[0]
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def _sender(request: web.Request) -> tuple[str, str]:
    phone, page = (request.query.get(name, "") for name in ("phone", "page"))
    if not (0 < len(phone) <= 64 and 0 < len(page) <= 64):
        raise RefusedError("the phone and its page must be named, in up to 64 characters")
    return phone, page


def _notice(words: str) -> str:
    """A page that needs no other file, since those would be refused too."""
    headline, _, advice = map(html.escape, words.partition(". "))
    look = f"margin: 30vh 24px; background: {palette.NIGHT}; color: {palette.INK}; font: 18px system-ui, sans-serif"
    return (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>Spit Referee</title><body style="{look}; text-align: center"><h1>{headline}</h1><p>{advice}</p>'
    )
