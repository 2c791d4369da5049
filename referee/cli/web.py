"""`spit-referee web`. It loads its packages only when it is asked for."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID

from referee.cli.flags import Host
from referee.cli.output import messages, results
from referee.errors import RefereeError
from referee.store.saved import Store

if TYPE_CHECKING:
    from mobile.web import packages

_OFFLINE = (
    "Past that warning the app works only while this command runs. To use it with no computer, install {url}"
    "certificate.crt on the phone as a trusted authority, or put the files from --out on any https host."
)


def web(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the static site here, and do not serve it.")
    ] = None,
    host: Host = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8444, or any that is free.")] = None,
) -> None:
    """Serve the web app, in which a phone or tablet referees by itself. Ctrl-C stops it."""
    from mobile.web.site import write_site

    if out is None:
        return _serve(host, port)
    if host is not None or port is not None:
        raise RefereeError("--out only writes the site. Leave out --host and --port, or leave out --out to serve it.")
    with _downloads() as progress:
        size = sum(map(len, write_site(out, progress).values()))
    return messages.print(f"Wrote the site to {out} ({size / 1e6:.1f} MB). Put it on any https host.")


def _serve(host: str | None, port: int | None) -> None:
    import segno

    from mobile.phone import addresses
    from mobile.phone.certificate import Certificate
    from mobile.web.server import serve
    from mobile.web.site import site_files
    from referee.present.screens.pairing import WARNING, WAYS_PAST

    # A browser keeps matches by address, so the port should not change with whether `phone` is running.
    listener, host = addresses.listen(host, port, usual=8444)
    with listener:
        address, port = listener.getsockname()[:2]
        certificate = None if ip_address(address).is_loopback else Certificate(Store().folder, host)
        url = f"http{'s' if certificate else ''}://{f'[{host}]' if ':' in host else host}:{port}/"
        with _downloads() as progress:
            files = site_files(progress) | ({"certificate.crt": certificate.authority} if certificate else {})

        def invite() -> None:
            if certificate:
                segno.make(url, error="l").terminal(code := io.StringIO(), compact=True, border=2)
                steps = ["Put the phone on the same Wi-Fi as this computer, and scan the code.", "", WARNING]
                ways = [f"  {system}: {way}" for system, way in WAYS_PAST]
                messages.print("\n".join([code.getvalue(), *steps, *ways, _OFFLINE.format(url=url), ""]))
            messages.print("Ctrl-C stops it. The app is at:")
            results.print(url)

        with suppress(KeyboardInterrupt):
            serve(files, listener, certificate.context if certificate else None, invite)


@contextmanager
def _downloads() -> Iterator["packages.Progress"]:
    tasks: dict[str, TaskID] = {}
    with Progress("{task.description}", BarColumn(), DownloadColumn(), console=messages) as bars:

        def show(package: "packages.Package", done: int) -> None:
            if package.name not in tasks:
                tasks[package.name] = bars.add_task(f"{package.name} {package.version}", total=package.size)
            bars.update(tasks[package.name], completed=done)

        yield show
