"""`spit-referee web`, and the fetching of its packages. `test_app.py` builds and runs the real site."""

import hashlib
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from typer.testing import CliRunner

from benchmarks.web.app import StaticHost
from mobile.web import packages, site
from referee import RefereeError
from referee.cli.commands import app

CONTENTS = b"a small package"
SCRIPT = packages.Package("tiny", "1.0", "MIT", "", len(CONTENTS), hashlib.sha256(CONTENTS).hexdigest())
WHEEL = replace(SCRIPT, wheel="py3-none-any")
get = build_opener(ProxyHandler({})).open


@pytest.fixture
def files(monkeypatch):
    files = {"index.html": b"<p>", "engine/old.js": b"1"}
    monkeypatch.setattr(site, "site_files", lambda _: dict(files))
    return files


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """It stands for npm and for PyPI."""
    (folder := tmp_path / "registry" / "tiny" / "-").mkdir(parents=True)
    (folder.parent / "index.html").write_text(f'<a href="-/{WHEEL.file}#sha256=0">')
    for package in (SCRIPT, WHEEL):
        (folder / package.file).write_bytes(CONTENTS)
    with StaticHost(tmp_path / "registry") as host:
        for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"):
            monkeypatch.setenv(name, host.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SPIT_REFEREE_CACHE", str(tmp_path / "cache"))
        yield host, folder


def web(*flags):
    return CliRunner().invoke(app, ["web", *map(str, flags)], catch_exceptions=False)


@pytest.mark.parametrize("package", [SCRIPT, WHEEL], ids=["npm", "PyPI"])
def test_a_package_is_fetched_once_with_progress_and_again_if_the_copy_is_damaged(registry, package):
    host, progress = registry[0], []
    assert packages.fetch(package, lambda _, done: progress.append(done)) == CONTENTS
    assert progress == [0, len(CONTENTS)]
    host.asked.clear()
    assert (packages.fetch(package), host.asked) == (CONTENTS, [])
    (packages.cache_folder() / package.file).write_bytes(b"damaged")
    assert packages.fetch(package) == CONTENTS


@pytest.mark.parametrize("package", [SCRIPT, WHEEL], ids=["npm", "PyPI"])
def test_a_package_with_the_wrong_hash_is_neither_used_nor_kept(registry, package, tmp_path, monkeypatch):
    (registry[1] / package.file).write_bytes(CONTENTS.upper())
    monkeypatch.setattr(site, "PACKAGES", [package])
    with pytest.raises(RefereeError, match="not the published file"):
        web("--out", tmp_path / "site")
    assert not (tmp_path / "site").exists() and not any(packages.cache_folder().iterdir())


def test_a_registry_that_lacks_a_package_is_named_as_the_trouble(registry):
    with pytest.raises(RefereeError, match=r"Cannot download tiny 2\.0 .* set npm_config_registry"):
        packages.fetch(replace(SCRIPT, version="2.0"))


def test_a_download_that_outgrows_its_package_is_stopped(registry):
    (registry[1] / SCRIPT.file).write_bytes(bytes(1 << 20))
    progress = []
    with pytest.raises(RefereeError, match="not the published file"):
        packages.fetch(SCRIPT, lambda _, done: progress.append(done))
    assert max(progress) <= SCRIPT.size


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_registrys_password_is_never_shown(registry, monkeypatch, scheme):
    monkeypatch.setenv("PIP_INDEX_URL", registry[0].url.replace("http://", f"{scheme}ann:secret@"))
    with pytest.raises(RefereeError, match="Cannot download") as refusal:
        packages.fetch(replace(WHEEL, name="absent"))
    assert "secret" not in str(refusal.value)


def test_a_new_build_replaces_the_last_and_leaves_other_files(files, tmp_path):
    out = tmp_path / "a" / "site"
    assert "Wrote the site" in web("--out", out).output
    (out / "CNAME").write_text("spit.example")
    files["engine/new.js"] = files.pop("engine/old.js")
    web("--out", out)
    assert {path.name for path in out.rglob("*") if path.is_file()} == {"CNAME", "files.json", "index.html", "new.js"}


def test_a_folder_of_other_things_is_not_written_over(files, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(RefereeError, match="holds other files"):
        web("--out", tmp_path)
    with pytest.raises(RefereeError, match="Cannot write the site"):
        web("--out", tmp_path / "index.html")
    assert (tmp_path / "index.html").read_text() == "mine"


def test_flags_that_cannot_be_met_are_refused(files, tmp_path):
    with pytest.raises(RefereeError, match="only writes the site"):
        web("--out", tmp_path / "site", "--port", 8000)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(RefereeError, match="Cannot listen"):
        web("--host", "127.0.0.1", "--port", taken.getsockname()[1])


def test_it_serves_the_site_where_it_is_told_to_until_it_is_interrupted():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "referee", "web", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url == f"http://127.0.0.1:{port}/"
            assert b"<title>Spit Referee" in get(url).read()
            headers = get(f"{url}engine/main.js").headers
            assert headers["Content-Type"] == "text/javascript"
            with pytest.raises(HTTPError, match="304"):
                get(Request(f"{url}engine/main.js", headers={"If-None-Match": headers["ETag"]}))
            with pytest.raises(HTTPError, match="404"):
                get(f"{url}pyproject.toml")
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
