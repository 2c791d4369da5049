"""The packages that the site ships. Each is fetched once, checked against its hash and kept in the user's cache."""

import base64
import hashlib
import html
import io
import os
import re
import ssl
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from tempfile import mkstemp
from typing import cast
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import Request, urlopen
from zipfile import ZipFile

import certifi
from platformdirs import user_cache_path

from referee.errors import RefereeError

Progress = Callable[["Package", int], None]  # with the bytes that have come so far
_PATIENCE_S = 120


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    home: str
    size: int
    sha256: str
    wheel: str | None = None  # its tags, for one from PyPI; the others are npm's

    @property
    def file(self) -> str:
        return f"{self.name}-{self.version}" + (f"-{self.wheel}.whl" if self.wheel else ".tgz")


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "MPL-2.0; it holds CPython 3.14, under the PSF licence",
    "https://github.com/pyodide/pyodide",
    6_487_361,
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
ONNX_RUNTIME = Package(
    "onnxruntime-web",
    "1.31.1",
    "MIT; copyright (c) Microsoft Corporation",
    "https://github.com/microsoft/onnxruntime",
    34_586_352,
    "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c",
)
MEDIABUNNY = Package(
    "mediabunny",
    "1.66.7",
    "MPL-2.0",
    "https://github.com/Vanilagy/mediabunny",
    2_451_336,
    "4183287ab2c9b12bea6a90bc73f5aadf1602b09a19c558ae42df03c93cab14e2",
)
COMLINK = Package(
    "comlink",
    "4.4.2",
    "Apache-2.0",
    "https://github.com/GoogleChromeLabs/comlink",
    53_654,
    "9a0285450949cea22739f0a6d67e004fd4cac8de9ed69daa2e104a5fe4a8bc94",
)
WHEELS = (
    Package(
        "numpy",
        "2.6.0rc1",  # the first with a wheel for Pyodide
        "BSD-3-Clause",
        "https://numpy.org",
        5_271_487,
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
        "cp314-cp314-pyemscripten_2026_0_wasm32",
    ),
    Package(
        "attrs",
        "26.1.0",
        "MIT",
        "https://www.attrs.org",
        67_548,
        "c647aa4a12dfbad9333ca4e71fe62ddc36f4e63b2d260a37a8b83d2f043ac309",
        "py3-none-any",
    ),
    Package(
        "cattrs",
        "26.2.1",
        "MIT",
        "https://catt.rs",
        74_843,
        "a12aaa3453dc8f633a815293179f08b7421ed18d2575c459c3c736f840beac24",
        "py3-none-any",
    ),
    Package(
        "typing_extensions",
        "4.16.0",
        "PSF-2.0",
        "https://github.com/python/typing_extensions",
        45_571,
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
        "py3-none-any",
    ),
    Package(
        "jinja2",
        "3.1.6",
        "BSD-3-Clause",
        "https://github.com/pallets/jinja",
        134_899,
        "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
        "py3-none-any",
    ),
    Package(
        "markupsafe",
        "3.0.4",
        "BSD-3-Clause",
        "https://github.com/pallets/markupsafe",
        23_049,
        "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300",
        # It has no pure wheel. Any will do, since it works without its compiled part.
        "cp314-cp314-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64",
    ),
)
PACKAGES = (PYODIDE, ONNX_RUNTIME, MEDIABUNNY, COMLINK, *WHEELS)


def cache_folder() -> Path:
    return Path(os.environ.get("SPIT_REFEREE_CACHE") or user_cache_path("spit-referee", False))


def fetch(package: Package, progress: Progress = lambda *_: None) -> bytes:
    path = cache_folder() / package.file
    if path.is_file() and _is_whole(package, kept := path.read_bytes()):
        return kept
    setting = "PIP_INDEX_URL" if package.wheel else "npm_config_registry"
    try:
        contents = _download(package, progress)
    except (OSError, HTTPException, ValueError) as error:
        raise RefereeError(
            f"Cannot download {package.name} {package.version} ({getattr(error, 'reason', error)}). "
            f"Check the connection, or set {setting} to a registry that you can reach."
        ) from None
    if not _is_whole(package, contents):
        raise RefereeError(f"The download of {package.file} is not the published file. Try again, or check {setting}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = mkstemp(dir=path.parent)
    with os.fdopen(handle, "wb") as file:
        file.write(contents)
    Path(draft).replace(path)
    return contents


def files_of(package: Package, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    packed = io.BytesIO(fetch(package))
    if package.wheel:
        with ZipFile(packed) as wheel:
            return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/") and wanted(name)}
    with tarfile.open(fileobj=packed, mode="r|gz") as archive:
        return {
            name: file.read()
            for member in archive
            if wanted(name := member.name.removeprefix("package/")) and (file := archive.extractfile(member))
        }


def _is_whole(package: Package, contents: bytes) -> bool:
    return hashlib.sha256(contents).hexdigest() == package.sha256


def _download(package: Package, progress: Progress) -> bytes:
    contents = bytearray()
    progress(package, 0)
    with _opened(_address(package)) as response:
        while len(contents) <= package.size and (piece := response.read(1 << 18)):
            contents += piece
            progress(package, len(contents))
    return bytes(contents)


def _address(package: Package) -> str:
    settings = {name.lower(): value.rstrip("/") for name, value in os.environ.items() if value}
    if not package.wheel:
        return f"{settings.get('npm_config_registry', 'https://registry.npmjs.org')}/{package.name}/-/{package.file}"
    index = f"{settings.get('pip_index_url', 'https://pypi.org/simple')}/{package.name.replace('_', '-')}/"
    with _opened(index) as response:
        links = re.findall(r"""href=["']([^"'#]+)""", response.read().decode(errors="replace"))
    for link in map(html.unescape, links):
        if unquote(urlsplit(link).path).rpartition("/")[2].lower() == package.file:
            return urljoin(index, link)
    raise ValueError("the index does not list it")


def _opened(address: str) -> HTTPResponse:
    parts = urlsplit(address)
    login, _, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl())
    if login:
        request.add_unredirected_header("Authorization", "Basic " + base64.b64encode(unquote(login).encode()).decode())
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's Python for macOS trusts nobody by itself
    return cast(HTTPResponse, urlopen(request, timeout=_PATIENCE_S, context=context))
