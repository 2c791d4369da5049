"""Counts and times as people write them, in messages and on screens."""


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def about(is_estimate: bool | None) -> str:
    """It goes before a count."""
    return "about " if is_estimate else ""


def clock(t: float) -> str:
    minutes, tenths = divmod(round(max(t, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
