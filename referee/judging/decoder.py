"""Keeps rival stories of the game alive until the evidence parts them.

Each face-up track has to be explained, in the order in which they appeared. A game's model offers the explanations,
and a beam search keeps the likely chains of them. The last few seconds are decoded again whenever there is news,
so a card is judged with hindsight: by which slot turned out to be empty, and by what was played on it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import replace
from heapq import heappushpop
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from referee.judging import priors
from referee.judging.cards import Action, Known, Step, Threshold
from referee.judging.events import BLAME
from referee.judging.scales import MOMENT_S, RULED_OUT
from referee.judging.tracks import KEPT_S, Tracks
from referee.tracking.observations import Track


class AnyTable(Protocol):
    def cards(self) -> Sequence[Known]: ...

    def key(self) -> Hashable:
        """All of a table that bears on what happens next."""


Table = TypeVar("Table", bound=AnyTable)
_HINDSIGHT_S = 2.6
_UNDECIDED_S = 2.0  # for this long beyond that, rivals are kept although they are not decoded again
DECIDED_S = _HINDSIGHT_S + _UNDECIDED_S
_BEAM = 12  # the most stories that are kept; twice as many are worked out, since some turn out to be one
LEAST = 1e-3  # the least weight of a story, beside the best


class Model(Protocol[Table]):
    def explain(self, table: Table, track: Track, threshold: Threshold) -> Iterable[Step[Table]]:
        """The ways in which that track could have come about. Those under the threshold may be left out."""

    def elapse(self, table: Table, t: float) -> list[Step[Table]]:
        """Every way to settle what is overdue by then, such as a card that left its slot and has not come down."""

    def counts(self, table: Table) -> Hashable:
        """What the players' counts depend on."""


class Story(NamedTuple, Generic[Table]):
    """A hypothesis. The weights of all that are alive add up to 1."""

    weight: float
    table: Table
    actions: tuple[Action, ...] = ()
    trail: tuple[tuple[float, int], ...] = ()  # each track's time and the explanation taken, while it has rivals


class Strain(NamedTuple):
    """How hard it was to explain one track. The stories left may agree only because the true one was dropped."""

    t: float
    best: Story[Any]
    dropped: Sequence[Story[Any]]  # with their shares of the weight
    surprise: float  # in nats, by which even the best explanations were worse than an odd one


