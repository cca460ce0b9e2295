"""From a course system's download to a folder for each student, and the class list."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from arena import limits
from arena.entrants.listing import DAMAGE
from arena.entrants.renamed import restore_names
from arena.entrants.submission import MAIN, most_unpacked, read_listed, size_limit, write_files
from arena.errors import InputError
from arena_tournaments.course.downloads import HandIn, open_download
from arena_tournaments.course.folders import folder_name, folder_names, new_folder
from arena_tournaments.course.matching import Match, match_roster
from arena_tournaments.course.roster import Student, read_roster
from arena_tournaments.settings.class_list import Member, write_class_list

MOST_BYTES = 4_096 * limits.MIB
"""That one download may unpack to."""


@dataclass(frozen=True)
class Collected:
    members: list[Member]
    strays: list[str]
    """The files of the download that are nobody's, and were left there."""


def collect(
    download: Path, folder: Path, roster: Path | None = None, size: int = limits.SUBMISSION_PACKED
) -> Collected:
    """Write each student's files to a folder of their name. Their own archives stay packed.

    `size` is the limit on a packed submission, from which that on its files follows.
    """
    students = read_roster(roster) if roster else []
    with open_download(download) as found, new_folder(folder) as draft, size_limit(size):
        sizes = (sum(each.size for each in hand_in.files) for hand_in in found.hand_ins)
        if sum(total for total in sizes if total <= most_unpacked()) > MOST_BYTES:
            raise InputError(f"{download} is over {limits.in_mib(MOST_BYTES)} unpacked, the limit")
        members = _members(found.hand_ins, students)
        for index, hand_in in enumerate(found.hand_ins):
            members[index] = _written(members[index], hand_in, draft)
        members.sort(key=lambda member: member.label.casefold())
        write_class_list(draft, members)
    return Collected(members, found.strays)


def _members(hand_ins: list[HandIn], students: list[Student]) -> list[Member]:
    """List a member for each hand-in, and then one for each student who has none."""
    matches = match_roster(hand_ins, students)
    members, numbers = [], []
    for hand_in, match in zip(hand_ins, matches, strict=True):
        student = match.student or Student(hand_in.name or hand_in.number)
        notes = ["late"] if hand_in.late else []
        if students and not match.student:
            notes.append(_doubt(match))
        members.append(Member(student.name, student.id, student.email, True, "; ".join(notes)))
        numbers.append(student.id or hand_in.number)
    matched = {match.student for match in matches}
    doubted = {student for match in matches if not match.student for student in match.candidates}
    for student in students:
        if student not in matched:
            note = "may have made a hand-in that has no id" if student in doubted else ""
            members.append(Member(student.name, student.id, student.email, False, note))
            numbers.append(student.id)
    # Namesakes are told apart by their numbers, which do not depend on who else handed in.
    counts = Counter(folder_name(member.label).casefold() for member in members)
    labels = folder_names(
        [
            folder_name(member.label, f" ({number})")
            if number and counts[folder_name(member.label).casefold()] > 1
            else member.label
            for member, number in zip(members, numbers, strict=True)
        ]
    )
    return [structs.replace(each, label=name) for each, name in zip(members, labels, strict=True)]


def _doubt(match: Match) -> str:
    if not match.candidates:
        return "not in the roster"
    fitting = " or ".join(f"{each.name} ({each.id or 'no id'})" for each in match.candidates[:5])
    return f"the roster does not settle whether this is {fitting}"


def _written(member: Member, hand_in: HandIn, draft: Path) -> Member:
    """Write one student's files. If they cannot be read, the member's note says why."""
    try:
        files = read_listed("the hand-in", hand_in.files)
    except (InputError, OSError, *DAMAGE) as error:
        note = "; ".join(filter(None, [member.note, f"not collected: {error}"]))
        return structs.replace(member, note=note)
    write_files(restore_names(files, [MAIN]), draft / member.label)
    return member
