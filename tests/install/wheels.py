"""Checks that each supported computer installs with no compiler, on every Python that the package admits.

pip compiles the newest release sooner than take an older wheel. So what is chosen must be the same whether or not
source is allowed. uv does the choosing, since pip reads markers as this computer whatever `--platform` says.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.specifiers import SpecifierSet

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
ADMITTED = SpecifierSet(tomllib.loads(PROJECT.read_text("utf-8"))["project"]["requires-python"])
PYTHONS = list(ADMITTED.filter(f"3.{minor}" for minor in range(30)))
COMPUTERS = (
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)


def chosen(python: str, computer: str, *flags: str) -> set[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet", "--no-header", "--no-annotate"]
    command += [f"--python={sys.executable}", f"--python-version={python}", f"--python-platform={computer}", *flags]
    return set(
        subprocess.check_output(command, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}, text=True).split()
    )


def main() -> None:
    faults = [
        f"Python {python} on {computer} would compile {package}."
        for python in PYTHONS
        for computer in COMPUTERS
        for package in chosen(python, computer) - chosen(python, computer, "--only-binary=:all:")
    ]
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"Python {', '.join(PYTHONS)}: every package has a wheel on all {len(COMPUTERS)} systems.")


if __name__ == "__main__":
    main()