class Decoder(Generic[Table]):
    def __init__(self, model: Model[Table], tracks: Tracks, table: Table, since: float) -> None:
        """`table` is how things stood just before `since`."""
        self.stories = [Story(1.0, table)]  # the likeliest first
        self.doubts = [0.0]  # the weight of the stories with other counts, each time that some had to be dropped
        self._strains: dict[int, Strain] = {}  # by the track; under a negative number, from when it was settled
        self._model, self._tracks, self._settled = model, tracks, self.stories
        self._done = {number: _showing(track) for number, track in tracks.faces.items() if track.since < since}
        self._again: dict[int, float] = {}
        self._decoded = float("-inf")
        self._recent: list[tuple[int, list[Story[Table]]]] = []  # the stories after each track that is not settled

    @property
    def best(self) -> Table:
        return self.stories[0].table

    def chance(self, of: Callable[[Table], float]) -> float:
        return sum(story.weight * of(story.table) for story in self.stories if story.weight > RULED_OUT)

    @property
    def strains(self) -> list[Strain]:
        """Of the tracks that are not yet decided."""
        return [one for one in self._strains.values() if one.t > self._tracks.now - DECIDED_S]

    def update(self, news: Set[int]) -> bool:
        """`news` names the tracks that have changed. True if the stories were worked out again."""
        now, stories = self._tracks.now, self._settled
        if now - self._decoded >= MOMENT_S:  # in between, only the tracks from the first that has changed are decoded
            self._decoded, self._recent = now, []
        elif not news:
            return False
        known, self._recent = self._recent, []
        for track in self._unexplained():
            if known and known[0][0] == track.id and track.id not in news:
                stories = known.pop(0)[1]
            else:
                known, stories = [], self._extend(stories, track)
            if track.since < self._decoded - _HINDSIGHT_S:
                known, stories = [], self._settle(stories, track)
                self._settled = stories
            else:
                self._recent.append((track.id, stories))
        self.stories = self._elapse(stories, now)
        return True

    def _unexplained(self) -> list[Track]:
        """A card that comes out into the open, where the best story has none, is explained afresh."""
        faces, now = self._tracks.faces, self._tracks.now
        out = {n for n, was in self._done.items() if (one := faces[n]).on_top == now and was != _showing(one)}
        for number in out and out - {card.rest for card in (*self.best.cards(), *self._settled[0].table.cards())}:
            self._again[number] = now
            del self._done[number]
        waiting = [faces[number] for number in faces.keys() - self._done.keys()]
        waiting = [replace(one, since=self._again[one.id]) if one.id in self._again else one for one in waiting]
        # Of two cards that first show in the same look, the one that goes on showing is the upper.
        return sorted(waiting, key=lambda track: (track.since, track.is_settled, track.id))

    def _elapse(self, stories: list[Story[Table]], t: float) -> list[Story[Table]]:
        later = [
            Story(story.weight * step.chance, step.table, story.actions + step.actions, story.trail)
            for story in stories
            for step in self._model.elapse(story.table, t)
        ]
        return stories if later == stories else _likeliest(later)

    def _extend(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        least, extended, weights = [0.0], list[Story[Table]](), [0.0] * 2 * _BEAM
        for story in self._elapse(stories, track.since):
            for step in self._model.explain(story.table, track, Threshold(least, story.weight)):
                if (weight := story.weight * step.chance) > least[0]:
                    heappushpop(weights, weight)
                    least[0] = max(least[0], weight * LEAST, weights[0])
                    trail = (*story.trail, (track.since, len(extended)))
                    extended.append(Story(weight, step.table, story.actions + step.actions, trail))
        merged = _merged(extended)
        kept, dropped = _in_the_beam(_normalised(merged))
        surprise = max(-math.log(sum(story.weight for story in merged) / priors.ODD), 0)
        self._strains[track.id] = Strain(track.since, kept[0], dropped, surprise)
        return _normalised(kept)

    def _settle(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        """Old doubts that nothing has settled are decided for the best story, or they would fill the beam."""
        self._done[track.id] = _showing(track)
        best = stories[0]
        old = sum(t < track.since - _UNDECIDED_S for t, _ in best.trail)
        dropped = [story for story in stories if story.trail[:old] != best.trail[:old]]
        counts = self._model.counts(best.table)
        if doubt := sum(story.weight for story in dropped if self._model.counts(story.table) != counts):
            self.doubts.append(doubt)
        recent = self._tracks.now - KEPT_S
        self._strains = {number: strain for number, strain in self._strains.items() if strain.t > recent}
        self._strains[-1 - track.id] = Strain(track.since, best, dropped, 0)
        return _likeliest(
            story._replace(
                actions=tuple(action for action in story.actions if action.t > recent), trail=story.trail[old:]
            )
            for story in stories
            if story.trail[:old] == best.trail[:old]
        )


def _showing(track: Track) -> float | None:
    """Since when it has been in the open."""
    return track.back_in_view if track.let_go else None


def _likeliest(stories: Iterable[Story[Table]]) -> list[Story[Table]]:
    return _normalised(_in_the_beam(_merged(stories))[0])


def _normalised(stories: list[Story[Table]]) -> list[Story[Table]]:
    total = sum(story.weight for story in stories)
    return [Story(story.weight / total, *story[1:]) for story in stories]


def _merged(stories: Iterable[Story[Table]]) -> list[Story[Table]]:
    """The likeliest first. Stories that lead to one table are one, unless they blame different players on the way."""
    ranked = sorted(stories, key=lambda story: -story.weight)
    ranked = [story for story in ranked if story.weight >= ranked[0].weight * LEAST]
    if len(ranked) < 2:
        return ranked
    first: dict[Hashable, Story[Table]] = {}
    weights = defaultdict[int, float](float)
    for story in ranked:
        weights[id(first.setdefault((story.table.key(), _blamed(story)), story))] += story.weight
    return sorted((Story(weights[id(story)], *story[1:]) for story in first.values()), key=lambda story: -story.weight)


def _in_the_beam(stories: list[Story[Table]]) -> tuple[list[Story[Table]], list[Story[Table]]]:
    """Those that are kept, and the rest. There is always room for a story that blames otherwise than the others."""
    kept, dropped = stories[:_BEAM], list[Story[Table]]()
    blamed = set(map(_blamed, kept if stories[_BEAM:] else ()))
    for story in stories[_BEAM:]:
        (dropped if (blames := _blamed(story)) in blamed else kept).append(story)
        blamed.add(blames)
    return kept, dropped


def _blamed(story: Story[Table]) -> Hashable:
    return tuple([action.player for action in story.actions if action.type in BLAME])
