"""Checks that each supported computer installs with no compiler. It downloads about 1 GB, so CI leaves it out.

python -m tests.install.wheels FOLDER
"""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
NEVER_COMPILED = {"onnxruntime"}  # it publishes no source, so pip goes back to its newest wheel


def linux(machine: str) -> list[str]:
    return [f"manylinux2014_{machine}", *(f"manylinux_2_{glibc}_{machine}" for glibc in range(17, 29))]


COMPUTERS = {
    "Windows x64": ("win32", "AMD64", ["win_amd64"]),
    "macOS 14, Apple silicon": ("darwin", "arm64", ["macosx_14_0_arm64"]),
    "macOS 14, Intel": ("darwin", "x86_64", ["macosx_14_0_x86_64"]),
    "Linux x64": ("linux", "x86_64", linux("x86_64")),
    "Linux ARM": ("linux", "aarch64", linux("aarch64")),
}


def wheels(wanted: Iterable[Requirement], python: str, tags: list[str], folder: str) -> dict[str, Version]:
    command = [sys.executable, "-m", "pip", "download", "--dest", folder, "--only-binary=:all:"]
    command += [f"--python-version={python}", *(f"--platform={tag}" for tag in tags)]
    done = subprocess.run([*command, *(f"{r.name}{r.specifier}" for r in wanted)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"Python {python}, {tags[0]}: {done.stderr}")
    names = re.findall(r"(?:Saved|already downloaded) .*[/\\](\S+\.whl)", done.stdout)
    return dict(parse_wheel_filename(name)[:2] for name in names)


def main(folder: str) -> None:
    # pip reads markers as this computer, whatever --platform says, so ours and Kivy's are read here.
    everything = [Requirement(line) for line in (*PROJECT["dependencies"], *(requires("kivy") or ()))]
    faults = 0
    for python in PYTHONS:
        for name, (system, machine, tags) in COMPUTERS.items():
            there = {"sys_platform": system, "platform_machine": machine, "python_version": python, "extra": ""}
            wanted = [r for r in everything if not r.marker or r.marker.evaluate(there)]
            found = wheels(wanted, python, tags, folder)
            # A plain `pip install` compiles the newest release sooner than take an older wheel. Linux has the newest.
            common = {r.name for r in everything if not r.marker}
            newest = wheels((r for r in wanted if r.name in common), python, linux("x86_64"), folder)
            behind = [p for p in found if p not in NEVER_COMPILED and found[p] < newest.get(p, found[p])]
            print(
                f"Python {python}, {name}: {len(found)} wheels", *(f"; would compile {p}" for p in behind), flush=True
            )
            faults += len(behind)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main(sys.argv[1])
