"""What a replay is made from."""

from dataclasses import dataclass

from referee.match.log import Setup
from referee.match.state import Call
from referee.store.clips import Clip


@dataclass(frozen=True)
class Footage:
    call: Call
    clip: Clip
    setup: Setup  # with the players' names as they now stand
