"""`spit-referee read`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from referee.capture.photo import load_photo
from referee.cli.output import Json, complain, print_json, results
from referee.errors import RefereeError
from referee.present.share.annotating import draw_cards
from referee.present.share.files import PICTURE_TYPES, save_picture
from referee.present.share.naming import check_target
from referee.vision.photos import SeenCard, name_cards


def read(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", readable=False, help="JPEG, HEIC, PNG or WebP files.")
    ],
    out: Annotated[
        Path | None, typer.Option(help="Write an annotated picture here; a folder, for several photos.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Name the cards that lie on top in photos."""
    all_read = True
    for photo, target in zip(photos, _targets(photos, out), strict=True):
        try:
            picture = load_photo(photo)
            cards = name_cards(picture)
            if as_json:
                print_json({"file": str(photo), "cards": [asdict(card) for card in cards]})
            elif cards:
                results.print(f"{photo}: {_in_words(cards)}")
            if not cards:
                complain(f"No cards in view in {photo}. Move closer, add light, and show each card whole.")
            if target:
                save_picture(target, draw_cards(picture, cards))
        except RefereeError as error:  # the others are still read
            complain(error)
            all_read = False
    raise typer.Exit(0 if all_read else 1)


def _targets(photos: list[Path], out: Path | None) -> list[Path | None]:
    if out is None:
        return [None] * len(photos)
    if len(photos) == 1 and not out.is_dir():
        targets = [out]
    elif out.is_dir():
        targets = []
        for photo in photos:
            names = (out / f"{photo.stem}-read{f'-{n}' * (n > 1)}.jpg" for n in range(1, len(photos) + 1))
            targets.append(next(name for name in names if name not in targets))
    else:
        raise RefereeError(f"With several photos --out must be a folder, and {out} is not one. Create it first.")
    for target in targets:
        check_target(target, PICTURE_TYPES, photos)
    return list(targets)


def _in_words(cards: list[SeenCard]) -> str:
    names = [card.card for card in cards]
    parts = [" ".join(name for name in names if name not in ("back", "?"))]
    parts += [
        f"{names.count(name)} {words}" for name, words in (("back", "face down"), ("?", "unreadable")) if name in names
    ]
    return ", ".join(filter(None, parts))
