"""The web app's first download, and the time from opening to ready."""

import sys
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.web.app import hosted, phone, until_kept, until_ready

_MOST_MB, _MOST_S = 18, 4


def measure(visits: int = 5) -> None:
    """The first download from a host that compresses nothing, and later visits offline, each in a new browser."""
    with hosted() as (host, folder), sync_playwright() as playwright:
        with phone(playwright, folder / "profile") as context:
            context.pages[0].goto(host.url)
            first = until_ready(context.pages[0])
            until_kept(context.pages[0])
        megabytes, host.is_down = host.sent_mb(), True
        later = []
        for _ in range(visits):
            with phone(playwright, folder / "profile") as context:
                context.pages[0].wait_for_timeout(2000)  # Chromium's own start is not the app's
                context.pages[0].goto(host.url)
                later.append(until_ready(context.pages[0]))
    print(f"The first visit took {megabytes:.1f} MB, and was ready after {first:.1f} s.")
    print(f"Later ones were ready after {', '.join(f'{s:.1f}' for s in later)} s: a median of {median(later):.1f}.")
    if megabytes > _MOST_MB or median(later) > _MOST_S:
        sys.exit("A target was missed.")
