"""Lets the referee follow a film that the browser plays slowly. Run as a module, it is the command line doing so.

A browser and the referee on two busy cores lose frames, and a slap is then too close to call. So the page, which is
not touched, gets a slowed camera and microphone, and its times and sound are sped up again as they arrive.
"""

from dataclasses import replace

import numpy as np

from mobile.phone import uplink
from mobile.phone.messages import Part
from referee.capture.feed import Feed
from referee.cli.main import main

SLOWED = 2.5


def speed_up(patch):
    now, parts, samples = Feed.now, uplink.parts, Part.samples

    def quickened(part):
        slow = samples(part)
        return np.interp(np.arange(0, len(slow), SLOWED), np.arange(len(slow)), slow).astype(np.float32)

    patch(Feed, "now", lambda feed: now(feed) / SLOWED)
    patch(uplink, "parts", lambda message: [replace(part, t=part.t / SLOWED) for part in parts(message)])
    patch(Part, "samples", quickened)


if __name__ == "__main__":
    speed_up(setattr)
    main()
