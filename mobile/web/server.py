"""Serves the site to the home network. A camera needs HTTPS, except on the computer itself."""

import asyncio
import hashlib
import logging
import socket
import ssl
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from aiohttp import web

# A phone that has not yet accepted the certificate breaks off its handshake, which is no news.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())
_LOG.propagate = False
_TYPES = {
    ".crt": "application/x-x509-ca-cert",
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".ttf": "font/ttf",
    ".txt": "text/plain; charset=utf-8",
    ".wav": "audio/wav",
    ".webmanifest": "application/manifest+json",
}


def application(files: Mapping[str, bytes]) -> web.Application:
    tags = {name: f'"{hashlib.sha256(contents).hexdigest()}"' for name, contents in files.items()}

    async def give(request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in files:
            raise web.HTTPNotFound
        headers = {"ETag": tags[name], "Cache-Control": "no-cache"}
        if request.headers.get("If-None-Match") == tags[name]:
            return web.Response(status=304, headers=headers)
        return web.Response(body=files[name], headers=headers | {"Content-Type": media_type(name)})

    app = web.Application()
    app.router.add_get("/{name:.*}", give)
    return app


def serve(
    files: Mapping[str, bytes], listener: socket.socket, context: ssl.SSLContext | None, ready: Callable[[], None]
) -> None:
    """Until it is interrupted."""

    async def run() -> None:
        runner = await started(application(files), listener, context)
        try:
            ready()
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    asyncio.run(run())


async def started(app: web.Application, listener: socket.socket, context: ssl.SSLContext | None) -> web.AppRunner:
    runner = web.AppRunner(app, access_log=None, logger=_LOG, shutdown_timeout=0.2, handler_cancellation=True)
    await runner.setup()
    await web.SockSite(runner, listener, ssl_context=context).start()
    return runner


def media_type(name: str) -> str:
    """Python's own table takes in the system's, and some Windows machines call a script plain text."""
    return _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
