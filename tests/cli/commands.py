"""Runs the command line: in a process of its own, or more cheaply in this one."""

import json
import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

# Forked from a process that has imported the package already, which saves a second on every start.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["tests.cli.preloaded"])


def _main(words, environment, outputs):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["referee", *words]
    runpy.run_module("referee", run_name="__main__")


def run(*args):
    with TemporaryDirectory() as folder:
        words, outputs = [str(word) for word in args], [Path(folder, name) for name in ("out", "err")]
        process = processes.Process(target=_main, args=(words, dict(os.environ), outputs))
        process.start()
        process.join()
        return CompletedProcess(words, process.exitcode, *(path.read_text("utf-8") for path in outputs))


def said(*words):
    """In this process, so that it sees what a test has patched. A `RefereeError` is raised."""
    from referee.cli.commands import app

    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False).stdout


def lines(*words):
    return [json.loads(line) for line in said(*words, "--json").splitlines()]
