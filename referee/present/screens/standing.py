"""Where a match leaves its two players: the score between them, and any personal bests that it set."""

from dataclasses import dataclass

from referee.match.records import records
from referee.match.spelling import in_order
from referee.present.records import bests, head_to_head
from referee.rules.cards import Player
from referee.store.saved import SavedMatch


@dataclass(frozen=True)
class Standing:
    between_them: str = ""
    bests: tuple[tuple[str, str], ...] = ()  # each one's value, and whose it is


def standing(match: SavedMatch) -> Standing:
    """Empty for a match that joins no record, such as the demo."""
    everyone = records(match.store.history())
    seated = {one.seat: record for record in everyone for one in record.outings if one.match == match.number}
    both = [seated[player] for player in Player if player in seated]
    set_now = tuple(
        (f"{what}: {value}", f"A personal best for {in_order(record.name)}")
        for record in both
        for what, value, outing in bests(record)
        if outing.match == match.number and record.outings[1:]  # in a first match, everything is a best
    )
    if len(both) < 2:
        return Standing(bests=set_now)
    ours, theirs = both
    return Standing(head_to_head(ours.name, theirs.name, ours.against(theirs.name).tally), set_now)
