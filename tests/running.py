"""Which tests are run, and in what order."""

from pathlib import Path

import pytest

_HERE = Path(__file__).parent
_SLOW = [_HERE / line for line in (_HERE / "slow.txt").read_text().splitlines() if not line.startswith("#")]
_SLOW_FIXTURES = {"_saved_demo", "browser", "device"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out browsers, windows, films and whole matches.")


def pytest_configure():
    if gone := [str(path) for path in _SLOW if not path.exists()]:
        raise pytest.UsageError(f"tests/slow.txt names what is not there: {', '.join(gone)}")


def pytest_ignore_collect(collection_path, config):
    return (config.option.quick and collection_path in _SLOW) or None


def pytest_collection_modifyitems(config, items):
    places = {path: _place(path) for path in {item.path for item in items}}
    items.sort(key=lambda item: places[item.path])
    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]


def _place(path):
    return next((n for n, slow in enumerate(_SLOW) if path.is_relative_to(slow)), len(_SLOW))


def _is_slow(item):
    return not _SLOW_FIXTURES.isdisjoint(item.fixturenames)
