"""Landings of cards in simulated games, each with whose hand really brought it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.natural import ERRORS
from benchmarks.rendered import Rendered
from datasets.chance import Chance
from datasets.play import paper
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script, Spell
from datasets.play.shot import Shot
from datasets.play.silhouettes import Silhouettes
from referee import Game, Rules
from referee._arrays import Array
from referee.pipeline import LAYOUTS, Observer, see_frames
from referee.rules.cards import DECK, Card, Player
from referee.tracking import bringing
from referee.tracking.bringing import Brought, Landing, Seen
from referee.tracking.observations import NEVER, Track
from referee.tracking.tracker import Tracker
from referee.vision.detections import Detections

NOBODY = len(Player)
_SEEMS_CLEAR_S = 0.35  # fingers can make a new card pass for the one beneath, for this long
_LONG_AGO_S = 1.5
_SAME_PLACE = 1.2  # card widths


class Example(NamedTuple):
    clues: Array
    bringer: int  # the player's number, or `NOBODY` for a card that was only nudged or uncovered
    under: tuple[bool, bool]  # A, and B, laid another card there first, which got no track
    turned: bool  # it came from a side pile


class _Laid(NamedTuple):
    card: Card
    player: Player
    lifted: float
    lying: Spell


def on_paper(game: Game, seed: int) -> list[Example]:
    """Tidy and hurried players too, of every build, and a slow device that looks only four times a second."""
    chance = Chance(f"bringing {seed}")
    habits = Habits(natural=chance.often(0.8), messy=chance.often(0.5), pace=chance.scale(0.7, 1.5), pauses=0)
    script = play_match(seed, habits, Rules(game=game), rounds=2 if game == Game.CALIFORNIA else 1)
    people = Silhouettes.draw(chance) if chance.often(0.85) else Silhouettes()
    looks = [found for found in paper.detections(script, ERRORS, slaps=False, people=people) if found.look]
    return list(examples(script, game, looks[:: chance.choice([1, 1, 1, 1, 1, 2, 4])]))


def through_the_networks(game: Game, seed: int, hands: Path) -> list[Example]:
    rounds = 3 if game == Game.CALIFORNIA else 1
    script = play_match(seed, Habits(natural=True, pauses=0), Rules(game=game), rounds=rounds)
    source = Rendered(script, Shot((960, 540), photos=hands).in_any_room(seed), seed, is_thinned=True)
    return list(examples(script, game, (moment.detections for moment in see_frames(source, Observer(game)))))


def examples(script: Script, game: Game, seen: Iterable[Detections]) -> Iterator[Example]:
    """Only the last question about each landing is kept. Training hides its last moments, for the earlier ones."""
    asked: list[tuple[Array, Landing]] = []

    def note(looks: Sequence[Seen], landing: Landing) -> Brought:
        """In place of an answer, the track carries the question's number. With B's at 0, `after` leaves it alone."""
        asked.append((bringing.clues(looks, landing).astype(np.float16), landing))
        return Brought((len(asked), 0))

    tracker, tracks = Tracker(LAYOUTS[game], note), dict[tuple[int, float], Track]()
    for observation in map(tracker.track, seen):
        tracks |= {(track.id, track.since): track for track in observation.tracks or () if track.hands[0]}
    final = {number: track for (number, _), track in tracks.items()}
    names = {number: DECK[track.odds.argmax()] for number, track in final.items() if track.odds.max() > 0.6}
    laid = sorted(_layings(script), key=lambda one: one.lifted)
    spits = [event["t"] for event in script.events if event["type"] == "spit"]

    def shown(one: _Laid, landing: Landing) -> list[Track]:
        same = (final[number] for number, name in names.items() if name == one.card)
        near = (track for track in same if abs(track.at - landing.at) < _SAME_PLACE)
        return [track for track in near if track.since < landing.since and track.seen > one.lying.level - 0.1]

    for (number, _), track in tracks.items():
        clues, landing = asked[int(track.hands[0]) - 1]
        if number not in names or not script.spell(names[number], landing.since).face_up:
            continue
        this = next((one for one in reversed(laid) if one.card == names[number] and one.lifted < landing.since), None)
        clear = landing.since - _LONG_AGO_S if landing.was_clear == NEVER else landing.was_clear - _SEEMS_CLEAR_S
        if this is None or this.lying.level < clear or any(track.is_settled for track in shown(this, landing)):
            yield Example(clues, NOBODY, (False, False), False)
            continue
        first = [one for one in laid if clear < one.lying.level < this.lying.level and _is_under(one, this)]
        unseen = {one.player for one in first if not shown(one, landing) and this.lying.level < landing.since + 0.1}
        is_turned = game == Game.SPEED and any(abs(t - this.lying.level) < 0.01 for t in spits)
        yield Example(clues, list(Player).index(this.player), (Player.A in unseen, Player.B in unseen), is_turned)


def _layings(script: Script) -> Iterator[_Laid]:
    for card, spells in script.cards.items():
        for held, lying in pairwise(spells):
            if held.holder and lying.face_up and not lying.holder:
                yield _Laid(card, held.holder.player, held.t, lying)


def _is_under(one: _Laid, other: _Laid) -> bool:
    lower, upper = one.lying.pose, other.lying.pose
    return one.card != other.card and math.dist((lower.x, lower.y), (upper.x, upper.y)) < paper.SAME_PLACE_CM
