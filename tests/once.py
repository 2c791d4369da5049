"""Costly fixtures that are made once in a run, whichever of its workers want them."""

import fcntl
import os
import shutil


def made_once(tmp_path_factory, name, make):
    """A folder that `make` has filled. It is shared, so copy it to change it."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / f"shared {name}"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            make(draft := tmp_path_factory.mktemp(name))
            shutil.move(draft, folder)
    return folder
