"""The code of an unpackaged arena, which a results file holds."""

import os

from arena.catalogue.unpackaged import load_stored_code
from arena_tournaments.store.reader import Reader


def trust_arena(path: str | os.PathLike[str]) -> None:
    """Run the arena's code that a results file holds, unconfined, so that it can be played again.

    Nothing else ever runs that code. For an installed arena this does nothing.
    """
    with Reader(path) as reader:
        if key := reader.settings().conditions.code:
            load_stored_code(key, reader.blob)
