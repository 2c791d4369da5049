"""How to pair a phone, for a terminal."""

import io

from referee.present.screens.pairing import STEPS, WARNING, WAYS_PAST


def in_a_terminal(url: str) -> str:
    import segno

    segno.make(url, error="l").terminal(code := io.StringIO(), compact=True, border=2)
    steps = [f"{number}. {step}" for number, step in enumerate(STEPS, start=1)]
    ways = [f"  {system}: {way}" for system, way in WAYS_PAST]
    return "\n".join([code.getvalue(), url, "", *steps, "", WARNING, *ways, "", "Ctrl-C stops it."])
