"""One worker's copies of the submissions that it has met."""

from dataclasses import dataclass
from pathlib import Path

from arena.entrants.source import Fetch
from arena.entrants.submission import Files, unpack, write_files
from arena.errors import MachineError
from arena.hosting.process.preload import Imports, imports_of


@dataclass(frozen=True)
class Unpacked:
    """A submission on disk."""

    folder: Path
    imports: Imports


class Submissions:
    """Each has a folder in `root`, which holds nothing else."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._count = 0
        self._unpacked: dict[str, Unpacked] = {}

    def get(self, content: str, fetch: Fetch) -> Unpacked:
        """Give the submission with this hash. It is unpacked on first use."""
        if content not in self._unpacked:
            files = unpack(fetch(content))
            self._unpacked[content] = Unpacked(self.write(files), imports_of(files))
        return self._unpacked[content]

    def write(self, files: Files) -> Path:
        """Put files into a new folder."""
        folder = self._root / f"submission-{self._count}"
        self._count += 1
        try:
            folder.mkdir(parents=True)
            write_files(files, folder)
        except OSError as error:
            raise MachineError(f"cannot unpack a submission: {error}") from None
        return folder
