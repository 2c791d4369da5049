"""How to pair a phone, for a terminal."""

import io

from referee.present.screens.pairing import FOR_THE_OWNER, STEPS, WARNING, WAYS_PAST


def in_a_terminal(url: str, scoreboard_url: str) -> str:
    import segno

    segno.make(url, error="l").terminal(code := io.StringIO(), compact=True, border=2)
    steps = [f"{number}. {step}" for number, step in enumerate(STEPS, start=1)]
    ways = [f"  {system}: {way}" for system, way in WAYS_PAST]
    guests = [
        'For a guest, tap "Invite a guest" on your phone, or pass on this link to the scoreboard:',
        scoreboard_url,
    ]
    return "\n".join(
        [code.getvalue(), url, FOR_THE_OWNER, "", *steps, "", *guests, "", WARNING, *ways, "", "Ctrl-C stops it."]
    )
