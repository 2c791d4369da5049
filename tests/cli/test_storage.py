"""The commands that move, trim and report matches."""

from tests.cli.commands import lines, run
from tests.store.made_up import add_match, contents


def test_matches_are_exported_to_a_folder_cleared_and_imported_whole(store, tmp_path):
    add_match(store)
    before = contents(store)
    for _ in range(2):
        run("storage", "export", "--out", tmp_path)
    first, _ = tmp_path.glob("*.spit")
    assert "2 replays" in run("storage").stdout
    run("storage", "clear", 1, "--yes")
    assert store.match(1).clips() == {}
    run("storage", "import", first)
    assert contents(store) == before


def test_a_wrong_call_is_saved_in_a_folder_and_says_what_it_holds(store, tmp_path):
    add_match(store)
    run("correct", 1, "overturn", 1)
    [line] = lines("wrong-call", 1, 1, "--out", tmp_path)
    [file] = tmp_path.glob("wrong-call-*.zip")
    assert (line["file"], line["clip"], line["corrected"]) == (str(file), True, True)
