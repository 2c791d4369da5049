"""How the program starts, and how a failure ends it. Nothing heavy is imported until the process has been set up."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from functools import partial

from referee.errors import RefereeError

_COLLECTS_EVERY = 50_000  # new objects. The judge makes thousands for each look, and hardly any cycles


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix is large enough for its threads to do more than spin
    gc.set_threshold(_COLLECTS_EVERY)
    run = _command()
    gc.freeze()

    from referee.cli.output import complain

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that the terminal cannot spell
    try:
        run()
    except RefereeError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        complain("Cannot write the output, because the disk is full. Free some space, or send it elsewhere.")
        sys.exit(1)


def _command() -> Callable[[], object]:
    """`watch` starts without the other commands, which import the store and the screens."""
    import cv2

    from referee.cli.flags import plain_app
    from referee.cli.watching import watch
    from referee.vision.runtimes import spare_the_cores

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    spare_the_cores()
    if sys.argv[1:2] == ["watch"]:
        alone = plain_app()
        alone.command()(watch)
        return partial(alone, sys.argv[2:], prog_name="spit-referee watch")

    from referee.cli.commands import app

    return partial(app, prog_name="spit-referee")
