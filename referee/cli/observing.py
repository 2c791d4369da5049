"""`spit-referee observe`, and `watch` on the file that it writes."""

import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.output import complain, messages, print_event, print_json, results
from referee.cli.summary import summary
from referee.cli.watching import show_warnings, with_progress
from referee.judging.events import Event
from referee.judging.umpires import umpire_for
from referee.pipeline import observe_frames, open_source
from referee.present.share.naming import check_target
from referee.rules.house import Game, Rules
from referee.store.observations_file import SUFFIX, read_observations, write_observations


def observe(
    video: Annotated[Path, typer.Argument(readable=False, help="A video file.")],
    out: Annotated[Path, typer.Option(help=f"Write the observations here ({SUFFIX}).")],
    game: Annotated[Game, typer.Option(case_sensitive=False, help="Whose layout to look for.")] = Game.SPIT,
) -> None:
    """Save what the camera saw in a video, with no pictures, for `watch` to judge again in a moment."""
    source = open_source(video)
    check_target(out, (SUFFIX,), [video])
    with warnings.catch_warnings(), ExitStack() as stack:
        show_warnings()
        moments = with_progress(source, observe_frames(source, game), stack)
        count = write_observations(out, game, (moment.observation for moment in moments))
    messages.print(f"Saved {count} observations. Judge them with `spit-referee watch {out}`.")


def watch_observations(path: Path, rules: Rules, cards: int | None, as_json: bool) -> None:
    umpire, calls = umpire_for(rules, cards), list[Event]()
    for observation in read_observations(path, rules.game):
        for event in umpire.judge(observation):
            print_json(event.to_dict()) if as_json else print_event(event)
            calls.append(event)
    if calls:
        (messages if as_json else results).print("\n" + summary(calls, rules.game))
    else:
        complain(f"There is no play in {path}.")
