"""Who is in a class. `collect` saves the list beside the folders, and a run keeps it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import DecodeError, Struct, json, structs

from arena.entrants.source import split_class
from arena.errors import InputError
from arena.inputs.files import read_text

FILE = ".class.json"
"""It is hidden, so that `class/*` names only the students' folders."""


class Member(Struct, frozen=True):
    """One row of the mark sheet."""

    label: str
    """The name of the student's folder or, in a results file, of their entrant."""
    id: str = ""
    email: str = ""
    handed_in: bool = True
    note: str = ""

    def status(self, entered: bool) -> str:
        """Say what the organiser should know, given whether the student has an entrant."""
        if self.handed_in:
            return self.note if entered else self.note or "not entered"
        return "" if entered else self.note or "handed in nothing"


def write_class_list(folder: Path, members: Sequence[Member]) -> None:
    (folder / FILE).write_bytes(json.format(json.encode(members)) + b"\n")


def read_class_list(folder: Path) -> list[Member]:
    """Give the list that lies in a folder, or an empty one."""
    if not (path := folder / FILE).is_file():
        return []
    try:
        return json.decode(read_text(path), type=list[Member])
    except DecodeError as error:
        raise InputError(f"{path} is not a class list: {error}") from None


def class_list_for(paths: Mapping[str, str], known: Sequence[Member] = ()) -> tuple[Member, ...]:
    """Join the lists that lie beside the entrants at these `paths`, which are given by label.

    They add to those `known` from earlier, and replace the rows of those who now have an entrant.
    """
    labels = {Path(split_class(path)[0]): label for label, path in paths.items()}
    members = {member.id or member.label: member for member in known}
    entered = {member.id for member in known if member.handed_in}
    for folder in sorted({path.parent for path in labels}):
        for member in read_class_list(folder):
            if label := labels.get(folder / member.label):
                members[member.id or label] = structs.replace(member, label=label)
                entered.add(member.id)
            else:
                members.setdefault(member.id or member.label, member)
    # Two classes may each have a student of one name. The label then stays with the entrant.
    counts = Counter(member.label for member in members.values())
    return tuple(
        member
        if counts[member.label] == 1 or member.id in entered
        else structs.replace(member, label=f"{member.label} ({member.id})")
        for member in members.values()
    )
