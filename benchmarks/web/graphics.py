"""Whether the finder is right on WebGPU, and whether the web app would use it."""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urljoin

import typer

from benchmarks.web import playing
from benchmarks.web.app import opened
from benchmarks.web.workers import workers

SOFTWARE = ("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader")
# The app's own trial, on a picture of noise. The chip is then kept whatever the trial says.
USE_IT = """async () => {
  const [{ networks }, { hasGraphics, tryGraphics }] = [await import(location.href), await import("%s")];
  const sample = { shape: [288, 384, 3], pixels: new Uint8Array(331776).map((_, n) => 128 + 127 * Math.sin(n * n)) };
  const tried = await tryGraphics(networks.finderMs, sample, 60000);
  networks.graphics = tried;
  return { ...tried, ask: null, stop: null, isReal: await hasGraphics() };
}"""


def measure(
    video: Path, software: Annotated[bool, typer.Option(help="Imitate a graphics chip, with SwiftShader.")] = False
) -> None:
    """Times the finder on WebGPU, and compares the calls with and without it. The video is plain Spit."""
    with opened(None, *SOFTWARE if software else ["--enable-gpu", "--enable-unsafe-webgpu"]) as page:
        playing.prepare(page)
        usual, referee = playing.judge(page, video), workers(page)["referee"]
        playing.go_home(page)
        playing.prepare(page)
        tried = referee.evaluate(USE_IT % urljoin(page.url, "engine/worker/graphics.js"))
        print("The finder took {ms:.1f} ms on WebGPU and {processorMs:.1f} ms on the processor.".format(**tried))
        print(f"Its answers were within {tried['apart']:.1g} of the same network's on the processor.")
        print("The app would use it." if tried["isReal"] and tried["isBetter"] else "The app would not use it.")
        found = playing.judge(page, video)
        if not referee.evaluate("async () => Boolean((await import(location.href)).networks.graphics)"):
            sys.exit("WebGPU failed on the way, and the processor took over.")
    ours, theirs = (sorted(map(playing.gist, calls)) for calls in (found, usual))
    print(f"It made {len(ours)} calls with WebGPU and {len(theirs)} without.")
    if not ours or ours != theirs:
        sys.exit(f"They differ: {set(ours) ^ set(theirs)}")
