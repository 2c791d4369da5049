"""What a browser's processes and threads cost, from /proc. Linux only."""

import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page

from benchmarks.web.workers import workers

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
    for name, worker in workers(page).items():
        before = thread_ms()
        worker.evaluate(_SPIN)
        busy = (thread for thread, _ in (thread_ms() - before).most_common() if name_of(thread) == "DedicatedWorker")
        names[next(busy)] = name
    return names


def by_name(spent: Counter[Path], workers: dict[Path, str]) -> Counter[str]:
    each = Counter[str]()
    for thread, ms in spent.items():
        each[workers.get(thread, "all other threads")] += ms
    return each


def confine(cores: list[int]) -> None:
    """Every thread of the browser, and so those that they start."""
    for thread in thread_ms():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), cores)


def name_of(thread: Path) -> str:
    with suppress(OSError):
        return (thread / "comm").read_text().strip()
    return "ended"


class Memory(NamedTuple):
    """In megabytes."""

    resident: float  # of the page's process
    own: float  # the part of that which is not a file, such as Chromium's program
    browser: float  # all its processes, with shared pages counted once


def memory() -> Memory:
    resident = own = whole = 0.0
    for process in browser_processes():
        with suppress(OSError):
            text = (process / "smaps_rollup").read_text() + (process / "status").read_text()
            sizes = {name: int(size) * 1024 / 1e6 for name, size in re.findall(r"(\w+):\s+(\d+) kB", text)}
            whole += sizes.get("Pss", 0)
            if "DedicatedWorker" in map(name_of, (process / "task").iterdir()) and sizes["Rss"] > resident:
                resident, own = sizes["Rss"], sizes["RssAnon"] + sizes["RssShmem"]
    return Memory(resident, own, whole)
