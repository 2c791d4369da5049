"""Words about storage, for the app and the terminal."""

from referee.judging.events import counted
from referee.match.store.archive import Imported
from referee.match.store.clips import Clip
from referee.match.store.shelf import MB
from referee.present.outcome import versus
from referee.present.records import matches
from referee.storage import Usage


def amount(size: float) -> str:
    """Of bytes."""
    if size >= 999.5 * MB:
        return f"{size / MB / 1000:,.1f} GB".replace(".0 ", " ")
    return f"{size / MB:.0f} MB" if size >= 9.95 * MB or not size else f"{max(size / MB, 0.1):.1f} MB"


def players(usage: Usage) -> str:
    return versus(usage.match._names_now())


def room_taken(usage: Usage) -> str:
    starred = sum(clip.starred for clip in usage.clips)
    replays = counted(len(usage.clips), "replay") + f" ({starred} starred)" * bool(starred)
    parts = [amount(usage.size), replays if usage.clips else "no replays"] if usage.size else ["Calls only"]
    return " · ".join([*parts, f"{usage.match.started.day} {usage.match.started:%b %Y, %H:%M}"])


def imported(result: Imported) -> list[str]:
    def were(numbers: list[int]) -> str:
        return f"{matches(len(numbers))} {'was' if len(numbers) == 1 else 'were'}"

    lines = [
        (result.added, f"{were(result.added)} added."),
        (result.updated, f"{were(result.updated)} brought up to date."),
        (result.unchanged, f"{were(result.unchanged)} here already."),
        (result.differing, f"{were(result.differing)} changed on both devices. This device's version is kept."),
    ]
    return [line for numbers, line in lines if numbers] or ["The file holds no matches."]


def wrong_call(clip: Clip | None, *, corrected: bool, observed: bool) -> str:
    """What its file shows, so that the players can decide whether to send it."""
    seconds = max(round(clip.times[-1] - clip.times[0]), 1) if clip else 0
    filmed = f"{seconds} s of video{' with sound' * bool(clip.sound)}" if clip else ""
    held = [filmed, "the cards as they were read" * observed, "the rules", "the calls", "your correction" * corrected]
    *most, last = filter(None, held)
    sentences = [
        f"Nothing has been sent. The file holds {', '.join(most)} and {last}, but no names.",
        "The video shows all that the camera saw, people included." if clip else "",
        "Attach it to a bug report where you got Spit Referee, and it becomes a test of the referee." * observed,
        "What was read is no longer kept, so the call cannot be judged again from it." * (not observed),
        "To say what should have been called, correct the call and save it again." * (not corrected),
    ]
    return " ".join(filter(None, sentences))
