"""The QR code that a phone scans to join a computer."""

from collections.abc import Callable

from referee.present.pictures import qr_code
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Item, Text, buttons, some
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.session.sources import Own

STEPS = (
    "Put the phone on the same Wi-Fi as this computer.",
    "Scan the code with its camera, and open the link.",
    'Choose "Be the camera". A second phone can be a scoreboard.',
)
WARNING = (
    "The browser will warn that the connection is not private, because this computer made its own certificate. "
    "Nothing leaves your network."
)
WAYS_PAST = (
    ("Android", 'Tap "Advanced", then "Proceed".'),
    ("iPhone or iPad", 'Tap "Show Details", then "visit this website".'),
)
NO_PHONE_YET = (
    "No phone has arrived yet. If the link does not open, let Python through this computer's firewall (on Windows, "
    "also mark the Wi-Fi as a private network), and check that the phone is not on a guest network or a VPN."
)


def can_pair(viewer: Viewer) -> bool:
    return viewer.desk.host.can_serve_phones and not viewer.client.is_remote


class Pairing(Screen):
    """With no `paired`, it only invites a scoreboard, and the camera stays as it is."""

    is_sheet = True

    def __init__(self, viewer: Viewer, paired: Callable[[], object] | None = None) -> None:
        super().__init__(viewer)
        sources = self.desk.sources
        self._phones = sources.phones = sources.phones or self.desk.host.serve_phones(self.desk)
        self._paired, self._code = paired, qr_code(self._phones.code())

    def stamp(self) -> object:
        return self._phones.is_unreached

    def view(self) -> View:
        words = some(
            Text(NO_PHONE_YET, tone="bad") if self._phones.is_unreached else None,
            *(Text(f"{number}. {step}") for number, step in enumerate(STEPS, start=1)),
            Text(WARNING, "small", "warn"),
            *(Item(system, way) for system, way in WAYS_PAST),
        )
        can_stop = self._paired or self.desk.sources.chosen != Own.PHONE
        footer = buttons(
            Button("Stop sharing", command("stop"), "close") if can_stop else None,
            Button("Done", command("back"), look="primary"),
        )
        return View("Use a phone", ((self._code, Text(self._phones.url, "small", "soft", True)), words), footer)

    def tick(self) -> None:
        if self._paired and self._phones.has_camera and self.desk.sources.chosen != Own.PHONE:
            self.desk.sources.choose(Own.PHONE)
            self.do_back()
            self._paired()

    def do_stop(self) -> None:
        was_the_camera = self.desk.sources.chosen == Own.PHONE
        self.desk.sources.stop_serving()
        self.do_back()
        if was_the_camera and self._paired:
            self._paired()
