"""`spit-referee doctor`."""

import platform
import warnings
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Annotated

import typer
from rich.padding import Padding

from referee.cli.output import Json, messages, print_json, results

_PACKAGES = ("spit-referee", "av", "opencv-python-headless")


def doctor(
    camera: Annotated[int, typer.Option(min=0, help="The camera's number (0 is the first).")] = 0, as_json: Json = False
) -> None:
    """Measure this computer, and say what will limit the calls."""
    from referee.cli import checkups

    system = f"Python {platform.python_version()} on {platform.system()}, {platform.machine()}"
    messages.print(f"{', '.join(f'{name} {version(name)}' for name in _PACKAGES)}, {system}")
    messages.print("This uses the camera, the microphone and the voice for a few seconds, and keeps nothing.\n")
    checks = (checkups.microphone, checkups.speech, checkups.disk, checkups.refereeing, checkups.sleep)
    limited = []
    for check in (partial(checkups.camera, camera), *checks):
        with warnings.catch_warnings(action="ignore"):  # they may name files
            finding = check()
        if finding.limits:
            limited.append(finding.check)
        if as_json:
            print_json({"type": "checkup"} | asdict(finding))
            continue
        results.print(f"{finding.check.capitalize():<12}{finding.found}")
        for limit in finding.limits:
            results.print(Padding(limit, (0, 0, 0, 12), expand=False), style="yellow", soft_wrap=False)
    verdict = f"Look at: {', '.join(limited)}." if limited else "Nothing here will limit the calls."
    (messages if as_json else results).print(f"\n{verdict}", style="bold")
