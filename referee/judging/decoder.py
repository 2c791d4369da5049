"""Keeps rival stories of the game alive until the evidence parts them.

Each face-up track has to be explained, in the order in which they appeared. A game's model offers the explanations,
and a beam search keeps the likely chains of them. The last few seconds are decoded again whenever there is news,
so a card is judged with hindsight: by which slot turned out to be empty, and by what was played on it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Set
from dataclasses import replace
from typing import Generic, NamedTuple, Protocol, TypeVar

from referee.judging.cards import Bar, Deed, Step
from referee.judging.tracks import Tracks
from referee.tracking.observations import Track

Table = TypeVar("Table", bound=Hashable)
_HINDSIGHT_S = 2.6
_UNDECIDED_S = 2.0  # for this long beyond that, rivals are kept although they are not decoded again
REMEMBERED_S = 8.0  # a story keeps its deeds for this long
_BEAM, _LEAST = 8, 1e-3  # the most stories that are kept, and the least weight beside the best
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
        self._done = {number for number, track in tracks.faces.items() if track.since < since}
        self._faint = {number for number in self._done if not tracks.faces[number].let_go}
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
        self.stories = _likeliest(
            Story(story.weight * step.chance, step.table, story.deeds + step.deeds)
            for story in stories
            for step in self._model.elapse(story.table, now)
        )
        return True

    def _unexplained(self) -> list[Track]:
        """A track that was faint under a hand when it was explained gets a second hearing once it lies in the open."""
        faces = self._tracks.faces
        for number in [number for number in self._faint if faces[number].let_go]:
            self._again[number] = faces[number].seen
            self._faint.remove(number)
            self._done.remove(number)
        waiting = [faces[number] for number in faces.keys() - self._done]
        waiting = [replace(one, since=self._again[one.id]) if one.id in self._again else one for one in waiting]
        return sorted(waiting, key=lambda track: (track.since, track.id))

    def _extend(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        least, extended = [0.0], list[Story[Table]]()
        for story in stories:
            for overdue in self._model.elapse(story.table, track.since):
                so_far = story.weight * overdue.chance
                for step in self._model.explain(overdue.table, track, Bar(least, so_far)):
                    if (weight := so_far * step.chance) > least[0]:
                        least[0] = max(least[0], weight * _LEAST)
                        deeds, trail = story.deeds + overdue.deeds + step.deeds, (track.since, len(extended))
                        extended.append(Story(weight, step.table, deeds, (*story.trail, trail)))
        return _likeliest(extended)

    def _settle(self, stories: list[Story[Table]], track: Track) -> list[Story[Table]]:
        """Old doubts that nothing has settled are decided for the best story, or they would fill the beam."""
        self._done.add(track.id)
        self._faint |= set() if track.let_go else {track.id}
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


def _likeliest(stories: Iterable[Story[Table]]) -> list[Story[Table]]:
    """Stories that lead to the same table are one."""
    ranked = sorted(stories, key=lambda story: -story.weight)
    first: dict[Table, Story[Table]] = {}
    weights = defaultdict[int, float](float)
    for story in ranked:
        if story.weight < ranked[0].weight * _LEAST or len(first) == _BEAM:
            break
        weights[id(first.setdefault(story.table, story))] += story.weight
    total = sum(weights.values())
    merged = [story._replace(weight=weights[id(story)] / total) for story in first.values()]
    return sorted(merged, key=lambda story: -story.weight)
