"""Keeps rival stories of the game alive until the evidence parts them.

Each face-up track has to be explained, in the order in which they appeared. A game's model offers the explanations,
and a beam search keeps the likely chains of them. The last few seconds are decoded again whenever there is news,
so a card is judged with hindsight: by which slot turned out to be empty, and by what was played on it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import replace
from heapq import heappushpop
from typing import Generic, NamedTuple, Protocol, TypeVar

from referee.judging.cards import Bar, Deed, Known, Step
from referee.judging.tracks import Tracks
from referee.tracking.observations import Track


class AnyTable(Protocol):
    def cards(self) -> Sequence[Known]: ...

    def gist(self) -> Hashable:
        """All of a table that bears on what happens next."""


Table = TypeVar("Table", bound=AnyTable)
_HINDSIGHT_S = 2.6
_UNDECIDED_S = 2.0  # for this long beyond that, rivals are kept although they are not decoded again
DECIDED_S = _HINDSIGHT_S + _UNDECIDED_S
REMEMBERED_S = 8.0  # a story keeps its deeds for this long
_BEAM, _LEAST = 8, 1e-3  # the most stories that are kept, and the least weight beside the best
_RIVALS = 12  # how many are worked out for the beam, since some of them turn out to be one
_EVERY_S = 0.33  # in between, only the tracks from the first that has changed are decoded again


class Model(Protocol[Table]):
    def explain(self, table: Table, track: Track, bar: Bar) -> Iterable[Step[Table]]:
        """The ways in which that track could have come about. Those under the bar may be left out."""

    def elapse(self, table: Table, t: float) -> list[Step[Table]]:
        """Every way to settle what is overdue by then, such as a card that left its slot and has not come down."""

    def counts(self, table: Table) -> Hashable:
        """What the players' counts depend on."""


class Story(NamedTuple, Generic[Table]):
    """A hypothesis. The weights of all that are alive add up to 1."""

    weight: float
    table: Table
    deeds: tuple[Deed, ...] = ()
    trail: tuple[tuple[float, int], ...] = ()  # each track's time and the explanation taken, while it has rivals


class Decoder(Generic[Table]):
    def __init__(self, model: Model[Table], tracks: Tracks, table: Table, since: float) -> None:
        """`table` is how things stood just before `since`."""
        self.stories = [Story(1.0, table)]  # the likeliest first
        self.doubt = 0  # how often a likely story with other counts had to be dropped
        self._model, self._tracks, self._settled = model, tracks, self.stories
        self._done = {number: _showing(track) for number, track in tracks.faces.items() if track.since < since}
        self._again: dict[int, float] = {}
        self._decoded = float("-inf")
        self._recent: list[tuple[int, list[Story[Table]]]] = []  # the stories after each track that is not settled

    @property
    def best(self) -> Table:
        return self.stories[0].table

    def chance(self, of: Callable[[Table], float]) -> float:
        return sum(story.weight * of(story.table) for story in self.stories if story.weight > 0.005)

    def update(self, news: Set[int]) -> bool:
        """`news` names the tracks that have changed. True if the stories were worked out again."""
        now, stories = self._tracks.now, self._settled
        if now - self._decoded >= _EVERY_S:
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
            Story(story.weight * step.chance, step.table, story.deeds + step.deeds, story.trail)
            for story in stories
            for step in self._model.elapse(story.table, t)
        ]
        return stories if later == stories else _likeliest(later)

    def _extend(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        least, extended, weights = [0.0], list[Story[Table]](), [0.0] * _RIVALS
        for story in self._elapse(stories, track.since):
            for step in self._model.explain(story.table, track, Bar(least, story.weight)):
                if (weight := story.weight * step.chance) > least[0]:
                    heappushpop(weights, weight)
                    least[0] = max(least[0], weight * _LEAST, weights[0])
                    trail = (*story.trail, (track.since, len(extended)))
                    extended.append(Story(weight, step.table, story.deeds + step.deeds, trail))
        return _likeliest(extended)

    def _settle(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        """Old doubts that nothing has settled are decided for the best story, or they would fill the beam."""
        self._done[track.id] = _showing(track)
        best = stories[0]
        old = sum(t < track.since - _UNDECIDED_S for t, _ in best.trail)
        dropped = [story for story in stories if story.trail[:old] != best.trail[:old]]
        counts = self._model.counts(best.table)
        self.doubt += sum(story.weight for story in dropped if self._model.counts(story.table) != counts) > 0.15
        recent = self._tracks.now - REMEMBERED_S
        return _likeliest(
            story._replace(deeds=tuple(deed for deed in story.deeds if deed.t > recent), trail=story.trail[old:])
            for story in stories
            if story.trail[:old] == best.trail[:old]
        )


def _showing(track: Track) -> float | None:
    """Since when it has been in the open."""
    return track.back_in_view if track.let_go else None


def _likeliest(stories: Iterable[Story[Table]]) -> list[Story[Table]]:
    """Stories that lead to the same table are one, unless they blame different players on the way."""
    ranked = sorted(stories, key=lambda story: -story.weight)
    first: dict[Hashable, Story[Table]] = {}
    weights = defaultdict[int, float](float)
    for story in ranked:
        if story.weight < ranked[0].weight * _LEAST or len(first) == _BEAM:
            break
        blamed = tuple([deed.player for deed in story.deeds if deed.blames])
        weights[id(first.setdefault((story.table.gist(), blamed), story))] += story.weight
    total = sum(weights.values())
    merged = [story._replace(weight=weights[id(story)] / total) for story in first.values()]
    return sorted(merged, key=lambda story: -story.weight)
