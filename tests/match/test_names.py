"""Names with direction controls, invisible marks and emoji, whether typed today or stored long ago."""

import json
import re

import pytest
from PIL import Image

from referee import RefereeError
from referee.match.aliases import Aliases
from referee.match.checks import checked_names
from referee.match.spelling import identity
from referee.present.replay.lettering import shortened
from referee.present.share import emoji, exports, fonts
from referee.present.share.naming import file_name
from referee.present.share.painter import paint
from referee.present.share.result_card import result_card
from referee.present.views.shapes import Drawing, Label
from referee.present.words import spoken
from referee.store import players
from referee.store.players import checked_opponents
from referee.store.saved import Store
from tests.cli.commands import said
from tests.match.kept import A, B, keep
from tests.screens.driver import Driver

FAMILY, WALES = "👨\u200d👩\u200d👧\u200d👦", "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
EMOJI = [FAMILY, WALES, "🇬🇧", "👍🏽", "❤\ufe0f", "♥\ufe0f", "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3"]
SPELLED_WITH_JOINERS = ["علی\u200cرضا", "श्री\u200dकान्त", "അര്\u200dജുന്\u200d"]  # noqa: RUF001
CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200e\u200f\u061c"
INVISIBLE = CONTROLS + "\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\ufe0f\u3164\u115f\U000e0041"


@pytest.fixture
def colour_font(monkeypatch):
    """Sets which font of emoji the system has."""

    def use(font):
        monkeypatch.setattr(emoji, "_colour_font", lambda: font)
        emoji.picture_of.cache_clear()

    yield use
    emoji.picture_of.cache_clear()


@pytest.mark.parametrize("mark", INVISIBLE, ids=ascii)
def test_an_invisible_mark_makes_no_second_player_and_is_no_name(mark):
    assert {identity(name) for name in (f"{mark}Zoë", f"Zoe{mark}\u0308", f"ZOË {mark}")} == {"zoë"}
    assert checked_names({A: f"{mark} {mark}\u2800", B: "Sam"}) == {B: "Sam"}


@pytest.mark.parametrize("name", [*SPELLED_WITH_JOINERS, *(f"Ann {one}" for one in EMOJI)], ids=ascii)
def test_a_name_keeps_the_marks_that_spell_it(name):
    assert checked_names({A: f"\u202e{name}\u200b"}) == {A: name}


def test_two_flags_are_two_names():
    assert identity(f"Sam {WALES}") != identity(f"Sam {ENGLAND}")


def test_stored_names_that_differ_by_a_mark_are_one_player(store):
    keep(store, "Sam", "\u200b", A, plays=2)
    keep(store, "Sam\u200b", "Ann", A, plays=2)
    assert {one.name: one.matches for one in players.everyone(store)} == {"Sam": (1, 2), "Ann": (2,)}


def test_aliases_of_earlier_releases_still_apply(store):
    persian = SPELLED_WITH_JOINERS[0]
    old = {persian: "Ali", "dad\u200b": "Sam\u202e", "jo": "Joanna", "jo\u200e": "Joe", "\u200b": "Nobody"}
    with store.database.writing() as writer:
        writer.execute("REPLACE INTO settings VALUES ('players', ?)", (json.dumps(old),))
    for known in (store.aliases(), Aliases(old)):
        typed = persian, "Dad\u200b", "Dad", "Jo", ""
        assert list(map(known.name, typed)) == ["Ali", "Sam", "Sam", "Joanna", ""]


def everything_written(match):
    app = Driver(match.store.folder)
    texts = {"home": app.text, "file": file_name(match, None, ".png")}
    app.tap("History")
    texts["history"] = app.text
    app.tap(" v ")
    texts |= {"page": app.text, "terminal": said("matches", "show", match.number), "list": said("matches")}
    card = [one.text for one in result_card(match, match.names_now()).shapes if isinstance(one, Label)]
    return texts | {"card": "\n".join(card), "report": exports.contents(match, None, ".html").decode()}


def test_no_direction_control_of_a_stored_name_is_shown_anywhere(store):
    match = keep(store, f"Ann{CONTROLS}a", "\u202eBen", A, plays=2)
    for where, text in everything_written(match).items():
        assert ("Anna" in text, set(text) & set(CONTROLS)) == (True, set()), where
    assert match.names[B] == "\u202eBen"


