"""A deck that is known to be misread: 1, V, D and R in DejaVu Serif Condensed. Prints its faults in 6 s of play.

    python -m benchmarks.french_deck

It needs Debian's fonts-dejavu-extra, and draws the same deck whatever else is installed.
"""

from unittest.mock import patch

from benchmarks.rendered import Rendered
from benchmarks.scoring import by_rank, compare
from datasets.decks import lettering, printed
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import watch

_FONT = lettering.SOURCE / "truetype/dejavu/DejaVuSerifCondensed.ttf"
_FONTS = [_FONT] * 26  # the length of the list steers the seeded choices that follow
_SHOT = Shot((960, 600), fps=15, harshness=0.3, sound=False, made_up_deck=True, designs=("french",))


def main() -> None:
    if not _FONT.exists():
        raise SystemExit("The deck's font is missing: apt-get install fonts-dejavu-extra")
    script = play_round(190, Habits(pace=1.3, fouls=0.25, races=0, pauses=0, takes_back=0))
    script.duration = 7
    with patch.object(lettering, "_fonts", lambda: _FONTS), patch.object(printed, "available", lambda: False):
        calls = [call.to_dict() for call in watch(Rendered(script, _SHOT, 3))]
    truths, called = (
        [by_rank(line) for line in lines if line["type"] in ("spit", "play", "illegal", "foul") and line["t"] < 6.2]
        for lines in (script.events, calls)
    )
    for heading, faults in zip(("Missed", "Called falsely"), compare(truths, called), strict=True):
        print(f"{heading}: {len(faults)}", *faults, sep="\n  ")


if __name__ == "__main__":
    main()
