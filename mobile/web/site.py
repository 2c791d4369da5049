"""Builds the static site. Every address in it is relative, so it works on any host and under any path."""

import base64
import gzip
import hashlib
import io
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import distribution, version
from pathlib import Path

from PIL import Image

from mobile.web import bundle
from mobile.web.networks.program import program
from mobile.web.packages import (
    COMLINK,
    MEDIABUNNY,
    ONNX_RUNTIME,
    PACKAGES,
    PYODIDE,
    Progress,
    cache_folder,
    fetch,
    files_of,
)
from mobile.web.page_files import page_files
from referee import bundled
from referee.capture.video import VideoFile
from referee.errors import RefereeError
from referee.present.web.files import module_of

_HERE = Path(__file__).parent
_ICON = _HERE.parent / "app" / "assets" / "icon.png"
_VENDORED = {
    PYODIDE: {
        "pyodide.mjs": "pyodide.js",
        "pyodide.asm.mjs": "pyodide.asm.js",
        "pyodide.asm.wasm": "pyodide.wasm.gz",
        "python_stdlib.zip": "libraries.gz",
    },
    ONNX_RUNTIME: {
        "dist/ort.jspi.bundle.min.mjs": "ort-gpu.js",
        "dist/ort-wasm-simd-threaded.jspi.wasm": "ort-gpu.wasm.gz",
    },
    MEDIABUNNY: {"dist/bundles/mediabunny.min.mjs": "mediabunny.js"},
    COMLINK: {"dist/esm/comlink.min.mjs": "comlink.js"},
}
_WRITTEN = "files.json"  # what the last build put in the folder


def site_files(progress: Progress = lambda *_: None) -> dict[str, bytes]:
    """By their paths."""
    try:
        for package in PACKAGES:
            fetch(package, progress)
        vendored = _vendored()
    except OSError as error:
        raise RefereeError(f"Cannot use {cache_folder()} ({error.strerror}). Set SPIT_REFEREE_CACHE.") from None
    engine = [path for path in sorted((_HERE / "engine").rglob("*.js")) if path.name != "offline-worker.js"]
    files = {
        **{name: (_HERE / "engine" / name).read_bytes() for name in ("index.html", "app.webmanifest")},
        **{path.relative_to(_HERE).as_posix(): path.read_bytes() for path in engine},
        **{f"page/{name}": contents for name, contents in page_files().items()},
        **{f"icon-{side}.png": _icon(side) for side in (192, 512)},
        "operators.wasm.gz": _gzipped((_HERE / "networks" / "operators.wasm").read_bytes()),
        "networks.gz": _gzipped(program()),
        "shrink.wasm.gz": _gzipped((_HERE / "stills" / "shrink.wasm").read_bytes()),
        "finder-gpu.onnx.gz": _gzipped(bundled.weights("finder").read_bytes()),
        **vendored,
        "referee.gz": _gzipped(bundle.packed(bundle.own_code())),
        **{clip.name: clip.read_bytes() for clip in bundled.DEMOS.values()},
        "licences.txt": _licences(),
    }
    build = f"{version('spit-referee')}+{hashlib.sha256(json.dumps(_listed(files)).encode()).hexdigest()[:8]}"
    files["index.html"] = files["index.html"].replace(b"BUILD", build.encode())
    demos = {one.name: {"start": one.start, "duration": one.duration} for one in map(VideoFile, bundled.DEMOS.values())}
    files["engine/build.js"] = module_of(FILES=_listed(files), DEMOS=demos)
    # A browser looks for an update by comparing this one file, so it names the hashes of all the others.
    worker = (_HERE / "engine" / "offline-worker.js").read_text("utf-8")
    files["offline-worker.js"] = f"const SITE = {json.dumps(_hashes(files))};\n{worker}".encode()
    return files


def write_site(folder: Path, progress: Progress = lambda *_: None) -> dict[str, bytes]:
    """Into a new or empty folder, or over an earlier build. Other files in that are left alone."""
    try:
        earlier = _earlier_build(folder)
        files = site_files(progress)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _WRITTEN).write_text(json.dumps({"spit-referee": sorted({*files, *earlier})}), "utf-8")
        for name, contents in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(contents)
        for path in list(folder.rglob("*")):
            if path.relative_to(folder).as_posix() in earlier - files.keys():
                path.unlink()
        (folder / _WRITTEN).write_text(json.dumps({"spit-referee": sorted(files)}), "utf-8")
    except OSError as error:
        raise RefereeError(f"Cannot write the site to {folder} ({error.strerror}). Choose another --out.") from None
    return files


def _earlier_build(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(json.loads((folder / _WRITTEN).read_bytes())["spit-referee"])
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise RefereeError(f"{folder} holds other files, which might be overwritten. Give a new or empty folder.")
    return set()


def _vendored() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for package, names in _VENDORED.items():
        files |= {names[name]: contents for name, contents in files_of(package, names.__contains__).items()}
    files["libraries.gz"] = bundle.packed(bundle.libraries(files["libraries.gz"]))
    return {
        f"vendor/{name}": _gzipped_once(contents) if name.endswith(".gz") else _without_map(contents)
        for name, contents in files.items()
    }


def _gzipped(contents: bytes) -> bytes:
    """Not every host compresses, so the browser unpacks the large files itself."""
    return gzip.compress(contents, mtime=0)


def _gzipped_once(contents: bytes) -> bytes:
    path = cache_folder() / f"{hashlib.sha256(contents).hexdigest()}.gz"
    with suppress(Exception):  # whatever is wrong with the copy, it is made again
        if gzip.decompress(kept := path.read_bytes()) == contents:
            return kept
    path.write_bytes(made := _gzipped(contents))
    return made


def _without_map(script: bytes) -> bytes:
    return re.sub(rb"(?m)^//# sourceMappingURL=.*$", b"", script)


def _listed(files: Mapping[str, bytes]) -> dict[str, object]:
    return {name: {"size": len(contents), "hash": _hash(contents)} for name, contents in files.items()}


def _hashes(files: Mapping[str, bytes]) -> dict[str, object]:
    """Some hosts unpack a .gz file on the way, so that has two."""
    unpacked = {name: {"unpacked": _hash(gzip.decompress(files[name]))} for name in files if name.endswith(".gz")}
    return {name: {"hash": _hash(contents), **unpacked.get(name, {})} for name, contents in files.items()}


def _hash(contents: bytes) -> str:
    return base64.b64encode(hashlib.sha256(contents).digest()).decode()


def _icon(side: int) -> bytes:
    """Phones cut the corners themselves, and iOS would paint clear ones black."""
    icon = Image.open(_ICON).convert("RGBA")
    square = Image.new("RGBA", icon.size, icon.getpixel((icon.width // 2, icon.height // 20)))
    square.alpha_composite(icon)
    square.convert("RGB").resize((side, side), Image.Resampling.LANCZOS).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _licences() -> bytes:
    parts = [(_HERE / "engine" / "licences.txt").read_text("utf-8")]
    parts += [f"{package.name} {package.version}: {package.licence}. {package.home}" for package in PACKAGES]
    parts += ["", "== Spit Referee ==", distribution("spit-referee").read_text("licenses/LICENSE") or ""]
    for package in (MEDIABUNNY, COMLINK, *(package for package in PACKAGES if package.wheel)):
        for name, text in files_of(package, lambda name: bool(re.match(r"LICENSE$|[^/]+/licenses/", name))).items():
            parts += [f"== {package.name}: {name.rpartition('licenses/')[2]} ==", text.decode()]
    return "\n".join(parts).encode()
