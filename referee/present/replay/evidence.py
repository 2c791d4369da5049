"""A call's evidence in words: what was read, how surely, and the rule."""

from referee.judging.events import Event, EventType
from referee.match.state import Call
from referee.present.reference import in_full
from referee.present.replay.marks import percent
from referee.present.voice import Voice
from referee.rules.house import Game, Rules
from referee.rules.verdicts import Breach

_HEADINGS: dict[object, str] = {
    Breach.STACKING: "Move",
    Breach.TOO_MANY_STOCKPILES: "Deal",
    Breach.WRONG_DEAL: "Short deal",
    Breach.EMPTY_PILE: "Winning",
    Breach.SPIT_ALONE: "Stalemate",
    Breach.MISSED_PLAY: "Stalemate",
    Breach.EARLY_SLAP: "Round",
    Breach.SEVERAL_CARDS: "Play",
    Breach.TWO_HANDS: "Play",
    EventType.PLAY: "Play",
    EventType.ILLEGAL: "Play",
    EventType.TOO_LATE: "Play",
    EventType.MOVE: "Move",
    EventType.STALEMATE: "Stalemate",
    EventType.ROUND_END: "Round",
    EventType.SLAP: "Round",
}


def in_words(call: Call, rules: Rules, voice: Voice) -> list[str]:
    called = call.original or call.event
    return list(filter(None, (_reading(called, voice), margin(called, voice), rule(call.event, rules))))


def margin(slap: Event, voice: Voice) -> str | None:
    if slap.type != EventType.SLAP:
        return None
    if slap.margin_ms is None and slap.player is None and len(slap.evidence.contacts) != 1:
        return "The hands could not be timed."
    if slap.margin_ms is None:
        return "Only one hand could be timed."
    lower = slap.evidence.underneath
    under = f" {voice.who(lower)} has the lower hand." if lower else ""
    how = "sound" if slap.evidence.knocks else "motion"
    return f"Margin {slap.margin_ms} ms, give or take {slap.uncertainty_ms} ms, timed by {how}.{under}"


def _reading(event: Event, voice: Voice) -> str | None:
    sure = [f"rank {percent(odds)} sure" for odds in event.evidence.sureness]
    if not event.card or not sure:
        return None
    beneath = f", on {voice.card(event.on)} ({sure[1]})" if event.on and len(sure) > 1 else ""
    return f"Read as {voice.card(event.card)} ({sure[0]}){beneath}."


def rule(event: Event, rules: Rules) -> str | None:
    heading = _HEADINGS.get(event.kind) or _HEADINGS.get(event.type)
    paragraph = dict(in_full(rules)).get(
        "Stuck" if heading == "Stalemate" and rules.game != Game.SPIT else heading or ""
    )
    return paragraph and f"The rule: {paragraph}"