def test_the_result_card_is_the_same_with_a_control_as_without(store):
    plain, marked = (keep(store, name, "Ben", A, plays=2) for name in ("Ann", "Ann\u202e"))
    marked.number = plain.number
    assert exports.contents(marked, None, ".png") == exports.contents(plain, None, ".png")


def test_a_name_written_from_the_right_is_fenced_off_in_every_sentence(store):
    texts = everything_written(match := keep(store, "דני", "Ben", A, plays=2))
    for where in ("history", "page", "card", "report"):
        assert f"\u200e{match.names[A]}\u200e" in texts[where], where
        assert not re.search("(?<!\u200e)(?<!<bdi>)דני", texts[where]), where
    assert (texts["file"], spoken(match.names).who(A)) == ("match-1-דני-v-Ben.png", "דני")


@pytest.mark.parametrize("one", EMOJI, ids=ascii)
def test_a_name_with_an_emoji_stays_the_players_with_no_font_for_it(colour_font, one):
    colour_font(None)
    names = emoji.drawable({A: f"Ann {one}", B: one})
    assert names[A] in ("Ann", f"Ann {one}")
    assert names[B] and all(map(fonts.can_draw, names.values()))


def test_emoji_are_put_into_words_where_the_name_needs_them(colour_font, monkeypatch):
    colour_font(None)
    monkeypatch.setattr(fonts, "can_draw", str.isascii)
    assert emoji.drawable({A: f"Ann {FAMILY}", B: FAMILY}) == {A: "Ann", B: "Man woman girl boy"}
    assert emoji.drawable({A: "Sam🇬🇧", B: "Sam 👍🏽"}) == {A: "Sam GB", B: "Sam Thumbs up sign"}


def test_an_emoji_is_painted_in_its_own_colours_after_the_name(monkeypatch):
    red = Image.new("RGBA", (10, 10), "#ff0000")
    monkeypatch.setattr(emoji, "picture_of", lambda one: red if one == FAMILY else None)
    name = emoji.drawable({A: f"Zed {FAMILY}"})[A]
    picture = paint(Drawing(200, 60, (Label((100, 30), name, 30, "#ffffff"),)))
    reds, whites = ((picture == colour).all(axis=2).nonzero()[1] for colour in ((0, 0, 255), (255, 255, 255)))
    assert (len(reds), reds.min() > whites.max()) == (33 * 33, True)


def test_a_name_is_never_cut_inside_an_emoji(store):
    assert shortened(FAMILY * 5, 4) == FAMILY * 2 + "…"
    assert file_name(keep(store, FAMILY * 3, "Ben", plays=0), None, ".png") == f"match-1-{FAMILY * 2}-v-Ben.png"


@pytest.fixture
def merged(store):
    keep(store, "Dad", "Ann", A, plays=2)
    keep(store, "Sam", "Ann", A, plays=2)
    players.merge(store, "Dad", "Sam")
    return store


@pytest.mark.parametrize(("b", "why"), [("sam\u200b", "the same name"), ("DAD", "two names of one player")])
def test_two_names_of_one_player_cannot_be_opponents(merged, b, why):
    app = Driver(merged.folder)
    app.desk.settings.has_seen_guide = True
    app.tap("Play")
    app.type("Player A", "Sam")
    app.type("Player B", b)
    app.tap("Next: the camera")
    assert (app.name, why in app.toast) == ("Players", True)
    app.type("Player B", "Ann")
    app.tap("Next: the camera")
    assert app.name == "CameraSetup"
    app.desk.close()


def test_a_store_that_cannot_be_read_leaves_only_the_spelling_to_check(tmp_path):
    (tmp_path / "matches.sqlite").write_bytes(b"not a database" * 100)
    assert checked_opponents({A: "Dad", B: "Sam "}, Store(tmp_path)) == {A: "Dad", B: "Sam"}
    with pytest.raises(RefereeError, match="the same name"):
        checked_opponents({A: "Sam", B: "SAM"}, Store(tmp_path))


def test_a_rename_reaches_the_data_and_the_typed_names_are_kept(merged):
    about = json.loads(exports.json_lines(match := merged.match(1)).splitlines()[0])
    assert (about["names"], about["names_as_typed"]) == ({"A": "Sam", "B": "Ann"}, {"A": "Dad", "B": "Ann"})
    assert match.names[A] == "Dad"
