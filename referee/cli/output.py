"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from collections.abc import Mapping

from rich.console import Console

# File names are the user's text: no markup or emoji codes are read in them, and no line is wrapped.
results = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
messages = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def print_json(line: Mapping[str, object]) -> None:
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def complain(message: object) -> None:
    messages.print(" ".join(str(message).splitlines()), style="yellow")
