"""Reads the calls of store formats 1 and 2, which hold sentences in place of a cause, and withdraw by their words.

The patterns are those releases' sentences, so they never change. A sentence that fits none is quoted as it stands.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referee.judging.events import Event, EventType, Notice, Withdrawn, withdrawal
from referee.match.log import Entry, codec
from referee.rules.causes import Cause, Why

_RANK, _CARD = "(?P<rank>10|[2-9AJQK])", "(?P<card>(?:10|[2-9AJQK])[CDHS])"
_TAKE, _PUT = rf"Take {_CARD} back(, and any card played on it)?\.", rf"Put {_CARD} back where it was\."
_ROW, _DUE, _TOO_SOON = r"(?P<stockpiles>\d+)", r"(?P<due>\d+)", "both spat too soon: (?P<player>[AB])"

# The start of a reason, or of a remedy that has none. With None, the call's other fields tell it all.
_CAUSES: dict[str, Why | None] = {
    rf"\w+ cannot go on another {_RANK} {_TAKE}": Why.SAME_RANK,
    rf"the ace is low, so \w+ is not next to {_RANK} {_TAKE}": Why.ACE_IS_LOW,
    rf"\w+ is not next to {_RANK} {_TAKE}": Why.NOT_NEXT_TO,
    rf"a \w+ card cannot go on a \w+ one {_TAKE}": Why.SAME_COLOUR,
    rf"the {_RANK} got there first {_TAKE}": Why.LOST_THE_RACE,
    rf"no other pile showed an? {_RANK} {_TAKE}": Why.NOT_MATCHED,
    rf"there is no pile there to play on {_TAKE}": Why.NO_PILE,
    rf"2 cards went down at once, and only one may {_TAKE}": Why.SECOND_CARD,
    rf"\w+ may only move to an empty slot {_PUT}": Why.NOT_A_SLOT,
    rf"\w+ may only move to an empty slot or another \w+ {_PUT}": Why.NOT_A_SLOT_OR_RANK,
    rf"a row has {_DUE} stockpiles at most, and this one has {_ROW} {_PUT}": Why.ROW_TOO_LONG,
    rf"[\w ]+, not {_ROW} Deal again: (?P<sizes>[\d-]+) with (no reserve|a reserve of (?P<reserve>\d+))": Why.MISDEALT,
    rf"both rows have {_ROW} stockpiles, and the rules chosen have {_DUE}": Why.OTHER_RULES,
    "there is still a move, so it is too soon to spit": Why.SPAT_EARLY,
    "[AB] still has a reserve": Why.SPAT_ALONE,
    "this round has only one pile": Why.ONE_PILE,
    rf"{_TOO_SOON} could have played {_CARD} on (?P<on>\w+)": Why.COULD_PLAY,
    rf"{_TOO_SOON} could have moved {_CARD}": Why.COULD_MOVE,
    rf"{_TOO_SOON} had a card to turn up": Why.COULD_TURN_UP,
    "the round is not over": Why.SLAPPED_EARLY,
    "cards are played with one hand only": Why.BOTH_HANDS,
    "Slap the smaller pile": Why.RACE_FOR_SMALLER,
    "Slap the pile you want": Why.RACE_FOR_EITHER,
    "[AB], put a hand on the pile": Why.FINISHER_CHOOSES,
    "Put the piles on your side": Why.NOTHING_TO_COVER,
    "With the piles taken back": Why.GATHERED,
    r"The piles were taken the other way round\. A has (?P<a_has>\d+)": Why.SWAPPED,
    "I can see the deal": Why.DEALT,
    "I can see the table, ready": Why.READY,
    "I can see the table, and am following": Why.IN_PLAY,
    "Glare or a hand hides (a|the (?P<pile>left|right)) pile": Why.PILE_HIDDEN,
    "Glare or a hand hides the centre piles": Why.CENTRE_HIDDEN,
    "I find these jacks, queens and kings": Why.COURTS_MUDDLED,
    rf"I see more {_RANK}s than .* rests on (an |a [^A8])": Why.SURPLUS,  # format 1 has "a 8"
    "Both rows have four stockpiles": Why.FOUR_STOCKPILES,
    r"Round \d|\d piles are down|A has |The (left|right) pile |The piles (are|seem) equal": None,
    r"I can see the table\.|I have lost track of the table\. No calls until I can see all of it": None,
    r"I could not follow the last card .* Play on|No card can be played|There is still a move|That puts it right": None,
}
_WITHDRAWN = {
    "spits": EventType.SPIT,
    "plays": EventType.PLAY,
    "takes": EventType.RETRACT,
    "moves": EventType.MOVE,
    "is too late": EventType.TOO_LATE,
    "Foul by . on": EventType.ILLEGAL,
    "Foul by .:": EventType.FOUL,
    "has cleared|Nothing is left": EventType.ROUND_END,
}


def is_old(stored: dict[str, Any]) -> bool:
    """A call that had no words is stored as it always was."""
    return "reason" in stored or "remedy" in stored


def converted(stored: dict[str, Any], earlier: Sequence[Entry | None]) -> Event:
    """`earlier` is the log so far, with None for what is damaged."""
    event, reason, remedy = codec.structure(stored, Event), stored.get("reason"), stored.get("remedy")
    if event.kind == Notice.WITHDRAWN:
        return replace(event, withdrawn=_withdrawn(event, stored["reason"].partition(": ")[2], earlier))
    text = " ".join(filter(None, (reason, remedy)))
    for pattern, why in _CAUSES.items():
        if found := re.match(pattern, text):
            facts: dict[str, object] = {"why": why, **found.groupdict()}
            if why == Why.MISDEALT:
                facts["deal"] = {"stockpiles": found["sizes"].split("-"), "reserve": found["reserve"] or 0}
            if why == Why.SWAPPED:  # only an exact count was ever swapped
                event = replace(event, evidence=replace(event.evidence, dealt_for_certain=True))
            return replace(event, cause=codec.structure(facts, Cause) if why else None)
    return replace(event, cause=Cause(Why.QUOTED, reason=reason, remedy=remedy))


def _withdrawn(notice: Event, sentence: str, earlier: Sequence[Entry | None]) -> Withdrawn | None:
    """The latest call of the sentence's type that has the notice's time, player, card and pile."""
    [was] = (call for words, call in _WITHDRAWN.items() if re.match(f"([AB] )?({words})", sentence))
    for call in reversed(earlier):
        if call is None:
            raise ValueError("the call that it withdraws may be the damaged one")
        keys = "t", "player", "card", "pile", "place"
        if isinstance(call, Event) and call.type == was and all(getattr(call, k) == getattr(notice, k) for k in keys):
            return withdrawal(call, notice.called_at).withdrawn
    return Withdrawn("", was, notice.card, Cause(Why.QUOTED, reason=sentence.partition(": ")[2].removesuffix(".")))
