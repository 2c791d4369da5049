"""`python -m models.bringing`: fits the tiny network that says whose hand brought a card."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
import typer
from torch import Tensor
from torch.nn import functional

from benchmarks.natural import ERRORS
from benchmarks.rendered import Rendered
from datasets.play import paper
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script
from datasets.play.shot import Shot
from datasets.render import hand_photos
from referee import Game, Rules
from referee._arrays import Array
from referee.pipeline import LAYOUTS, Observer, see_frames
from referee.rules.cards import DECK, Player
from referee.tracking import bringing
from referee.tracking.observations import Track
from referee.tracking.tracker import Tracker
from referee.vision.detections import Detections

_UNITS, _STEPS, _BATCH = 32, 3000, 128
_NOISE = 0.3  # added to every clue, since real arms are not the simulator's
_NOBODY = len(Player)
_FIRST_SEED = 6100
_JUST_LANDED_S, _LONG_AGO_S = (-0.35, 0.7), 1.5


class Example(NamedTuple):
    clues: Array
    bringer: int  # the player's number, or `_NOBODY` for a card that was only nudged or uncovered


def examples(script: Script, game: Game, seen: Iterable[Detections]) -> Iterator[Example]:
    asked: list[Array] = []

    def note(clues: Array) -> tuple[float, float]:
        """In place of an answer, the track carries the question's number for both players."""
        asked.append(clues.astype(np.float32))
        return len(asked), len(asked)

    tracker, tracks = Tracker(LAYOUTS[game], note), dict[tuple[int, float], Track]()
    for observation in map(tracker.track, seen):
        tracks |= {(track.id, track.hands[0]): track for track in observation.tracks or () if track.hands[0]}
    final = {number: track for (number, _), track in tracks.items()}
    for (number, question), track in tracks.items():
        if final[number].odds.max() > 0.6 and (bringer := _bringer(script, final[number], track.since)) is not None:
            yield Example(asked[int(question) - 1], bringer)


def _bringer(script: Script, track: Track, since: float) -> int | None:
    spells = script.cards[DECK[track.odds.argmax()]]
    brought = [(held.holder, lying.level) for held, lying in pairwise(spells) if lying.face_up and not lying.holder]
    for hand, t in brought:
        if hand and _JUST_LANDED_S[0] < since - t < _JUST_LANDED_S[1]:
            return list(Player).index(hand.player)
    now = script.spell(DECK[track.odds.argmax()], since)
    return _NOBODY if now.face_up and not now.holder and since - now.level > _LONG_AGO_S else None


def on_paper(game: Game, seed: int) -> Iterator[Example]:
    """Tidy and hurried players too, and a slow device that looks only four times a second."""
    habits = Habits(natural=seed % 3 > 0, messy=seed % 2 == 0, pace=1 + seed % 4 / 8, pauses=0)
    script = play_match(seed, habits, Rules(game=game), rounds=2 if game == Game.CALIFORNIA else 1)
    looks = [found for found in paper.detections(script, ERRORS, slaps=False) if found.look]
    return examples(script, game, looks[:: (1, 1, 1, 2, 4)[seed % 5]])


def through_the_networks(game: Game, seed: int, hands: Path) -> Iterator[Example]:
    rounds = 3 if game == Game.CALIFORNIA else 1
    script = play_match(seed, Habits(natural=True, pauses=0), Rules(game=game), rounds=rounds)
    source = Rendered(script, Shot((960, 540), photos=hands).in_any_room(seed), seed, is_thinned=True)
    return examples(script, game, (moment.detections for moment in see_frames(source, Observer(game))))


def fitted(lessons: Sequence[Example]) -> Array:
    """The weights as `bringing.weigh` reads them."""
    torch.manual_seed(0)
    longest, width = max(one.clues.shape[1] for one in lessons), lessons[0].clues.shape[2]
    padded = [np.pad(one.clues, ((0, 0), (0, longest - one.clues.shape[1]), (0, 0))) for one in lessons]
    clues, bringers = torch.from_numpy(np.stack(padded)), torch.tensor([one.bringer for one in lessons])
    given = torch.from_numpy(np.array([bringing.unlearnt(one.clues) for one in lessons], np.float32))
    units = (torch.randn(_UNITS, width + 1) * 0.1).requires_grad_()
    optimiser = torch.optim.AdamW([units], 0.02, weight_decay=0.1)
    pace = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for batch in torch.randint(len(lessons), (_STEPS, _BATCH)):
        optimiser.zero_grad()
        torch.autograd.backward(_loss(units, clues[batch], given[batch], bringers[batch], _NOISE))
        optimiser.step()
        pace.step()
    # The noise has left it less sure than it may be.
    with torch.no_grad():
        sharper = [torch.cat([units[:, :-1], units[:, -1:] * times], 1) for times in (1, 1.1, 1.2, 1.35, 1.5, 1.7, 2)]
        return np.asarray(min(sharper, key=lambda one: float(_loss(one, clues, given, bringers))))


def _loss(units: Tensor, clues: Tensor, given: Tensor, bringers: Tensor, noise: float = 0) -> Tensor:
    hidden = ((clues + torch.randn_like(clues) * noise * (clues != 1)) @ units[:, :-1].T).relu()
    odds = (hidden @ units[:, -1]).masked_fill(clues[..., -1] == 0, -torch.inf).exp().sum(2) + given
    return functional.cross_entropy(functional.pad(odds.log(), (0, 1)), bringers)


def fit(
    games: Annotated[int, typer.Option(min=1, help="Of each game, through the networks and again on paper.")] = 20,
    hands: Annotated[Path, typer.Option(help="Photos of hands on a green screen.")] = hand_photos.FOLDER,
    weights: Annotated[Path, typer.Option(help="Where the result goes.")] = Path(str(bringing.WEIGHTS)),
) -> None:
    lessons: list[Example] = []
    for seed, game in product(range(_FIRST_SEED, _FIRST_SEED + games), Game):
        lessons += [*through_the_networks(game, seed, hands), *on_paper(game, seed + games)]
        typer.echo(f"{len(lessons)} examples after {game} {seed}")
    np.savetxt(weights, fitted(lessons), "%.3f")


if __name__ == "__main__":
    typer.run(fit)
