"""The stated limits on size. docs/confinement.md lists them for users."""

from msgspec import Struct

MIB = 1 << 20

SUBMISSION_PACKED = 32 * MIB
SUBMISSION_UNPACKED = 128 * MIB
"""These two are defaults. The organiser can raise the first, and the second keeps in proportion."""
LARGEST_SUBMISSION = 512 * MIB
SUBMISSION_FILES = 5_000
INNER_ARCHIVES = 8
NOTEBOOKS = 16
"""How many of each are opened, at any depth, in search of one submission's agent."""
DOCUMENT = 4 * MIB
"""A tournament file, or a file that a rule names."""

MESSAGE = 8 * MIB
PRODUCT = 64 * MIB
LOG = 32 * 1024
REASON = 400
LABEL = 64

NOTE_NAMES = 32
NOTE_NUMBERS = 4_096
NOTES_KEPT = 256
NOTE_NUMBERS_KEPT = 32_768
"""For one seat in one match, so that series of large arrays are thinned further."""

ACTIONS_KEPT = 2 * MIB
"""Compressed, for one match."""

ENTRANTS = 1_000
MATCHES = 10_000_000

SCRATCH_FILES = 1_000
OPEN_FILES = 128
THREADS = 64
SHARED_MAPPINGS = 32


class Resources(Struct, frozen=True):
    """The bytes that one agent may take. The organiser can set them."""

    memory: int = 2_048 * MIB
    scratch: int = 128 * MIB
    submission: int = SUBMISSION_PACKED
    """The size of its files once they are packed."""

    @property
    def shared_mapping(self) -> int:
        """The largest mapping of shared memory. Each one counts as this much, whatever its size."""
        return min(self.memory // SHARED_MAPPINGS, 1_024 * MIB)


def in_mib(size: int) -> str:
    """A limit as messages state it."""
    return f"{size // MIB:,} MiB"
