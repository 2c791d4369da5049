"""Lessons, drawn over the real table. With no camera there are still the examples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from referee.coaching.dealing import Doubt
from referee.coaching.lessons import AFTERWARDS, FOREWORD, Lesson, Step, lessons
from referee.coaching.tutor import Progress, Tutor
from referee.judging.events import Event, EventType, Notice
from referee.match.state import Call
from referee.present import practice_words as words
from referee.present.announcements import is_count_in
from referee.present.lesson_pictures import animation, ticks
from referee.present.overlays import for_a_learner
from referee.present.practice_ending import Ending
from referee.present.reference import NAMES
from referee.present.screens.calling import stop_counting_at
from referee.present.screens.contents import Contents, lesson_items
from referee.present.screens.guide import Guide
from referee.present.screens.players import Players
from referee.present.screens.practising import SIT_BACK, Practising, learnt, remembering, worded
from referee.present.screens.reference import Reference
from referee.present.screens.trial import Trial
from referee.present.viewer import Viewer
from referee.present.views.blocks import Button, Text, buttons, panel, some
from referee.present.views.commands import command
from referee.present.views.cues import Aside
from referee.present.views.shapes import Drawing, Overlay
from referee.present.views.window import View
from referee.present.words import written
from referee.rules.house import Game

_READING_S = 12.0  # a foreword turns its own page, since the learner's hands are full of cards
_NO_CAMERA = "With a camera on the table, I tick off each step as you do it."
_NOT_YET = "Play on. I will show you when the chance comes."
_NO_ROUND = "Deal and start a round. I will show you when the chance comes."
_CONTENTS = Button("All lessons", command("contents"), "list", "quiet", icon_only=True)


class Tutorial(Practising):
    has_a_demo = True

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._read = set[Step | None]()  # of the forewords
        self._prepare()

    def _prepare(self) -> None:
        """The demo's ticks are not the learner's, so they start from none and are not kept."""
        self._rules, self._is_demo, known = self.desk.rules, self.desk.sources.is_demo, learnt(self.desk)
        self._lessons = lessons(self._rules, is_alone=known.is_alone and not self._is_demo)
        self._steps = [lesson.step for lesson in self._lessons if lesson.step not in FOREWORD]
        done, skipped = (
            [step for step in self._steps if step in steps.get(self._rules.game, ()) and not self._is_demo]
            for steps in (known.done, known.skipped)
        )
        self._tutor = Tutor(self._rules, done, skipped, is_alone=known.is_alone and not self._is_demo)
        self._progress, self._ending = self._tutor.progress, Ending()
        self._read.update(FOREWORD if done or skipped else ())
        self._read_out = set[tuple[Step, str]]()
        self._reading_since, self._was_watching = 0.0, False
        self._browsed: int | None = None  # a lesson that the learner has turned to, ahead of the camera or behind
        self._count_in: Event | None = None

    def enter(self) -> None:
        if not self._is_current:
            self._change_source()

    def closed(self) -> None:
        self._keep(self._tutor.progress)
        super().closed()

    def stamp(self) -> object:
        return self._progress, self._number, self._ending, self._watching_stamp()

    def view(self) -> View:
        name = NAMES[self._rules.game]
        title = name if self._rules.game == Game.CALIFORNIA else f"Learn {name}"  # a small phone has room for no more
        previous = Button("Previous", command("previous"), "left") if self._number else None
        if (lesson := self._lesson) is None:
            return self._finished(title, previous)
        number = "" if lesson.step in FOREWORD else f"{self._steps.index(lesson.step) + 1}. "
        return self._laid_out(
            title,
            worded(number + lesson.title, lesson.text, self._note(lesson)),
            animation(lesson.example, f"An example: {lesson.title}"),
            buttons(previous, *self._onward(lesson)),
            _CONTENTS,
            (self._ticks(),),
        )

    def overlay(self) -> Overlay | None:
        return for_a_learner(self._snapshot, None if self._progress.is_alone else self.desk.settings.names)

    def tick(self) -> None:
        before, step, watched_s = self._progress, self._step, self._snapshot.watched_s
        was_watching, self._was_watching = self._was_watching, self._is_watching
        self._progress = self._tutor.progress
        if self._progress.is_alone != before.is_alone:
            self._lessons = lessons(self._rules, is_alone=self._progress.is_alone)
        if self._progress.done - before.done:
            self.viewer.cues.append(Aside("", "step_done"))
        if (self._progress.done, self._progress.skipped) != (before.done, before.skipped):
            self._keep(self._progress)
        if not (was_watching and self._browsed is None and step in FOREWORD and self._is_in_front):
            self._reading_since = watched_s
        elif watched_s > self._reading_since + _READING_S:
            self._finish_reading(step)
        if self._step != step or (self._is_watching and not was_watching):
            self._browsed = None
            self.start_afresh()
        self._hold_a_video(self._step is None and self._progress.is_alone)
        if self._is_in_front:
            self._read_aloud()
        if self._count_in and not self._holds_the_count_in:
            self._call(words.to_two(self._count_in, self.desk.settings.names, self._rules))
            self._count_in = None

    def hear(self, call: Call) -> None:
        event, is_alone = call.event, self._tutor.progress.is_alone
        if not self._is_current or event.kind == Notice.QUESTION:  # a practice keeps no score
            return
        stop_counting_at(self.viewer, event)
        self._count_in = event if is_count_in(event) else None
        if is_alone:
            self._call(words.to_one(event, self._rules))
        elif not self._count_in and event.type != EventType.COUNT:  # the lessons go through it step by step
            self._call(words.to_two(event, self.desk.settings.names, self._rules))
        if event.type == EventType.ROUND_END:
            self._ending = Ending(event.t if is_alone else None)
        elif event.type == EventType.SLAP:
            self._ending = replace(self._ending, slap=event)
            self.viewer.banner = None if is_alone else self.viewer.banner  # it still says to slap
        elif event.type == EventType.COUNT and event.deals:
            self._ending = replace(self._ending, count=event)

    def do_next(self) -> None:
        number, step, follows_camera = self._number, self._step, self._follows_camera
        if step in FOREWORD and self._lesson and self._lesson.step == step:
            self._finish_reading(step)
        if not (follows_camera and step in FOREWORD):
            self._browse(number + 1)
        self.start_afresh()

    def do_previous(self) -> None:
        self._browse(self._number - 1)

    def do_skip(self) -> None:
        if self._lesson:
            self._change(partial(self._tutor.skip, self._lesson.step))

    def do_confirm(self) -> None:
        self._change(self._tutor.confirm)

    def do_alone(self) -> None:
        with remembering(self.desk) as known:
            known.is_alone = True
        self._change(self._tutor.go_on_alone)

    def do_try(self) -> None:
        if self._lesson:
            self.do_lesson(self._lesson.step)

    def do_lesson(self, step: str) -> None:
        """The camera takes up one that is not done. Any other is only shown."""
        self.viewer.close_sheet()
        self._read.update(FOREWORD)
        self._browsed = [lesson.step for lesson in self._lessons].index(Step(step))
        if self._can_tick and step in self._steps and step not in self._progress.done:
            self._browsed = None
            self._change(partial(self._tutor.reopen, Step(step)))
        self.start_afresh()

    def do_contents(self) -> None:
        self.viewer.open(Contents(self, self._lessons, self._progress))

    def do_afresh(self) -> None:
        self.viewer.close_sheet()
        self._read.clear()
        self._keep(Progress(None))
        self._change_source()

    def do_play(self) -> None:
        self.viewer.go_home()
        self.viewer.open(Players(self.viewer))

    def do_trial(self) -> None:
        self._hold_a_video(False)
        self.viewer.open(Trial(self.viewer))

    def do_guide(self) -> None:
        self.viewer.open(Guide(self.viewer))

    def do_rules(self) -> None:
        self.viewer.open(Reference(self.viewer, self._rules))

    def _begin(self) -> None:
        self._prepare()
        self._run(self._rules, self._tutor)

    def _keep(self, progress: Progress) -> None:
        if not self._is_demo and (progress.done or progress.skipped or self._progress.done or self._progress.skipped):
            with remembering(self.desk) as known:
                known.done[self._rules.game] = sorted(progress.done)
                known.skipped[self._rules.game] = sorted(progress.skipped)

    def _change(self, change: Callable[[], None]) -> None:
        if self._session:
            self._session.do(change)

    @property
    def _can_tick(self) -> bool:
        return bool(self._is_watching and self._session and self._session.is_running and not self.desk.sources.trouble)

    @property
    def _follows_camera(self) -> bool:
        return self._is_watching and self._browsed is None

    @property
    def _holds_the_count_in(self) -> bool:
        """Or it would talk over the foreword, or start the round with the deal in question."""
        return self._step in FOREWORD or (self._step == Step.DEAL and not self._is_demo)

    @property
    def _step(self) -> Step | None:
        """The foreword gives way as soon as the cards start to move."""
        unread = (one.step for one in self._lessons if one.step in FOREWORD and one.step not in self._read)
        return self._progress.step if self._progress.has_begun else next(unread, self._progress.step)

    @property
    def _number(self) -> int:
        steps = [*(lesson.step for lesson in self._lessons), None]
        return steps.index(self._step) if self._browsed is None else self._browsed

    @property
    def _lesson(self) -> Lesson | None:
        return self._lessons[self._number] if self._number < len(self._lessons) else None

    @property
    def _doubt(self) -> Doubt | None:
        is_asked = self._follows_camera and self._step == self._progress.step and not self._is_demo
        return self._progress.doubt if is_asked else None

    def _finish_reading(self, step: Step | None) -> None:
        self._read.add(step)
        self._reading_since = self._snapshot.watched_s

    def _browse(self, number: int) -> None:
        self._browsed = None
        self._browsed = None if self._is_watching and number == self._number else number
        self.start_afresh()

    def _read_aloud(self) -> None:
        """The camera may come back to a lesson many times, so it reads each only once."""
        if (lesson := self._lesson) is None:
            self._speak(self._verdict())
        elif not self._follows_camera:
            self._speak(lesson.text)
        elif self._snapshot.is_hidden and (lesson.step, SIT_BACK) not in self._read_out:
            self._read_out.add((lesson.step, SIT_BACK))
            self._speak(SIT_BACK)
        elif self._progress.is_due or lesson.step in FOREWORD:
            said = lesson.text, self._outcome(lesson), self._about_the_deal(lesson)
            new = [one for one in said if one and (lesson.step, one) not in self._read_out]
            self._read_out |= {(lesson.step, one) for one in new}
            if new:
                self._speak(words.aloud(" ".join(new)))

    def _ticks(self) -> Drawing:
        return ticks(self._steps, self._progress, self._lesson.step if self._lesson else None)

    def _outcome(self, lesson: Lesson) -> str | None:
        return (
            self._ending.outcome(lesson.step, written(self.desk.settings.names)) if lesson.step in AFTERWARDS else None
        )

    def _about_the_deal(self, lesson: Lesson) -> str | None:
        return words.about_the_deal(self._doubt, lesson.step, self._rules) if self._doubt else None

    def _note(self, lesson: Lesson) -> str | None:
        if lesson.step in FOREWORD:
            return None
        if not self._is_watching:
            return " ".join(filter(None, (_NO_CAMERA, self._hindrance())))
        waits = _NOT_YET if self._progress.is_in_play else _NO_ROUND
        is_waiting = self._follows_camera and not self._progress.is_due
        note = self._about_the_deal(lesson) or self._outcome(lesson) or self._hindrance()
        return note or (waits if is_waiting else None)

    def _onward(self, lesson: Lesson) -> tuple[Button | None, ...]:
        is_open = self._can_tick and lesson.step in self._steps and lesson.step not in self._progress.done
        if not (is_open and self._follows_camera):
            attempt = Button("Try it now", command("try"), "camera") if is_open else None
            return attempt, Button("Next", command("next"), "right", "primary")
        skip = Button("Skip", command("skip"), "right")
        if self._doubt == Doubt.ONE_ROW:
            return skip, Button("I am alone", command("alone"), "person", "primary")
        return skip, Button("Yes", command("confirm"), "check", "primary") if self._doubt in words.ANSWERED else None

    def _verdict(self) -> str:
        done = len(self._progress.done)
        if self._is_demo:
            return "That is the whole game. Now try it yourself."
        return "You know the game!" if done == len(self._steps) else f"{done} of {len(self._steps)} steps done"

    def _finished(self, title: str, previous: Button | None) -> View:
        left = [one for one in self._lessons if one.step in self._steps and one.step not in self._progress.done]
        is_spit = self._rules.game == Game.SPIT
        advice = "Coach mode can go on showing your moves in a real match."
        if left and not self._is_demo:
            advice = "Tap a step to go back to it." if self._is_watching else _NO_CAMERA
        blocks = some(
            panel(Text(self._verdict(), "large", centred=True, icon="learn"), Text(advice, centred=True)),
            *lesson_items([] if self._is_demo else left, self._progress),
        )
        play = Button("Play", command("play"), "play", "plain" if self._progress.is_alone else "primary")
        trial = (
            Button("Time trial", command("trial"), "timer", "primary") if is_spit and self._progress.is_alone else None
        )
        footer = buttons(previous and replace(previous, icon_only=bool(trial)), play, trial)
        return View(title, (blocks,), footer, (_CONTENTS,), (self._ticks(),))
