"""How to pair a phone, for the app's screen and for a terminal."""

import io

STEPS = (
    "Put the phone on the same Wi-Fi as this computer.",
    "Scan the code with its camera, and open the link.",
    'Choose "Be the camera". A second phone can be a scoreboard.',
)
WARNING = (
    "The browser will warn that the connection is not private, because this computer made its own certificate. "
    "Nothing leaves your network."
)
WAYS_PAST = (
    ("Android", 'Tap "Advanced", then "Proceed".'),
    ("iPhone or iPad", 'Tap "Show Details", then "visit this website".'),
)
NO_PHONE_YET = (
    "No phone has arrived yet. If the link does not open, let Python through this computer's firewall (on Windows, "
    "also mark the Wi-Fi as a private network), and check that the phone is not on a guest network or a VPN."
)


def in_a_terminal(url: str) -> str:
    import segno

    segno.make(url, error="l").terminal(code := io.StringIO(), compact=True, border=2)
    steps = [f"{number}. {step}" for number, step in enumerate(STEPS, start=1)]
    ways = [f"  {system}: {way}" for system, way in WAYS_PAST]
    return "\n".join([code.getvalue(), url, "", *steps, "", WARNING, *ways, "", "Ctrl-C stops it."])
