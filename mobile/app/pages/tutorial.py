"""Lessons, drawn over the real table. With no camera there are still the examples."""

from __future__ import annotations

from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.choosing import SourceChooser
from mobile.app.pages.guide import Guide
from mobile.app.pages.players import Players
from mobile.app.pages.reference import reference_button
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, layered, panel, row, scrolling, sized
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.picture import TablePicture
from mobile.app.widgets.status import StatusBar
from mobile.app.widgets.tables import Animation, Steps
from mobile.app.widgets.text import Icon, Text
from mobile.sound.chimes import STEP_DONE
from mobile.status import while_playing
from referee.coaching.lessons import Lesson, Step, lessons
from referee.coaching.tutor import Progress
from referee.match.state import Call
from referee.present.announcements import Kind, announce, ends_countdown
from referee.session.kinds import Practice
from referee.session.snapshot import Snapshot

_NOT_YET = "Play on. I will show you when the chance comes."


class Tutorial(Page):
    def enter(self) -> None:
        app = self.app
        self._lessons = lessons(app.rules)
        self._progress = Progress(self._lessons[0].step, frozenset(), True)
        self._browsed: int | None = None  # a lesson that the learner has turned to, ahead of the camera or behind
        self._has_picture = False
        self._read_out = set[Step]()
        app.run_session(None)
        app.attempt(self._watch)

    @property
    def lesson(self) -> Lesson | None:
        return self._lessons[self._number] if self._number < len(self._lessons) else None

    @property
    def _number(self) -> int:
        steps = [*(lesson.step for lesson in self._lessons), None]
        return steps.index(self._progress.step) if self._browsed is None else self._browsed

    def build(self) -> Widget:
        app, lesson, cramped, wide = self.app, self.lesson, theme.is_cramped(), theme.shape() == Shape.WIDE
        self._animation = Animation(lesson.example) if lesson else None
        self._picture, self._status = TablePicture(app.settings.names), StatusBar(*((48, 14) if cramped else (60, 17)))
        ticks = sized(Steps([one.step in self._progress.done for one in self._lessons], self._number), 26)
        card = self._card(lesson) if lesson else self._finished()
        teaching = column(ticks, card, self._buttons(), fills=True, gap=8)
        source = PushButton(
            "Source",
            lambda: app.open_sheet(SourceChooser(app, self._restart)),
            "switch",
            height=theme.TOUCH,
            icon_only=True,
        )
        guide = PushButton("Placement", lambda: app.open_sheet(Guide(app)), "help", height=theme.TOUCH, icon_only=True)
        corner = row(source, guide, reference_button(app), gap=6, width=212)
        if not self._has_picture:
            return self.framed("Learn", centred(teaching, 760), corner=corner)
        table = layered(column(self._picture, self._status, fills=True, gap=6), app.take_banner())
        if wide:
            teaching.size_hint_x, teaching.width = None, dp(300 if cramped else 400)
            return self.framed("Learn", row(table, teaching, fills=True, gap=16), corner=corner)
        teaching.size_hint_y = 1.45 if cramped else 0.95
        return self.framed("Learn", column(table, teaching, fills=True, gap=8), corner=corner)

    def tick(self, seconds: float) -> None:
        snapshot = self.app.session.snapshot if self.app.session else Snapshot()
        progress, has_picture = snapshot.progress or self._progress, snapshot.picture is not None
        if (progress, has_picture) != (self._progress, self._has_picture):
            self._advance(progress, has_picture)
        if has_picture:
            self._picture.follow(snapshot)
            self._status.show(while_playing(snapshot, self.app.sources.trouble, correctable=False))
        if self._animation:
            self._animation.tick(seconds)

    def _watch(self) -> None:
        session = Practice(self.app.sources.origin(), self.app.rules)
        session.listeners.append(lambda call: self.app.on_interface(partial(self._heard, call)))
        self.app.run_session(session)

    def _restart(self) -> None:
        self.enter()
        self.rebuild()

    def _advance(self, progress: Progress, has_picture: bool) -> None:
        before, is_new = self._progress, progress.step != self._progress.step or not self._has_picture
        self._progress, self._has_picture = progress, has_picture
        if is_new:
            self._browsed = None
        if progress.done - before.done:
            self.app.announcer.say("", STEP_DONE)
        if (lesson := self.lesson) and progress.is_due and lesson.step not in self._read_out:
            self._read_out.add(lesson.step)
            self.app.announcer.say(lesson.text)
        self.rebuild()

    def _heard(self, call: Call) -> None:
        app = self.app
        if app.page is not self:
            return
        if ends_countdown(call.event):
            app.announcer.stop_counting()
        said = announce(call.event, app.settings.names, app.rules, coached=True)
        if said and said.kind != Kind.COUNT:
            app.announcer.announce(said)
            app.banner.show(said)

    def _card(self, lesson: Lesson) -> Widget:
        cramped, waiting = theme.is_cramped(), self._browsed is None and not self._progress.is_due
        alone = "With a camera on the table, I tick off each step as you do it."
        note = alone if not self._has_picture else _NOT_YET if waiting else None
        words = column(
            Text(f"{self._number + 1}. {lesson.title}", 19 if cramped else 26, bold=True),
            Text(lesson.text, 15 if cramped else 18),
            Text(note, 14 if cramped else 16, theme.GOLD) if note else None,
            gap=4 if cramped else 8,
        )
        return panel(words, self._animation, fills=True, pad=12 if cramped else 16, gap=8)

    def _finished(self) -> Widget:
        missed = [one.title for one in self._lessons if one.step not in self._progress.done and self._has_picture]
        unseen = Text(
            f"Not seen this round: {', '.join(missed).lower()}. Tap Previous for the examples.",
            colour=theme.SOFT,
            align="center",
        )
        words = column(
            Icon("learn", 72, theme.GOLD),
            Text("You know the game!", 26, bold=True, align="center"),
            Text("Coach mode can go on showing your moves in a real match.", 17, align="center"),
            unseen if missed else None,
            pad=(0, 20),
        )
        return panel(scrolling(words), fills=True)

    def _buttons(self) -> Widget:
        number = self._number
        previous = PushButton("Previous", partial(self._browse, number - 1), "left") if number else None
        if self.lesson is None:
            return row(previous, PushButton("Play", self._play, "play", Look.PRIMARY), gap=8)
        if self._has_picture and self._browsed is None:
            return row(previous, PushButton("Skip", partial(self._skip, self.lesson.step), "right"), gap=8)
        return row(previous, PushButton("Next", partial(self._browse, number + 1), "right", Look.PRIMARY), gap=8)

    def _play(self) -> None:
        self.app.go_home()
        self.app.show(Players(self.app))

    def _browse(self, number: int) -> None:
        self._browsed = None
        self._browsed = None if self._has_picture and number == self._number else number
        self.rebuild()

    def _skip(self, step: Step) -> None:
        session = self.app.session
        if isinstance(session, Practice) and not (session.snapshot.has_ended or self.app.sources.trouble):
            session.skip(step)
        else:
            self._browse(self._number + 1)
