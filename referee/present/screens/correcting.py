"""Makes a correction from a screen."""

from referee.match.corrections import Correction
from referee.present.outcome import lost_result
from referee.present.viewer import Viewer
from referee.session.case import Case


def correct(viewer: Viewer, case: Case, correction: Correction) -> None:
    """One card can decide a match, so it says if the result has gone."""
    before = case.state()
    if news := lost_result(before, case.correct(correction), case.names):
        viewer.tell(news)
