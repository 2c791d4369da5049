"""What the screens that show the table share."""

from referee.present.viewer import Viewer
from referee.present.views.blocks import Button, Camera, Handle
from referee.present.views.commands import command
from referee.session.sources import Own


def has_picture(viewer: Viewer) -> bool:
    """A phone that has joined a computer sees only what its own camera does."""
    return not viewer.client.is_remote or (viewer.is_camera and viewer.desk.sources.chosen == Own.PHONE)


def camera(viewer: Viewer, handles: tuple[Handle, ...] = ()) -> Camera:
    session = viewer.desk.session
    return Camera(session.snapshot.is_mirrored, session.stream.is_upside_down, handles) if session else Camera()


def use_own_camera(viewer: Viewer) -> None:
    """Before a session starts. A phone that is being the camera expects its own pictures to be watched."""
    sources = viewer.desk.sources
    if viewer.is_camera and sources.is_live and sources.chosen != Own.PHONE:
        sources.choose(Own.PHONE)


def mute_button(viewer: Viewer, *, icon_only: bool = True) -> Button:
    """Every screen accepts its command."""
    if viewer.is_muted:
        return Button("Unmute", command("mute"), "muted", "chosen", icon_only)
    return Button("Mute", command("mute"), "sound", "quiet" if icon_only else "plain", icon_only)
