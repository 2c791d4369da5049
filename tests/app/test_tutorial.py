import cv2
import pytest

from referee import Rules
from referee.coaching.hints import Mark
from referee.coaching.lessons import Step, lessons
from tests.media import demo_frames


def test_the_whole_tutorial_advances_as_the_camera_sees_each_step(switch_on, computer, store):
    deal = demo_frames(0.1)[0]
    bare = deal.copy()
    bare[90:530] = cv2.resize(deal[:, 820:], (960, 440))
    computer.webcam.picture = bare
    tablet = switch_on()
    tablet.tap("Learn to play")
    tablet.wait(lambda: [hint.mark for hint in tablet.app.session.snapshot.hints] == [Mark.GHOST] * 10)
    assert tablet.says("1. Deal the piles")
    tablet.inspect("tutorial-deal")
    computer.webcam.picture = deal
    tablet.wait_for("3. Spit!")

    tablet.tap("Source")
    tablet.hold_at(lambda event: event.type == "play" and event.t > 4)
    tablet.tap("The demo clip")
    tablet.wait_for_hold()
    assert tablet.app.session.snapshot.progress.done >= {Step.DEAL, Step.TOPS, Step.SPIT, Step.PLAY}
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
    tablet.wait_for("You know the game!")
    assert tablet.app.session.snapshot.progress.done == set(Step)
    tablet.app.banner.hide()
    tablet.inspect("tutorial-done")
    tablet.tap("Play")
    assert (tablet.page, store.matches()) == ("Players", [])


@pytest.mark.parametrize("game", ["spit", "speed", "california"])
def test_every_lesson_has_an_example_that_moves_with_no_camera(switch_on, game):
    from mobile.app.widgets.tables import Animation

    tablet = switch_on(size="phone")
    tablet.app.settings.rules = rules = Rules(game=game)
    tablet.tap("Learn to play")
    for number, lesson in enumerate(lessons(rules), start=1):
        assert tablet.says(f"{number}. {lesson.title}")
        [animation], first = tablet.widgets(Animation), tablet.screenshot()
        animation.tick(lesson.example.seconds - 1.2 - animation._t)
        assert (tablet.screenshot() != first).any()
        if game == "spit" and lesson.step in (Step.PLAY, Step.END):
            tablet.inspect(f"example-{number}")
        tablet.tap("Next")
    assert tablet.says("You know the game!")
