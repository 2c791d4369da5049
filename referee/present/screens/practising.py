"""What the lessons, the drills and the time trial share: the camera, and words that are seen whole and spoken."""

from collections.abc import Iterator
from contextlib import contextmanager

from referee.coaching.activity import Activity
from referee.coaching.framing import Trouble
from referee.errors import RefereeError
from referee.present.announcements import Announcement
from referee.present.overlays import for_a_learner
from referee.present.screens.calling import call_out, fall_silent
from referee.present.screens.choosing import Choosing
from referee.present.screens.watching import camera, has_picture, mute_button, use_own_camera
from referee.present.status import while_playing
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Block, Button, Text, some
from referee.present.views.commands import command
from referee.present.views.cues import Aside
from referee.present.views.shapes import Drawing, Overlay
from referee.present.views.window import View
from referee.rules.house import Game, Rules
from referee.session.desk import Desk
from referee.session.practice import Onlooker, Practice
from referee.session.refereeing import Refereeing
from referee.session.snapshot import Snapshot
from referee.store import learning
from referee.store.learning import Learning

SOURCE_BUTTON = Button("Source", command("source"), "switch", "quiet", icon_only=True)
SIT_BACK = "Sit back a little. I cannot see the cards."
_HINDERS = {
    Trouble.DARK: "Too dark. Turn on a light.",
    Trouble.FAR: "Bring the camera closer, until the cards fill the picture.",
    Trouble.STEEP: "Raise the camera. From this low, hands hide the cards.",
    Trouble.GLARE: "There is glare. Move the lamp or the camera a little.",
}


def learnt(desk: Desk) -> Learning:
    try:
        return learning.load(desk.store.database)
    except RefereeError:  # Home has said what is wrong with the store
        return Learning()


@contextmanager
def remembering(desk: Desk) -> Iterator[Learning]:
    """What is changed is saved. A store that refuses stops no lesson."""
    yield (known := learnt(desk))
    try:
        learning.save(desk.store.database, known)
    except RefereeError as error:
        desk.warn(str(error))


class Practising(Screen):
    has_a_demo = False

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._session: Practice | None = None
        self._activity: Activity | None = None
        self._said = ""

    def closed(self) -> None:
        is_last = not any(isinstance(screen, Practising) for screen in self.viewer.screens)
        if is_last and isinstance(self.desk.session, Practice | None):
            self.desk.put_away()
        fall_silent(self.viewer)

    def overlay(self) -> Overlay | None:
        return for_a_learner(self._snapshot)

    def do_source(self) -> None:
        self.viewer.open(Choosing(self.viewer, self._change_source, has_demo=self.has_a_demo, once=True))

    def _begin(self) -> None:
        raise NotImplementedError

    def _change_source(self) -> None:
        self.desk.run(None)
        self._begin()

    def _run(self, rules: Rules, activity: Activity, onlooker: Onlooker | None = None) -> None:
        """In the practice that is running, if there is one."""
        session, self._session, self._activity = self.desk.session, None, activity
        if isinstance(session, Refereeing):  # another device's match comes first
            return
        if self.desk.sources.is_demo and not self.has_a_demo:
            self.desk.put_away()
        elif isinstance(session, Practice) and session.is_running and session.rules == rules:
            self._session = session
            session.turn_to(activity, onlooker)
            return
        self.desk.run(None)
        use_own_camera(self.viewer)
        try:
            self._session = Practice(self.desk.sources.origin(), rules, activity, onlooker)
        except RefereeError as error:
            self.viewer.tell(str(error))
        self.desk.run(self._session)

    @property
    def _is_current(self) -> bool:
        """Its activity is the one that the camera follows."""
        return bool(self._session and self._session is self.desk.session and self._session.activity is self._activity)

    @property
    def _snapshot(self) -> Snapshot:
        return self._session.snapshot if self._session and self._is_current else Snapshot()

    @property
    def _is_watching(self) -> bool:
        return self._snapshot.picture is not None

    @property
    def _is_in_front(self) -> bool:
        return self.viewer.screen is self and self.viewer.sheet is None

    def _hold_a_video(self, is_held: bool) -> None:
        """A camera's learner can wait for the screen, and a video's cannot."""
        if self._session and not self.desk.sources.is_live:
            self._session.hold(self, is_held and self._is_current)

    def _speak(self, words: str) -> None:
        """Once, however often it is asked. An instruction is spoken in full, however little the referee is to say."""
        if words and words != self._said:
            self.viewer.cues.append(Aside(words))
        self._said = words

    def _call(self, said: Announcement | None) -> None:
        if said:
            call_out(self.viewer, said)

    def _hindrance(self) -> str | None:
        """Why the camera cannot follow, in a line or two."""
        snapshot = self._snapshot
        if isinstance(self.desk.session, Refereeing):
            return "A match has the camera."
        if not self._is_watching:
            return snapshot.failure or self.desk.sources.trouble
        if snapshot.has_ended:
            return "The video has ended."
        if snapshot.is_hidden:
            return SIT_BACK
        return _HINDERS.get(snapshot.advice.trouble) if snapshot.advice and snapshot.advice.trouble else None

    def _watching_stamp(self) -> object:
        return (
            self._is_watching,
            self._hindrance(),
            self._snapshot.failure,
            self.desk.sources.trouble,
            camera(self.viewer),
        )

    def _laid_out(
        self,
        title: str,
        words: tuple[Block, ...],
        picture: Drawing,
        footer: tuple[Button, ...],
        corner: Button = SOURCE_BUTTON,
        top: tuple[Block, ...] = (),
    ) -> View:
        """The picture lies beside the camera's, or in its place, and both give way to the words."""
        snapshot, trouble = self._snapshot, self.desk.sources.trouble
        is_broken = self._is_watching and (snapshot.failure or trouble)
        shows_table = self._is_watching and has_picture(self.viewer) and not is_broken
        return View(
            title,
            (words,),
            footer,
            (mute_button(self.viewer), corner),
            top,
            stage=camera(self.viewer) if shows_table else None,
            inset=picture,
            status=while_playing(snapshot, trouble, correctable=False) if is_broken else None,
        )


def worded(heading: str | None, text: str | None, note: str | None) -> tuple[Block, ...]:
    return some(
        Text(heading, "heading") if heading else None,
        Text(text) if text else None,
        Text(note, "small", "warn") if note else None,
    )


def rules_for_a_row(desk: Desk) -> Rules:
    """The drills and the time trial are of Spit, whichever game was last chosen."""
    return desk.settings.rules.with_rule("game", Game.SPIT)
