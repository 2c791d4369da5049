"""`spit-referee observe`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.following import with_progress
from referee.cli.output import messages, showing_warnings
from referee.pipeline import observe_frames, open_source
from referee.present.share.naming import check_target
from referee.rules.house import Game
from referee.store.observations_file import SUFFIX, write_observations


def observe(
    video: Annotated[Path, typer.Argument(readable=False, help="A video file.")],
    out: Annotated[Path, typer.Option(help=f"Write the observations here ({SUFFIX}).")],
    game: Annotated[Game, typer.Option(case_sensitive=False, help="Whose layout to look for.")] = Game.SPIT,
) -> None:
    """Save what the camera saw in a video, with no pictures, for `watch` to judge again in a moment."""
    source = open_source(video)
    check_target(out, (SUFFIX,), [video])
    with showing_warnings(), closing(with_progress(source, observe_frames(source, game))) as moments:
        count = write_observations(out, game, (moment.observation for moment in moments))
    messages.print(f"Saved {count} observations. Judge them with `spit-referee watch {out}`.")
