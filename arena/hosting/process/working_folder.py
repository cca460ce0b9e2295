"""Showing a submission's files in a scratch folder, so that `open("params.json")` finds them."""

import os
from pathlib import Path

from arena import limits
from arena.entrants.programs import language_of
from arena.entrants.source import PICKLE
from arena.hosting.sandbox.access_times import read_without_trace

MOST_COPIES = 32
MOST_COPIED = limits.MIB
"""Small data files are copied, so that an agent may overwrite them. The others are linked."""


def show_files(folder: Path, scratch: Path, with_python: bool) -> None:
    """Put what is at the top of `folder` into `scratch`. A Python agent's code is left out."""
    copies = copied = 0
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not with_python and (
            entry.name.endswith(".py") or entry.name in (PICKLE, "__pycache__")
        ):
            continue
        status, target = entry.stat(), scratch / entry.name
        # Nothing in the scratch folder can be executed. A folder has the same bit, and is linked.
        # So is source code, or a runtime could load one module under two paths.
        is_source = entry.name.endswith(".py") or language_of(entry.name)
        is_data = not (status.st_mode & 0o100 or is_source)
        if is_data and copies < MOST_COPIES and copied + status.st_size <= MOST_COPIED:
            target.write_bytes(read_without_trace(entry.path))
            copies, copied = copies + 1, copied + status.st_size
        else:
            target.symlink_to(entry.path)
