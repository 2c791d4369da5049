"""What is imported at the start. Each runs in a new process, since this one has imported everything."""

import subprocess
import sys

import pytest

import referee
from tests.media import bare_table, write_video


def imported_by(*words):
    done = subprocess.run([sys.executable, "-X", "importtime", *words], capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def test_a_part_of_the_package_does_not_bring_the_api_with_it():
    imported = imported_by("-c", "import referee.rules.house; from referee import errors")
    assert "referee.rules.house" in imported
    assert not imported & {"referee.api.calls", "numpy"}


def test_watch_starts_without_the_store_or_the_screens(tmp_path):
    imported = imported_by("-m", "referee", "watch", write_video(tmp_path / "table.mp4", [bare_table()]))
    assert "referee.pipeline" in imported
    assert not imported & {"sqlite3", "referee.present.screens", "referee.session.live", "rich.progress"}


def test_the_package_lists_its_public_names_and_has_no_others():
    assert {"watch", "Rules", "LiveMatch"} <= set(referee.__all__) <= set(dir(referee))
    with pytest.raises(AttributeError, match="wacth"):
        referee.wacth  # noqa: B018
