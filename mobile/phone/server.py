"""The HTTPS server. It runs on its own thread, from `start` until `stop`."""

import asyncio
import secrets
import threading

import segno

from mobile.phone import addresses
from mobile.phone.certificate import Certificate
from mobile.phone.routes import Routes, Tokens
from mobile.phone.uplink import Uplink
from mobile.web.server import started
from referee.capture.feed import Feed
from referee.session.desk import Desk

_PAIRS_WITHIN_S = 30.0


class PhoneServer:
    """It shows phones whatever is running on the desk. It fulfils `Phones`."""

    def __init__(self, desk: Desk, host: str | None = None, port: int | None = None) -> None:
        self.feed = Feed()
        self.url = self.scoreboard_url = ""  # for the owner's own phones, and for guests
        self.uplink, self._tokens = Uplink(self.feed), Tokens(secrets.token_urlsafe(16), secrets.token_urlsafe(16))
        self._where, self._folder = (host, port), desk.store.folder
        self._routes = Routes(self._tokens, self.uplink, desk)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="phones", daemon=True)

    @property
    def has_camera(self) -> bool:
        return self.uplink.is_sending

    @property
    def is_unreached(self) -> bool:
        """No phone has come, though there has been time enough to scan the code."""
        return not self._routes.has_been_reached and self.feed.now() > _PAIRS_WITHIN_S

    def code(self, url: str | None = None) -> list[list[int]]:
        """The rows of a link's QR code, by default the owner's, with its margin: 1 is dark."""
        return [list(row) for row in segno.make(url or self.url, error="m").matrix_iter(border=3)]

    def start(self) -> "PhoneServer":
        listener, host = addresses.listen(*self._where)
        try:
            certificate = Certificate(self._folder, host)
        except BaseException:
            listener.close()
            raise
        origin = f"https://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        self.url, self.scoreboard_url = (f"{origin}/{token}/" for token in self._tokens)
        app = self._routes.application(certificate.authority)
        self._thread.start()
        starting = started(app, listener, certificate.context)
        self._runner = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        return self

    def stop(self) -> None:
        """The caller may hold the desk's lock."""

        async def wind_up() -> None:
            await self._routes.say_goodbye()
            await self._runner.cleanup()
            # That leaves handshakes that are under way, and handlers that have only been asked to end.
            left = asyncio.all_tasks() - {asyncio.current_task()}
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)

        self._routes.close()
        asyncio.run_coroutine_threadsafe(wind_up(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
