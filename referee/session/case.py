"""A match to look into or correct, whether it is being played or was saved."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.match.corrections import Correction
from referee.match.state import MatchState
from referee.present.replay.replay import Replay
from referee.present.words import Names
from referee.rules.house import Rules
from referee.session.kinds import Refereeing
from referee.store.saved import SavedMatch, Store


@dataclass(frozen=True)
class Case:
    names: Names
    rules: Rules
    state: Callable[[], MatchState]
    correct: Callable[[Correction], MatchState]
    replay: Callable[[int], Replay]
    saved: Callable[[], SavedMatch | None]

    @classmethod
    def of_saved(cls, match: SavedMatch) -> "Case":
        return cls(match._names_now(), match.rules, match.state, match.correct, match.replay, lambda: match)

    @classmethod
    def of_session(cls, session: Refereeing, store: Store) -> "Case":
        def saved() -> SavedMatch | None:
            return None if session.live.number is None else store.match(session.live.number)

        return cls(session.names, session.rules, session.state, session.correct, session.live._replay, saved)
