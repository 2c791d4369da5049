"""What a browser's processes and threads cost, from /proc. Linux only."""

import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Page

_SPIN = "() => { let sum = 0; for (let n = 0; n < 6e7; n++) sum += Math.sqrt(n); return sum; }"


def browser_processes() -> list[Path]:
    """Those of any Chromium that this process has started."""
    parents, names = {}, {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            name, _, rest = (folder / "stat").read_text().partition("(")[2].rpartition(")")
            parents[folder.name], names[folder.name] = rest.split()[1], name
    ours = [str(os.getpid())]
    for known in ours:
        ours += [process for process, parent in parents.items() if parent == known]
    return [Path("/proc", process) for process in ours if "chrom" in names[process]]


def thread_ms() -> Counter[Path]:
    """The processor time of each thread so far."""
    spent = Counter[Path]()
    for process in browser_processes():
        with suppress(OSError):
            for thread in (process / "task").iterdir():
                spent[thread] = int((thread / "schedstat").read_text().split()[0]) // 1_000_000
    return spent


def worker_threads(page: Page) -> dict[Path, str]:
    """Each idle worker is given a sum to do, which shows which thread it is."""
    names = {}
    for worker in page.workers:
        before = thread_ms()
        worker.evaluate(_SPIN)
        busy = (thread for thread, _ in (thread_ms() - before).most_common() if name_of(thread) == "DedicatedWorker")
        names[next(busy)] = worker.evaluate("self.name")
    return names


def name_of(thread: Path) -> str:
    with suppress(OSError):
        return (thread / "comm").read_text().strip()
    return "ended"


def megabytes() -> tuple[float, float]:
    """Of the page's process with all that it has resident, and of the whole browser with shared pages counted once."""
    page = whole = 0.0
    for process in browser_processes():
        with suppress(OSError):
            sizes = dict(re.findall(r"(\w+): +(\d+) kB", (process / "smaps_rollup").read_text()))
            whole += int(sizes.get("Pss", 0)) * 1024 / 1e6
            if "DedicatedWorker" in map(name_of, (process / "task").iterdir()):
                page = max(page, int(sizes["Rss"]) * 1024 / 1e6)
    return page, whole
