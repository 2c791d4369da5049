"""A page's workers, through Chromium's own protocol. Playwright misses those that started before it joined."""

import json
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from playwright.sync_api import Page

_KNOWN = WeakKeyDictionary[Page, dict[str, "Worker"]]()


class Worker:
    def __init__(self, page: Page, target: str) -> None:
        self._page, self._numbers, self._replies = page, count(1), dict[int, Any]()
        self._link = page.context.new_cdp_session(page)
        self._session = self._link.send("Target.attachToTarget", {"targetId": target})["sessionId"]
        self._link.on("Target.receivedMessageFromTarget", self._hear)

    def evaluate(self, function: str, given: object = None) -> Any:
        """As Playwright's does, for a function."""
        call = {"expression": f"({function})({json.dumps(given)})", "awaitPromise": True, "returnByValue": True}
        message = {"id": (number := next(self._numbers)), "method": "Runtime.evaluate", "params": call}
        self._link.send("Target.sendMessageToTarget", {"sessionId": self._session, "message": json.dumps(message)})
        while number not in self._replies:
            self._page.wait_for_timeout(25)
        if "exceptionDetails" in (reply := self._replies.pop(number)["result"]):
            raise RuntimeError(reply["result"].get("description"))
        return reply["result"].get("value")

    def _hear(self, event: dict[str, str]) -> None:
        reply = json.loads(event["message"])
        self._replies[reply.get("id", 0)] = reply


def find_workers(page: Page) -> None:
    targets = page.context.new_cdp_session(page).send("Target.getTargets")["targetInfos"]
    named = {one["url"].rpartition("?")[2]: one["targetId"] for one in targets if one["type"] == "worker"}
    _KNOWN[page] = {name: Worker(page, target) for name, target in named.items()}


def workers(page: Page) -> dict[str, Any]:
    """By their names. Each has `evaluate`."""
    return {**_KNOWN.get(page, {}), **{one.url.rpartition("?")[2]: one for one in page.workers}}
