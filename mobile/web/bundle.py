"""The files of the browser's Python, without the parts of its libraries that the referee never imports."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZipFile

from mobile.web.packages import WHEELS, files_of
from referee import pipeline
from referee.present.web.files import files_in

_LIBRARY = "/lib/python3.14"
SITE_PACKAGES = f"{_LIBRARY}/site-packages"
_UNUSED_LIBRARY = re.compile(
    r"(_pyrepl|dbm|multiprocessing|unittest|wsgiref|xml|xmlrpc)/"
    r"|(bdb|doctest|ftplib|imaplib|mailbox|optparse|pdb|pickletools|poplib|pydoc|smtplib|_pyio|_pydatetime)\.py"
    r"|encodings/(?!__init__|aliases|ascii|cp437|cp1252|idna|latin_1|utf_|(raw_)?unicode_escape)"
)
_UNUSED_PACKAGES = re.compile(r"/tests?/|_tests\.|lapack_lite|^numpy/(_pyinstaller|distutils|f2py|random|testing)/")


def libraries(standard_library: bytes) -> dict[str, bytes]:
    """By their paths in the browser."""
    with ZipFile(io.BytesIO(standard_library)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not _UNUSED_LIBRARY.match(name)]
        files = {f"{_LIBRARY}/{name}": archive.read(name) for name in names}
    for wheel in WHEELS:
        files |= {f"{SITE_PACKAGES}/{name}": contents for name, contents in files_of(wheel, _is_used).items()}
    return files


def own_code() -> dict[str, bytes]:
    package, web = Path(pipeline.__file__).parent, Path(__file__).parent
    paths = [path for path in package.rglob("*") if path.suffix in (".py", ".json")]
    for folder in (package / "present" / "share" / "templates", package / "present" / "web"):
        paths += [folder / name for name in files_in(folder)]
    named = {path.relative_to(package.parent).as_posix(): path for path in paths if path.parent != package / "cli"}
    for path in (web.parent / "__init__.py", web / "__init__.py", *(web / "browser").rglob("*.py")):
        name = path.relative_to(web.parents[1]).as_posix()
        named[name.replace("mobile/web/browser/opencv/", "cv2/")] = path
    named["pixels.abi3.so"] = web / "kernels" / "pixels.wasm"
    return {f"{SITE_PACKAGES}/{name}": path.read_bytes() for name, path in named.items()}


def packed(files: Mapping[str, bytes]) -> bytes:
    """For `engine/worker/pack.js`: the length of an index, that index of paths and sizes, and then the contents."""
    names = sorted(files)
    index = json.dumps([(name, len(files[name])) for name in names]).encode()
    return b"".join([len(index).to_bytes(4, "little"), index, *(files[name] for name in names)])


def _is_used(name: str) -> bool:
    return name.endswith((".py", "-emscripten.so")) and not _UNUSED_PACKAGES.search(name)
