"""`spit-referee watch` and `demo`. The store is imported only when it is used, so that they start sooner."""

from collections.abc import Generator
from pathlib import Path
from typing import Annotated

import typer

from referee.bundled import DEMO_CLIP
from referee.cli.flags import Cards, Learn, Resume, RuleFlags, Terms, with_groups
from referee.cli.following import follow
from referee.cli.output import Json, complain, messages, print_event, results
from referee.cli.summary import summary
from referee.errors import RefereeError
from referee.judging.events import Event
from referee.judging.interrupted import Way
from referee.judging.umpire import Umpire
from referee.judging.umpires import umpire_for
from referee.pipeline import Moment, open_source, referee_frames
from referee.rules.house import Rules
from referee.store.observations_file import SUFFIX, read_observations

_VideoOut = Annotated[Path | None, typer.Option("--out", help="Write an annotated video (.mp4, .mov or .mkv) here.")]


@with_groups
def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="VIDEO|CAMERA", help="A video, a camera's number (0 is the first) or a file from `observe`."
        ),
    ],
    out: _VideoOut = None,
    as_json: Json = False,
    cards: Cards = None,
    save: Annotated[
        bool | None,
        typer.Option(help="Keep the match and its clips. A camera's is kept unless you say.", show_default=False),
    ] = None,
    record: Annotated[bool, typer.Option("--record", help="Keep a video of the whole match, with its sound.")] = False,
    resume: Resume = None,
    way: Annotated[Way, typer.Option(help="With --resume: what you do about an interrupted round.")] = Way.PLAY_ON,
    microphone: Annotated[bool, typer.Option(help="With a camera: listen for the slap.")] = True,
    learn: Learn = True,
    *,
    terms: Terms,
    flags: RuleFlags,
) -> None:
    """Referee a match from a video file or a camera. Ctrl-C stops it."""
    rules, where, needs_saving = flags.chosen(), file_or_camera(source), terms != Terms()
    learns = flags.unchosen() if learn else ()
    if record and save is False:
        raise RefereeError("A recording is kept with its match. Leave out --no-save.")
    save = record or save
    if isinstance(where, Path) and where.suffix.lower() == SUFFIX:
        if out or save or resume is not None or needs_saving:
            raise RefereeError(f"{where} holds no pictures, so it can only be judged. To draw or save, give the video.")
        _watch_observations(where, umpire_for(rules, cards, learns), as_json)
    elif resume is not None:
        from referee.cli.saving import resumed, watch_and_save

        live = resumed(resume, where, rules, bool(cards or needs_saving or save is False), microphone, way)
        watch_and_save(live, out, as_json, record=record)
    elif isinstance(where, int) if save is None else save:
        from referee.cli.saving import watch_and_save
        from referee.session.live import LiveMatch

        names, format, handicap = terms.names, terms.format, terms.handicap
        live = LiveMatch(
            where,
            rules,
            cards=cards,
            names=names,
            microphone=microphone,
            format=format,
            handicap=handicap,
            learns=learns,
        )
        watch_and_save(live, out, as_json, record=record)
    elif needs_saving:
        what = "Names" if terms.name_a or terms.name_b else "Limits and handicaps"
        raise RefereeError(f"{what} go with a saved match. Add --save, or leave them out.")
    else:
        _watch_unsaved(where, umpire_for(rules, cards, learns), out, as_json, microphone)


def demo(
    out: _VideoOut = None,
    as_json: Json = False,
    save: Annotated[bool, typer.Option("--save", help="Keep it as a match, to replay and correct.")] = False,
) -> None:
    """Referee a short rendered round with a foul, a stalemate and a slap."""
    messages.print("Refereeing a rendered round. A sits at the bottom of the picture and B at the top.")
    if save:
        from referee.cli.saving import watch_and_save
        from referee.session.live import LiveMatch

        watch_and_save(LiveMatch(DEMO_CLIP), out, as_json)
    else:
        _watch_unsaved(DEMO_CLIP, umpire_for(Rules()), out, as_json)


def file_or_camera(source: str) -> Path | int:
    return int(source) if source.isdecimal() and len(source) < 6 and not Path(source).is_file() else Path(source)


def _watch_observations(path: Path, umpire: Umpire, as_json: bool) -> None:
    rules, calls = umpire.rules, list[Event]()
    for observation in read_observations(path, rules.game):
        for event in umpire.judge(observation):
            print_event(event, as_json)
            calls.append(event)
    if calls:
        (messages if as_json else results).print("\n" + summary(calls, rules.game))
    else:
        complain(f"There is no play in {path}.")


def _watch_unsaved(
    where: Path | int, umpire: Umpire, out: Path | None, as_json: bool, microphone: bool = False
) -> None:
    source = open_source(where, microphone=microphone)

    def moments() -> Generator[Moment, None, None]:
        for moment in referee_frames(source, umpire):
            for event in moment.calls:
                print_event(event, as_json)
            yield moment

    follow(source, moments(), umpire.rules.game, out, as_json)
