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
from referee.coaching.lessons import AFTERWARDS, FOREWORD, Lesson, Step, lessons, pile_taken, slapped_first
from referee.coaching.tutor import Progress
from referee.judging.events import Event, EventType
from referee.match.state import Call
from referee.present.announcements import Kind, announce, ends_countdown
from referee.present.status import while_playing
from referee.present.words import who
from referee.rules.cards import Player
from referee.session.kinds import Practice
from referee.session.snapshot import Snapshot

_NOT_YET = "Play on. I will show you when the chance comes."
_ONLY_READ = FOREWORD + AFTERWARDS
_READING_S = 12.0  # a foreword turns its own page, since the learner's hands are full of cards


class Tutorial(Page):
    def enter(self) -> None:
        app = self.app
        self._lessons = lessons(app.rules)
        self._progress = Progress(Step.DEAL, frozenset(), True)
        self._read = set[Step]()  # of the lessons that the camera cannot tick off
        self._reading_s = 0.0
        self._slap: Event | None = None
        self._count: Event | None = None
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
        return steps.index(self._step) if self._browsed is None else self._browsed

    @property
    def _step(self) -> Step | None:
        """The foreword gives way as soon as play starts, and the rest wait until it is over."""
        step, done = self._progress.step, self._progress.done
        told = AFTERWARDS if step is None else () if done & {Step.SPIT, Step.PLAY} else FOREWORD
        return next((one.step for one in self._lessons if one.step in told and one.step not in self._read), step)

    @property
    def _forewords(self) -> int:
        """They have no number and no tick."""
        return sum(one.step in FOREWORD for one in self._lessons)

    def build(self) -> Widget:
        app, lesson, cramped, wide = self.app, self.lesson, theme.is_cramped(), theme.shape() == Shape.WIDE
        self._animation = Animation(lesson.example) if lesson else None
        self._picture, self._status = TablePicture(app.settings.names), StatusBar(*((48, 14) if cramped else (60, 17)))
        done = [one.step in self._progress.done | self._read for one in self._lessons[self._forewords :]]
        ticks = sized(Steps(done, self._number - self._forewords), 26 if len(done) < 10 else 19 if cramped else 23)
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
            if self._browsed is None and self._step in FOREWORD:
                self._reading_s += seconds
                if self._reading_s > _READING_S:
                    self._next()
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
        before, step, had_picture = self._progress, self._step, self._has_picture
        self._progress, self._has_picture = progress, has_picture
        if self._step != step or not had_picture:
            self._browsed = None
        if progress.done - before.done:
            self.app.announcer.say("", STEP_DONE)
        self._present()

    def _present(self) -> None:
        lesson = self.lesson
        if lesson and self._has_picture and self._is_due(lesson) and lesson.step not in self._read_out:
            self._read_out.add(lesson.step)
            self.app.announcer.say(lesson.text)
        self.rebuild()

    def _is_due(self, lesson: Lesson) -> bool:
        return self._progress.is_due or lesson.step in _ONLY_READ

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
        self._follow_the_ending(call.event)

    def _follow_the_ending(self, event: Event) -> None:
        if event.type == EventType.SLAP:
            self._slap, self._count = event, None
        elif event.type == EventType.COUNT and event.deals:
            self._count = event
        elif event.type == EventType.SPIT and self._count and not self._read.issuperset(AFTERWARDS):
            self._read.update(AFTERWARDS)  # they have dealt again and are playing
        else:
            return
        self.rebuild()

    def _outcome(self, step: Step) -> str | None:
        """How that step came out at this table."""
        names, slap, count = self.app.settings.names, self._slap, self._count
        if step == Step.FIRST and slap and slap.player:
            return f"{slapped_first(who(names, slap.player), slap)}."
        if step == Step.FIRST and slap:
            return "That one was too close to call."
        if step == Step.FIRST and count and count.player:
            return f"{who(names, count.player)} takes {pile_taken(count, count.player)}."
        if step == Step.TAKE and count:
            return "\n".join(f"{who(names, player)} takes {pile_taken(count, player)}." for player in Player)
        if step == Step.DEAL_AGAIN and count and count.deals:
            return "\n".join(f"{who(names, player)} deals {count.deals[player]}." for player in Player)
        return None

    def _card(self, lesson: Lesson) -> Widget:
        cramped, waiting = theme.is_cramped(), self._browsed is None and not self._is_due(lesson)
        alone = "With a camera on the table, I tick off each step as you do it."
        note = alone if not self._has_picture else _NOT_YET if waiting else None
        if lesson.step in _ONLY_READ:
            note = self._outcome(lesson.step)
        number = "" if lesson.step in FOREWORD else f"{self._number - self._forewords + 1}. "
        words = column(
            Text(number + lesson.title, 19 if cramped else 26, bold=True),
            Text(lesson.text, 15 if cramped else 18),
            Text(note, 14 if cramped else 16, theme.GOLD) if note else None,
            gap=4 if cramped else 8,
        )
        return panel(words, self._animation, fills=True, pad=12 if cramped else 16, gap=8)

    def _finished(self) -> Widget:
        seen = self._progress.done.union(_ONLY_READ)
        missed = [one.title for one in self._lessons if one.step not in seen and self._has_picture]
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
        if self._has_picture and self._browsed is None and self.lesson.step not in _ONLY_READ:
            return row(previous, PushButton("Skip", partial(self._skip, self.lesson.step), "right"), gap=8)
        return row(previous, PushButton("Next", self._next, "right", Look.PRIMARY), gap=8)

    def _play(self) -> None:
        self.app.go_home()
        self.app.show(Players(self.app))

    def _next(self) -> None:
        number, lesson = self._number, self.lesson
        follows_camera = self._has_picture and self._browsed is None
        if lesson and lesson.step in _ONLY_READ and lesson.step == self._step:
            self._read.add(lesson.step)
            self._reading_s = 0
        if follows_camera:
            self._present()
        else:
            self._browse(number + 1)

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
