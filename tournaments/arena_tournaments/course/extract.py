"""Writing out the submissions that a results file or a server's folder holds."""

from pathlib import Path

from arena.catalogue.unpackaged import decode_code
from arena.entrants.entrant import Entrant
from arena.entrants.submission import unpack, write_files
from arena_tournaments.course.folders import folder_names, new_folder
from arena_tournaments.store.reader import Reader

ARENA = "_arena"
"""The folder for the code of an arena that belongs to no plugin."""


def extract(results: Path, folder: Path) -> list[tuple[Entrant, str | None]]:
    """Write each current submission's files to a folder that is named after its entrant.

    Gives every current entrant with the name of its folder, if it has files. Nothing is run.
    """
    with Reader(results) as reader, reader.snapshot(), new_folder(folder) as draft:
        entrants = reader.settings().tournaments()[0].entrants
        submitted = [each for each in entrants if each.source.kind == "submission"]
        labels = [each.label for each in submitted]
        names = dict(zip(labels, folder_names([ARENA, *labels])[1:], strict=True))
        for entrant in submitted:
            write_files(unpack(reader.blob(entrant.source.content)), draft / names[entrant.label])
        if key := reader.settings().conditions.code:
            code = decode_code(reader.blob(key))
            stem = code.module if code.module.isidentifier() else "arena"
            name = f"{stem[:100]}.py" if code.file else "arena.pickle"
            write_files({name: code.data}, draft / ARENA)
    return [(entrant, names.get(entrant.label)) for entrant in entrants]
