"""What the referee can and cannot see, in a line or two."""

from referee.coaching.framing import Trouble
from referee.present.views.blocks import Status
from referee.session.snapshot import Snapshot

_STRAINING = "Reading less often"


def _broken(snapshot: Snapshot, trouble: str | None) -> Status | None:
    if snapshot.failure:
        return Status("warning", "bad", "I have stopped", snapshot.failure)
    if trouble:
        return Status("no_camera", "bad", "No picture", f"{trouble} I will carry on when it is back.")
    return Status("camera", "plain", "Starting the camera") if snapshot.advice is None else None


def while_setting_up(snapshot: Snapshot, trouble: str | None) -> Status:
    advice = snapshot.advice
    if (broken := _broken(snapshot, trouble)) or advice is None:
        return broken or Status("camera", "plain", "")
    mirror = " The picture was mirrored, so I have turned it back." * snapshot.is_mirrored
    if advice.trouble:
        return Status("warning", "plain", advice.headline, advice.detail + mirror)
    return Status("ready", "good", advice.headline, advice.detail + mirror)


def while_playing(
    snapshot: Snapshot, trouble: str | None, *, paused: bool = False, correctable: bool = True, straining: bool = False
) -> Status:
    if snapshot.has_ended:
        return Status("movie", "plain", "The video has ended")
    if broken := _broken(snapshot, trouble):
        return broken
    if paused:
        return Status("pause", "plain", "Paused", "I make no calls until you resume.")
    advice = snapshot.advice
    if advice and (advice.trouble == Trouble.DARK or (advice.trouble == Trouble.NO_CARDS and snapshot.is_following)):
        return Status("unseen", "bad", "I cannot see the table", advice.detail)
    is_hindered = advice and advice.trouble in (Trouble.GLARE, Trouble.FAR, Trouble.STEEP, Trouble.CUT_OFF)
    if straining and snapshot.is_jumpy:
        return Status("slow", "bad", _STRAINING, "This device is short of time, so I am holding my calls.")
    if straining:
        also = f" {advice.headline}. {advice.detail}" if advice and is_hindered else ""
        return Status("slow", "plain", _STRAINING, f"This device is short of time, so I may miss a quick card.{also}")
    if snapshot.is_jumpy:
        return Status("unseen", "bad", "I cannot see well", "The picture is jumping, so I am holding my calls.")
    if advice and is_hindered:
        return Status("warning", "plain", advice.headline, advice.detail)
    if snapshot.is_following:
        return Status("ready", "good", "Watching", "Tap a card if I have it wrong." * correctable)
    return Status("unseen", "plain", "Waiting for the cards", "I make no calls until I can see the layout.")
