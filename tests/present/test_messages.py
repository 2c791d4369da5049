"""On a phone, no message names a terminal command, an inner path, or a call number that no list shows.

Any text outside the command line may reach a phone, unless it is given as `in_terminal`.
"""

import ast
import re
from pathlib import Path

import pytest

from referee import Overturn
from referee.present.screens.match_page import MatchPage
from tests.match.kept import keep
from tests.screens.driver import Driver

ROOT = Path(__file__).parents[2]
# What they say goes only to a terminal: the builder and server of the web app's site, and the start of the window.
TERMINAL = (
    "referee/cli/",
    "mobile/launch.py",
    "mobile/phone/instructions.py",
    *(f"mobile/web/{name}.py" for name in ("bundle", "packages", "page_files", "server", "site")),
)
ALLOWED = {
    ("referee/present/screens/saving.py", "a path"),  # a computer's own Downloads folder, where the user must look
    ("referee/present/corrections.py", "a call's number"),  # in the terminal and the report, which number every call
}
FAULTS = {
    "a command": r"spit-referee [a-z]|`[a-z][^`=]*`|\bpip\b|Ctrl-C",
    "a flag": r"(?<![\w(-])--[a-z]{2}",
    "a path": r"\{(?:[^{}]*[._ (])?(?:path|folder|parent|file)\)?\}",
    "a call's number": r"(?i)\bcalls? \{",
}


def wording(node):
    """With each field of an f-string as it is written."""
    if isinstance(node, ast.JoinedStr):
        return "".join(
            f"{{{ast.unparse(one.value)}}}" if hasattr(one, "conversion") else one.value for one in node.values
        )
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def sentences(node):
    """All the text that has words in it, but for docstrings and markup."""
    if isinstance(node, ast.keyword) and node.arg == "in_terminal":
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if text := wording(node):
        if " " in re.sub(r"\{.*?\}", "", text) and not text.startswith("<"):
            yield node.lineno, text
        return
    for child in ast.iter_child_nodes(node):
        yield from sentences(child)


def faults(source):
    found = sentences(ast.parse(source))
    return [(line, kind, text) for line, text in found for kind, sign in FAULTS.items() if re.search(sign, text)]


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ('raise RefereeError("Try `spit-referee matches`.")', ["a command"]),
        ('ADVICE = "Choose another with --out."', ["a flag"]),
        ('viewer.tell(f"It is in {self._path.parent}.")', ["a path"]),
        ('warn(f"Call {call.number} has no clip.")', ["a call's number"]),
        ('RefereeError(f"{path.name} is empty.", in_terminal=f"{path} is empty. Use --out.")', []),
    ],
)
def test_each_kind_is_found(source, kinds):
    assert [kind for _, kind, _ in faults(source)] == kinds


def test_no_message_needs_a_terminal():
    files = [path.relative_to(ROOT) for top in ("referee", "mobile") for path in sorted((ROOT / top).rglob("*.py"))]
    found = [
        f"{file}:{line} names {kind}: {text}"
        for file in files
        if not file.as_posix().startswith(TERMINAL)
        for line, kind, text in faults((ROOT / file).read_text("utf-8"))
        if (file.as_posix(), kind) not in ALLOWED
    ]
    assert len(files) > 200
    assert not found, "\n".join(found)


def test_a_matchs_page_tells_its_corrections_without_the_numbers_of_calls(store):
    keep(store, "Ann", "Ben", plays=2, fouls=1).correct(Overturn(3))
    app = Driver(store.folder)
    app.open(MatchPage(app.viewer, store.match(1)))
    app.tap("Corrections")
    assert "verturned" in app.text
    assert not re.search(r"(?i)\bcall \d", app.text)
