"""What every phone's page shows: the counts, the camera's advice and the latest calls."""

from dataclasses import asdict
from typing import Any

from referee.judging.events import EventType
from referee.match.state import Call
from referee.match.store.recorder import is_clipped
from referee.present.announcements import announce, ends_countdown
from referee.present.status import while_playing, while_setting_up
from referee.present.words import line, who
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.rules.reference import NAMES
from referee.session.kinds import Refereeing
from referee.session.session import Session
from referee.session.snapshot import Snapshot

_LATEST = 30


def news(session: Session | None, trouble: str | None) -> dict[str, Any]:
    """`trouble` is that of the phone's feed, which matters only if the session is watching it."""
    snapshot = session.snapshot if session else Snapshot()
    if not isinstance(session, Refereeing):
        waiting = {
            "icon": "info",
            "tone": "plain",
            "headline": "Connected",
            "detail": "Set up the match on the computer.",
        }
        return {"status": asdict(while_setting_up(snapshot, trouble)) if session else waiting, "calls": []}
    state, game = session.state(), session.rules.game
    status = while_playing(snapshot, trouble, paused=session.tap.is_paused, correctable=False)
    players = [{"name": who(session.names, p), "cards": state.cards[p], "estimate": state.estimate} for p in Player]
    return {
        "match": f"{id(session)}-{id(session.live._journal)}",
        "title": f"Round {state.round}" if game == Game.SPIT else NAMES[game],
        "status": asdict(status if state.calls else while_setting_up(snapshot, trouble)),
        "players": players,
        "calls": [_call(call, session) for call in state.calls[-_LATEST:]],
    }


def _call(call: Call, session: Refereeing) -> dict[str, Any]:
    event = call.event
    said = announce(event, session.names, session.rules, coached=event.player in session.coached)
    return {
        "number": call.number,
        "text": line(call, session.names),
        "said": said and asdict(said),
        "ends_countdown": ends_countdown(event),
        "has_replay": bool(call.number) and (is_clipped(call) or event.type == EventType.CHALLENGE),
    }
