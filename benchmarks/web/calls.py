"""The calls that the page makes, for a scorer that expects `spit-referee watch`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.web import playing
from benchmarks.web.app import opened


def watch(
    context: typer.Context,
    video: Path,
    cards: int | None = None,
    camera: Annotated[bool, typer.Option(envvar="CAMERA", help="Play it live, and not from the gallery.")] = False,
    cores: Annotated[int | None, typer.Option(envvar="CORES", help="Give the browser only this many.")] = None,
) -> None:
    """Prints the page's calls on a video as JSON Lines. It takes the house rules of `spit-referee watch`."""
    flags = [flag for flag in context.args if flag != "--json"]
    rules = subprocess.check_output([sys.executable, "-m", "referee", "rules", "--toml", *flags], text=True)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with opened(video if camera else None) as page:
        playing.prepare(page, rules, cards)
        if camera:
            playing.start(page)
            played = playing.to_the_end(page, video)
            print(f"{video.name}: {played}", file=sys.stderr)
        calls = played.calls if camera else playing.judge(page, video)
    for call in calls:
        print(json.dumps(call))
