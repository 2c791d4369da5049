"""What the process that others are forked from imports, so that none of them has to."""

from importlib import import_module

from referee.vision.runtimes import forbid_telemetry

forbid_telemetry()
_LIBRARIES = ("pytest", "av", "onnxruntime")
for module in (
    *_LIBRARIES,
    "referee.api.public",
    "referee.cli.commands",
    "tests.cli.commands",
    "tests.session.paper_match",
):
    import_module(module)
