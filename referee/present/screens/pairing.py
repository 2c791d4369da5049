"""The QR code that a phone scans to join a computer."""

from collections.abc import Callable

from referee.present.pictures import qr_code
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Choice, Item, Text, buttons, some
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.session.sources import Own

STEPS = (
    "Put the phone on the same Wi-Fi as this computer.",
    "Scan the code with its camera, and open the link.",
    'Choose "Be the camera". Another phone of yours can be a scoreboard.',
)
FOR_THE_OWNER = "This code is for your own phones. It opens the whole app, and can delete your matches."
FOR_A_GUEST = "This code shows only the score and the calls, so anyone may have it."
_GUESTS_STEPS = "Put the phone on the same Wi-Fi as the computer.", STEPS[1]
_WHOSE = (False, "My own phone"), (True, "A guest's scoreboard")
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
    """With no `paired`, it starts on a guest's code, and the camera stays as it is. A phone shows only that code."""

    is_sheet = True

    def __init__(self, viewer: Viewer, paired: Callable[[], object] | None = None) -> None:
        super().__init__(viewer)
        self._phones, self._paired = self.desk.serve_phones(), paired
        self.do_whose(paired is None)

    def stamp(self) -> object:
        return self._phones.is_unreached

    def view(self) -> View:
        is_remote, steps = self.viewer.client.is_remote, _GUESTS_STEPS if self._is_for_guest else STEPS
        link = some(
            self._code,
            None if is_remote else Choice(_WHOSE, self._is_for_guest, command("whose")),
            Text(self._url, "small", "soft", True),
        )
        words = some(
            Text(FOR_A_GUEST) if self._is_for_guest else Text(FOR_THE_OWNER, tone="warn"),
            Text(NO_PHONE_YET, tone="bad") if self._phones.is_unreached else None,
            *(Text(f"{number}. {step}") for number, step in enumerate(steps, start=1)),
            Text(WARNING, "small", "warn"),
            *(Item(system, way) for system, way in WAYS_PAST),
        )
        can_stop = not is_remote and (self._paired or self.desk.sources.chosen != Own.PHONE)
        footer = buttons(
            Button("Stop sharing", command("stop"), "close") if can_stop else None,
            Button("Done", command("back"), look="primary"),
        )
        return View("Invite a guest" if is_remote else "Use a phone", (link, words), footer)

    def tick(self) -> None:
        if self._paired and self._phones.has_camera and self.desk.sources.chosen != Own.PHONE:
            self.desk.sources.choose(Own.PHONE)
            self.do_back()
            self._paired()

    def do_whose(self, is_for_guest: bool) -> None:
        self._is_for_guest, self._url = is_for_guest, self._phones.scoreboard_url if is_for_guest else self._phones.url
        self._code = qr_code(self._phones.code(self._url))

    def do_stop(self) -> None:
        was_the_camera = self.desk.sources.chosen == Own.PHONE
        self.desk.sources.stop_serving()
        self.do_back()
        if was_the_camera and self._paired:
            self._paired()
