import subprocess
import sys
from pathlib import Path


def run(*args):
    command = [sys.executable, "-m", "referee", *map(str, args)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], input="", capture_output=True, text=True)
