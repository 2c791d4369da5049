"""`spit-referee replay`, `export` and `highlights`."""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.matches import Match
from referee.cli.output import messages, print_call, results
from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.present.share import exports
from referee.present.share.naming import file_name, target
from referee.store.drafts import unused
from referee.store.recorder import CLIPPED
from referee.store.saved import SavedMatch, Store

_Latest = Annotated[int | None, typer.Argument(metavar="[MATCH]", help="By default, the latest.")]
_Call = Annotated[int | None, typer.Argument(metavar="[CALL]", help="Its number, from `spit-referee matches show`.")]


def replay(
    number: _Latest = None,
    call: _Call = None,
    out: Annotated[Path | None, typer.Option(help="Write the player to this .html file, and open nothing.")] = None,
) -> None:
    """Step through a call in your browser. By default, the latest foul, stalemate, slap or challenge."""
    store = Store()
    match = _match(store, number)
    state, clips = match.state(), match.clips()
    disputed = [c.number for c in state.calls if c.number in clips and c.event.type in (*CLIPPED, EventType.CHALLENGE)]
    call = next(reversed(disputed or list(clips)), None) if call is None else call
    if call is None:
        raise RefereeError(
            f"Match {match.number} has no clips. They are made of fouls, stalemates, slaps and challenges."
        )
    if out and out.suffix.lower() != ".html":
        raise RefereeError(f"Cannot write {out}. End its name in .html, or use `export` for a video or a picture.")
    page = out or store.scratch_page
    exports.export(match, page, call)
    print_call(state.call(call), names=match.names_now())
    if out or not webbrowser.open(page.resolve().as_uri()):
        messages.print(f"Open {page} in a browser.")


def export(
    number: Match,
    call: _Call = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A match: .html, .png, .mp4 or .jsonl. A call: .mp4, .png or .html. Or a folder."),
    ] = None,
) -> None:
    """Write a match's report, result card or highlights, or one call as a video or a picture."""
    match = Store().match(number)
    out = target(out, file_name(match, call, ".html" if call is None else ".mp4"))
    exports.export(match, out, call)
    results.print(f"Wrote {out}")


def highlights(
    number: _Latest = None,
    out: Annotated[Path, typer.Option(help="The folder to write them to.")] = Path(),
) -> None:
    """Write a match's result card, and a short video of the closest slap, the best run and the finish."""
    match = _match(Store(), number)
    if not out.is_dir():
        raise RefereeError(f"There is no folder {out}. To name a file, use `export {match.number} --out {out}`.")
    for kind in (".png", ".mp4"):
        exports.export(match, path := unused(out / file_name(match, None, kind)))
        results.print(f"Wrote {path}")


def _match(store: Store, number: int | None) -> SavedMatch:
    match = store.match(number) if number is not None else next(reversed(store.matches()), None)
    if match is None:
        raise RefereeError("No match has been saved yet. Try `spit-referee demo --save`.")
    return match
