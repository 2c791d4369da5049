"""Saves one file about a call that the referee got wrong, which the players may send to the project."""

from contextlib import suppress

from referee.errors import RefereeError
from referee.present import storage as words
from referee.present.json_lines import call_line, event_line
from referee.present.screens.saving import catch_up, save
from referee.present.viewer import Viewer
from referee.session.case import Case
from referee.store import wrong_call


def save_wrong_call(viewer: Viewer, case: Case, call_number: int) -> None:
    if (match := case.saved()) is None:
        raise RefereeError("This match is not being saved, so there is nothing to make the file from.")
    catch_up(viewer, match)
    state = case.state()
    call, clip = state.call(call_number), None
    with suppress(RefereeError):
        clip = case.footage(call_number).clip
    corrected, observed = wrong_call.is_corrected(state, call), wrong_call.was_observed(match, call)
    name, note = (
        wrong_call.file_name(match, call_number),
        words.wrong_call(clip, corrected=corrected, observed=observed),
    )
    save(
        viewer,
        name,
        wrong_call.MEDIA_TYPE,
        lambda: wrong_call.packed(match, call_number, clip, call_line, event_line),
        note,
    )
