"""The packages that the site ships. Each is fetched once, checked against its hash and kept in the user's cache."""

import html
import io
import os
import re
import ssl
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from zipfile import ZipFile

import pooch
from platformdirs import user_cache_path
from requests import RequestException

from referee.errors import RefereeError

Progress = Callable[["Package", int], None]  # with the bytes that have come so far
# A private registry's authority is often known only to the system, and requests would not look there.
_AUTHORITIES = os.environ.get("REQUESTS_CA_BUNDLE") or ssl.get_default_verify_paths().cafile or True
_download = pooch.HTTPDownloader(chunk_size=1 << 18, timeout=120, verify=_AUTHORITIES)
pooch.get_logger().setLevel("WARNING")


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
    setting = "PIP_INDEX_URL" if package.wheel else "npm_config_registry"

    def download(_name: str, draft: str, _pooch: object) -> None:
        """The address is looked up only here, so that a cached package needs no network."""
        progress(package, 0)
        _download(_address(package), contents := _Contents(package, progress), None)
        Path(draft).write_bytes(contents.getvalue())

    try:
        path = pooch.retrieve(package.file, package.sha256, package.file, cache_folder(), downloader=download)
    except RequestException as error:
        raise RefereeError(
            f"Cannot download {package.name} {package.version} ({_reason(error)}). "
            f"Check the connection, or set {setting} to a registry that you can reach."
        ) from None
    except ValueError:
        advice = f"Try again, or check {setting}."
        raise RefereeError(f"The download of {package.file} is not the published file. {advice}") from None
    except PermissionError as error:
        raise error.__cause__ or error from None  # pooch's own has no `strerror`
    return Path(path).read_bytes()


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


class _Contents(io.BytesIO):
    """Reports progress, and stops a download that outgrows its package."""

    def __init__(self, package: Package, progress: Progress) -> None:
        self._package, self._progress = package, progress

    def write(self, piece: Any) -> int:
        if self.tell() + len(piece) > self._package.size:
            raise ValueError("it is too long")
        self._progress(self._package, self.tell() + len(piece))
        return super().write(piece)


def _address(package: Package) -> str:
    settings = {name.lower(): value.rstrip("/") for name, value in os.environ.items() if value}
    if not package.wheel:
        return f"{settings.get('npm_config_registry', 'https://registry.npmjs.org')}/{package.name}/-/{package.file}"
    index = f"{settings.get('pip_index_url', 'https://pypi.org/simple')}/{package.name.replace('_', '-')}/"
    _download(index, page := io.BytesIO(), None)
    for link in map(html.unescape, re.findall(r"""href=["']([^"'#]+)""", page.getvalue().decode(errors="replace"))):
        if unquote(urlsplit(link).path).rpartition("/")[2].lower() == package.file:
            return urljoin(index, link)
    raise RequestException("the index does not list it")


def _reason(error: BaseException) -> str:
    """The first cause, without the address, which may hold a password."""
    while error.__context__:
        error = error.__context__
    return re.sub(r" for url: .*|[^\s'/]*@", "", str(error))
