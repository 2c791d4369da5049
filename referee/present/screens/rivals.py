"""Everyone who has played under a name: their records, personal bests and charts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from referee.errors import RefereeError
from referee.match.handicaps import suggestion
from referee.match.profiles import Profile
from referee.match.records import Outing, Record, records
from referee.match.spelling import identity, in_order
from referee.present import records as words
from referee.present.charts import bars, paired_bars
from referee.present.figures import side_by_side
from referee.present.outcome import first_deal, why_suggested
from referee.present.reference import NAMES
from referee.present.screens.camera_setup import CameraSetup
from referee.present.screens.match_page import MatchPage
from referee.present.screens.paging import Paged, nothing_here
from referee.present.screens.profile_changes import Merging, Renaming
from referee.present.screens.question import Question
from referee.present.screens.starting import rematch
from referee.present.viewer import Viewer
from referee.present.views.blocks import Block, Button, Choice, Group, Item, Text, panel, some
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.session.plan import Plan
from referee.store import players
from referee.store.saved import Store

_PAIRS_CHARTED = 6  # matches; more pairs of bars would not fit a phone
_RIVALRIES_SHOWN = 3  # the most played; the others are on each player's page
_Everyone = dict[str, tuple[Record, Profile]]  # by identity


class _Records(Paged):
    """They are read again each time that it comes to the front, which is quick for matches that have not changed."""

    def __init__(self, viewer: Viewer, everyone: _Everyone) -> None:
        super().__init__(viewer)
        self._everyone, self._note = everyone, "Loading…"
        self._game: Game | None = None

    def enter(self) -> None:
        self.viewer.later(partial(_read, self.desk.store), self._loaded, self._failed)

    def do_game(self, game: str) -> None:
        self._game = Game(game)

    def do_match(self, number: int) -> None:
        self.viewer.open(MatchPage(self.viewer, self.desk.store.match(number)))

    def do_player(self, name: str) -> None:
        self.viewer.open(ProfilePage(self.viewer, self._everyone, name))

    def _loaded(self, everyone: _Everyone) -> None:
        self._everyone, self._note = everyone, words.NOBODY

    def _failed(self, error: RefereeError) -> None:
        self._everyone, self._note = {}, str(error)

    def _find(self, name: str) -> tuple[Record, Profile]:
        if found := self._everyone.get(identity(name)):
            return found
        raise RefereeError(f"{in_order(name)} has no saved matches now.")

    def _charts(self, record: Record, draw: Callable[[Game], tuple[int, list[Block]]]) -> tuple[Block, ...]:
        games = record.games
        game = self._game if self._game in games else games[0]
        options, (count, charts) = tuple((str(one), NAMES[one]) for one in Game if one in games), draw(game)
        return some(
            Choice(options, str(game), command("game")) if games[1:] else None,
            Text(words.charted(game, count) if charts else "No cards played yet", tone="soft"),
            *charts,
        )


class Rivals(_Records):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer, {})

    def view(self) -> View:
        everyone = [record for record, _ in self._everyone.values()]
        items = [
            Item(record.name, words.results(record.tally), "person", command("player", record.name))
            for record in self.page_of(everyone)
        ]
        if not items:
            return View("Rivals", ((nothing_here(self._note, "people"),),))
        pairs = [(one.name, rival, tally) for one in everyone for rival, tally in one.rivals().items()]
        pairs = [pair for pair in pairs if identity(pair[0]) < identity(pair[1])]  # each pair once
        pairs.sort(key=lambda pair: pair[2].won + pair[2].lost + pair[2].drawn, reverse=True)
        rivalries = [
            Item(
                f"{in_order(name)} v {in_order(rival)}",
                words.head_to_head(name, rival, tally),
                "people",
                command("pair", name, rival),
            )
            for name, rival, tally in pairs[:_RIVALRIES_SHOWN]
        ]
        players = Group(some(*items, self.pager(len(everyone))), "Players")
        return View("Rivals", (some(Group(tuple(rivalries), "Head to head") if rivalries else None, players),))

    def do_pair(self, name: str, rival: str) -> None:
        self.viewer.open(HeadToHead(self.viewer, self._everyone, name, rival))


class ProfilePage(_Records):
    def __init__(self, viewer: Viewer, everyone: _Everyone, name: str) -> None:
        super().__init__(viewer, everyone)
        self._name = name

    def view(self) -> View:
        record, profile = self._find(self._name)

        def draw(game: Game) -> tuple[int, list[Block]]:
            found = words.trends(record, game)
            return len(found[0].values) if found else 0, [panel(bars(one), title=one.title) for one in found]

        met = list(record.rivals().items())
        rivals = [
            Item(
                f"Against {in_order(name)}",
                words.head_to_head(record.name, name, tally),
                "people",
                command("rival", name),
            )
            for name, tally in self.page_of(met)
        ]
        bests = [
            Item(f"{what}: {value}", words.occasion(outing), "win", command("match", outing.match))
            for what, value, outing in words.bests(record)
        ]
        others = [Item(name, extra=Button("Separate", command("separate", name))) for name in profile.other_names]
        summary = some(
            Group((Text(words.results(record.tally), "heading", centred=True),), ground="felt"),
            Group(some(*rivals, self.pager(len(met))), "Head to head") if rivals else None,
            Group(tuple(bests), "Personal bests") if bests else None,
            Group(tuple(others), "Has also played as") if others else None,
        )
        footer = Button("Rename", command("rename"), "edit"), Button("Merge", command("merge"), "people")
        return View(record.name, (summary, self._charts(record, draw)), footer)

    def do_rival(self, name: str) -> None:
        self.viewer.open(HeadToHead(self.viewer, self._everyone, self._name, name))

    def do_rename(self) -> None:
        self.viewer.open(Renaming(self.viewer, self._find(self._name)[1], self._became))

    def do_merge(self) -> None:
        self.viewer.open(Merging(self.viewer, self._find(self._name)[1], self._became))

    def do_separate(self, name: str) -> None:
        def separate() -> None:
            self._became(players.separate(self.desk.store, name))

        text = f"The matches played as {in_order(name)} will no longer count as {in_order(self._name)}'s."
        self.viewer.open(Question(self.viewer, f"Separate {in_order(name)}?", text, "Separate", separate))

    def _became(self, profile: Profile) -> None:
        self._everyone, self._name = _read(self.desk.store), profile.name


class HeadToHead(_Records):
    def __init__(self, viewer: Viewer, everyone: _Everyone, name: str, rival: str) -> None:
        super().__init__(viewer, everyone)
        self._names = {Player.A: name, Player.B: rival}

    def view(self) -> View:
        names, (ours, theirs) = self._names, self._both()
        tally, met = ours.tally, ours.outings[::-1]

        def draw(game: Game) -> tuple[int, list[Block]]:
            pairs = words.paired_trends(ours, theirs, game, _PAIRS_CHARTED)
            charts: list[Block] = [panel(paired_bars(a, b, names), title=a.title) for a, b in pairs]
            return len(pairs[0][0].values) if pairs else 0, charts

        standing = Text(words.head_to_head(ours.name, theirs.name, tally), "large", centred=True)
        advice = suggestion(ours, theirs.name)
        why = advice and f"{first_deal(advice.handicap, names)} {why_suggested(advice, names)}"
        summary = some(
            Group((standing,), ground="felt"),
            side_by_side("Together", names, words.compared(ours, theirs)),
            panel(
                Text(why),
                Button("Play with this handicap", command("handicap", advice.handicap)),
                title="For a closer match",
            )
            if why and advice
            else None,
        )
        meetings = Group(some(*map(_meeting, self.page_of(met)), self.pager(len(met))), "Matches")
        footer = (Button("Rematch", command("rematch"), "play", "primary"),)
        return View(
            f"{in_order(ours.name)} v {in_order(theirs.name)}", (summary, (*self._charts(ours, draw), meetings)), footer
        )

    def do_rematch(self) -> None:
        rematch(self.viewer, self.desk.store.match(self._both()[0].outings[-1].match))

    def do_handicap(self, handicap: int) -> None:
        """They keep the seats and the rules of their last match of Spit."""
        last = [one for one in self._both()[0].outings if one.game == Game.SPIT][-1]
        plan = Plan.of_saved(self.desk.store.match(last.match)).again()
        names = {last.seat: last.name, last.seat.opponent: last.opponent}
        handicap = handicap if last.seat == Player.A else -handicap
        self.viewer.open(CameraSetup(self.viewer, replace(plan, names=names, handicap=handicap)))

    def _both(self) -> tuple[Record, Record]:
        name, rival = self._names.values()
        ours, theirs = self._find(name)[0].against(rival), self._find(rival)[0].against(name)
        if not ours.outings:
            raise RefereeError(f"{in_order(name)} and {in_order(rival)} have no saved matches together now.")
        return ours, theirs


def _meeting(outing: Outing) -> Item:
    detail = f"{NAMES[outing.game]}, {words.day(outing)}" + ". Open it to confirm the result" * outing.estimate
    return Item(words.result(outing), detail, "win" if outing.result else "pause", command("match", outing.match))


def _read(store: Store) -> _Everyone:
    known = {identity(one.name): one for one in players.everyone(store)}
    return {key: (record, known[key]) for record in records(store.history()) if (key := identity(record.name)) in known}
