"""The stages keep to their own work, as docs/design.md says."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports(path):
    """Those that run, whether at the top or inside a function."""
    tree = ast.parse(path.read_text("utf-8"))
    for_types = [
        node for node in ast.walk(tree) if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    ]
    skipped = {inner for node in for_types for inner in ast.walk(node)}
    for node in set(ast.walk(tree)) - skipped:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (
                f"{node.module}.{one.name}" if f"{node.module}.{one.name}" in FILES else node.module
                for one in node.names
            )


FILES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "referee").rglob("*.py")}
GRAPH = {name: set(imports(path)) for name, path in FILES.items()}


def test_no_module_imports_in_a_circle():
    assert set(TopologicalSorter(GRAPH).static_order()) > set(GRAPH)


STAGES = ["rules", "capture", "vision", "slap", "tracking", "judging", "match", "present"]


@pytest.mark.parametrize("stage", STAGES)
def test_no_stage_imports_a_later_one(stage):
    later = tuple(f"referee.{name}." for name in STAGES[STAGES.index(stage) + 1 :])
    used = {other for name in GRAPH if name.startswith(f"referee.{stage}.") for other in GRAPH[name]}
    assert used
    assert [other for other in used if other.startswith(later)] == []


@pytest.mark.parametrize(
    ("stage", "barred"),
    [
        ("rules", {"numpy", "time"}),
        ("tracking", {"threading", "pathlib"}),
        ("judging", {"cv2", "threading", "pathlib", "time"}),
    ],
)
def test_a_stage_leaves_alone_what_it_may_not_touch(stage, barred):
    assert not barred & {other for name in GRAPH if name.startswith(f"referee.{stage}.") for other in GRAPH[name]}
