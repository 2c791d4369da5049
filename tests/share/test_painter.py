import numpy as np
import pytest

from referee.present.replay.lettering import ems, shortened, wrapped
from referee.present.share import fonts
from referee.present.share.captions import captioned
from referee.present.share.emoji import drawable
from referee.present.share.painter import paint
from referee.present.views.shapes import Drawing, Label, Outline, Patch, Still
from referee.present.words import who
from tests.replay.made_up import FOUL, SLAP, replay
from tests.rules.tables import A, B

BLACK = Patch((0, 0, 200, 60), "#000000")
AWKWARD = ["W" * 40, "Юля " * 10, "ليلى" * 10, "李雷" * 20, "\U000dfff0"]


def painted(*shapes, replays=()):
    return paint(Drawing(200, 60, (BLACK, *shapes)), replays)


def lettered(text, **look):
    return painted(Label((100, 30), text, 30, "#ffffff", **look))


def inked(picture):
    columns = np.flatnonzero(picture.any(axis=(0, 2)))
    return columns[0], columns[-1]


def test_shapes_are_painted_in_order_in_bgr_and_see_through():
    picture = painted(Patch((0, 0, 100, 60), "#ff0000"), Patch((50, 0, 100, 60), "#0000ff80"))
    assert picture[30, [25, 75, 125, 175]].tolist() == [[0, 0, 255], [128, 0, 127], [128, 0, 0], [0, 0, 0]]
    solid, dashed = (painted(Outline(((0, 30), (200, 30)), "#ffffff", 4, dashed=one)).sum() for one in (False, True))
    assert dashed / solid == pytest.approx(0.5, abs=0.08)


def test_a_still_is_that_frame_in_that_place():
    one = replay(SLAP)
    picture = painted(Still((50, 0, 100, 60), one.key, 5, (10, 10, 50, 30)), replays=[one])
    assert (inked(picture), picture[30, 100, 0]) == ((50, 149), 100)


def test_a_label_keeps_to_its_anchor_and_its_widest():
    assert inked(lettered("Maya", anchor="start"))[0] == pytest.approx(100, abs=3)
    assert inked(lettered("Maya", anchor="end"))[1] == pytest.approx(100, abs=3)
    assert inked(lettered("W" * 12, widest=120)) == pytest.approx((40, 160), abs=4)


def test_suits_need_only_the_font_that_comes_with_kivy():
    assert {fonts.font_for(suit) for suit in "♣♦♥♠"} == {fonts.main_font()}
    suits = [lettered(suit) for suit in "♣♦♥♠"]
    assert all(suit.any() for suit in suits) and len({suit.tobytes() for suit in suits}) == 4


def test_each_name_is_drawn_and_one_that_no_font_has_is_left_out():
    assert len({lettered(name).tobytes() for name in ("", "Zoë", "Zoe", "Юля", "Юра", "Νίκη")}) == 6
    assert drawable({A: "Юля", B: "\U000dfff0\U000dfff1"}) == {A: "Юля"}


def test_a_sentence_that_opens_with_a_name_written_from_the_right_still_runs_from_the_left():
    name = who({A: "ليلى"}, A)
    assert name == "\u200eليلى\u200e"
    assert (lettered(f"{name} won", anchor="start")[:, :130] == lettered(name, anchor="start")[:, :130]).all()


def test_text_is_wrapped_and_shortened_by_its_width():
    lines = wrapped(text := f"Foul by {'李雷' * 20}: 7♥ is not next to 9♣.", 12)
    assert max(map(ems, lines)) <= 12 and "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert (shortened("Maya", 4), shortened("李雷" * 20, 4)) == ("Maya", "李雷李…")


@pytest.mark.parametrize("name", AWKWARD)
def test_a_calls_caption_stays_inside_the_picture_whatever_the_names(name):
    foul = replay(FOUL, names := drawable({A: name, B: name}))
    drawing = captioned(foul, names)
    still = next(shape for shape in drawing.shapes if isinstance(shape, Still))
    bands = np.delete(paint(drawing, [foul]), slice(190, round(still.area[1] + still.area[3]) + 5), axis=0)
    assert (bands[:, :20] == bands[0, 0]).all() and (bands[:, -20:] == bands[0, 0]).all()
    assert (bands[-10:] == bands[0, 0]).all()
