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
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".txt": "text/plain; charset=utf-8",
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
        kind = _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        return web.Response(body=files[name], headers=headers | {"Content-Type": kind})

    app = web.Application()
    app.router.add_get("/{name:.*}", give)
    return app


def serve(
    files: Mapping[str, bytes], listener: socket.socket, context: ssl.SSLContext | None, ready: Callable[[], None]
) -> None:
    """Until it is interrupted."""

    async def run() -> None:
        runner = web.AppRunner(application(files), access_log=None, logger=_LOG, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener, ssl_context=context).start()
            ready()
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    asyncio.run(run())
