"""The web app's calls on the measuring material's games, scored by its own scorer."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web import playing, processes
from benchmarks.web.app import opened
from benchmarks.web.camera import filmed

# It stands in for `spit-referee watch VIDEO`.
_RECALL = "import pathlib, sys; print(pathlib.Path(sys.argv[1], pathlib.Path(sys.argv[3]).name + '.jsonl').read_text())"


def measure(
    material: Path,
    games: Annotated[list[str], typer.Argument(help="Folders or videos in the material's `games`.")],
    camera: Annotated[bool, typer.Option(help="Play them live, or else judge them from the gallery.")] = True,
    cores: Annotated[int | None, typer.Option(min=1, help="Give the browser only this many.")] = None,
) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    with TemporaryDirectory() as folder, opened(None, *camera_flags(Path(folder))) as page:
        for where in (material / "games" / name for name in games):
            for video in [where] if where.is_file() else sorted(where.glob("*.mp4")):
                playing.prepare(page, *playing.terms_of(video))
                if camera:
                    write_camera(filmed(video), Path(folder))
                    playing.start(page)
                    played, (resident, own, _) = playing.to_the_end(page, video), processes.memory()
                    print(f"{video.name}: {played}. {resident:.0f} MB, {own:.0f} of them not files.", flush=True)
                calls = played.calls if camera else playing.judge(page, video)
                playing.go_home(page)
                Path(folder, f"{video.name}.jsonl").write_text("\n".join(map(json.dumps, calls)))
            recall = shlex.join([sys.executable, "-c", _RECALL, folder])
            subprocess.run([sys.executable, material / "score.py", "games", where, "--command", recall], check=True)
