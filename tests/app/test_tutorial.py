import cv2
import pytest

from referee import Rules
from referee.coaching.hints import Mark
from referee.coaching.lessons import AFTERWARDS, FOREWORD, Step, between_rounds, lessons
from tests.media import demo_frames


def test_the_whole_tutorial_advances_as_the_camera_sees_each_step(switch_on, computer, store, monkeypatch):
    deal = demo_frames(0.1)[0]
    bare = deal.copy()
    bare[90:530] = cv2.resize(deal[:, 820:], (960, 440))
    computer.webcam.picture = bare
    tablet = switch_on()
    monkeypatch.setattr("mobile.app.pages.tutorial._READING_S", 1000)  # or a slow machine would turn the pages
    tablet.tap("Learn to play")
    assert tablet.says("The goal")
    tablet.wait(lambda: [hint.mark for hint in tablet.app.session.snapshot.hints] == [Mark.GHOST] * 10)
    tablet.app.page.tick(1001)  # nobody need touch the screen
    assert tablet.says("One hand only")
    tablet.tap("Next")
    assert tablet.says("1. Deal the piles")
    tablet.inspect("tutorial-deal")
    computer.webcam.picture = deal
    tablet.wait_for("3. Spit!")

    tablet.tap("Source")
    tablet.hold_at(lambda event: event.type == "play" and event.t > 4)
    tablet.tap("The demo clip")
    tablet.wait_for_hold()
    assert tablet.app.session.snapshot.progress.done >= {Step.DEAL, Step.TOPS, Step.SPIT, Step.PLAY}
    tablet.wait(lambda: tablet.app.page.lesson.step not in FOREWORD)
    assert not tablet.app.page._read & {Step.ONE_HAND}  # it gave way unread
    assert Step.STALEMATE not in tablet.app.session.snapshot.progress.done
    tablet.play_to(lambda event: event.t > 8 and any(hint.to for hint in tablet.app.session.snapshot.hints))
    tablet.app.banner.hide()
    tablet.inspect("tutorial")
    tablet.play_to(lambda event: event.type == "illegal")
    assert tablet.says("Only a ten or a queen goes on a jack.")
    tablet.inspect("tutorial-mistake")
    tablet.play_to(lambda event: event.type == "stalemate")
    tablet.wait_for("8. The stalemate")
    tablet.play_to(lambda event: event.type == "round_end")
    tablet.wait_for("9. Slap the smaller pile")
    assert [hint.mark for hint in tablet.app.session.snapshot.hints] == [Mark.SLAP]
    tablet.play_to(lambda event: event.type == "count")
    tablet.app.session.tap.is_paused = False
    tablet.wait_for("10. Who won the slap?")
    tablet.app.banner.hide()
    assert tablet.says("Player B slapped first")
    tablet.inspect("tutorial-slap")
    outcomes = {Step.TAKE: "Player B takes the smaller pile", Step.DEAL_AGAIN: "Player B deals 1-2-3-4-5"}
    for number, (step, (title, text)) in enumerate(between_rounds(Rules()).items(), start=11):
        tablet.tap("Next")
        assert tablet.says(f"{number}. {title}") and tablet.says(text)
        if step in outcomes:
            assert tablet.says(outcomes[step])
            tablet.inspect(f"tutorial-{number}")
    tablet.tap("Next")
    assert tablet.says("You know the game!") and not tablet.says("Not seen")
    assert tablet.app.session.snapshot.progress.done == set(Step) - {*FOREWORD, *AFTERWARDS}
    tablet.app.banner.hide()
    tablet.inspect("tutorial-done")
    tablet.tap("Play")
    assert (tablet.page, store.matches()) == ("Players", [])


def test_the_round_screen_says_the_same_steps(switch_on, saved_demo):
    from mobile.app.pages.results import Results

    tablet = switch_on()
    tablet.tap("History")
    tablet.wait_for("Unfinished")
    tablet.tap("Zoë")
    page = tablet.app.page
    tablet.app.show(Results(tablet.app, page._case, page, page.back))
    tablet.frames(3)
    for number, lesson in enumerate(lessons(Rules())[-4:], start=1):
        assert tablet.says(f"{number}. {lesson.title}") and tablet.says(lesson.text)
    assert tablet.says("slapped first") and tablet.says("Takes the smaller pile")
    tablet.inspect("round-steps")


@pytest.mark.parametrize("game", ["spit", "speed", "california"])
def test_every_lesson_has_an_example_that_moves_with_no_camera(switch_on, game):
    from mobile.app.widgets.tables import Animation

    tablet = switch_on(size="phone")
    tablet.app.settings.rules = rules = Rules(game=game)
    tablet.tap("Learn to play")
    for number, lesson in enumerate(lessons(rules), start=-1 if game == "spit" else 0):
        assert (f"{number}. {lesson.title}" if number > 0 else lesson.title) in tablet.words()
        [animation], first = tablet.widgets(Animation), tablet.screenshot()
        animation.tick(lesson.example.seconds - 1.2 - animation._t)
        assert (tablet.screenshot() != first).any()
        if game == "spit" and lesson.step in (Step.GOAL, Step.PLAY, Step.END):
            tablet.inspect(f"example-{number}")
        tablet.tap("Next")
    assert tablet.says("You know the game!")
