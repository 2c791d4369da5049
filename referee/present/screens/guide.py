"""Where to put the camera."""

from referee.present.pictures import placement
from referee.present.viewer import Screen
from referee.present.views.blocks import Button, Text
from referee.present.views.commands import command
from referee.present.views.window import View

_BESIDE = (
    "Stand the phone or tablet on a box, so that its front camera is about 45\xa0cm (18\xa0in) above the table. "
    "Lean it forward, with its screen towards the cards."
)
_ABOVE = (
    "Fix a phone 60 to 80\xa0cm (about 2\xa0ft) above the cards, looking down. A shelf or a lamp's arm will do. "
    "You will hear the calls."
)
_ALWAYS = "Either way, show both rows and the middle, and keep lamps from glaring off the cards."


class Guide(Screen):
    is_sheet = True

    def enter(self) -> None:
        self.desk.settings.has_seen_guide = True
        self.desk.save_settings()

    def view(self) -> View:
        beside = placement(overhead=False), Text("At the side", "heading"), Text(_BESIDE, tone="soft")
        above = placement(overhead=True), Text("Overhead", "heading"), Text(_ABOVE, tone="soft"), Text(_ALWAYS)
        done = Button("Got it", command("back"), "check", "primary")
        return View("Where to put the camera", (beside, above), (done,))
