"""Reading a class's roster from CSV, as spreadsheets, Moodle and Canvas save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from arena import limits
from arena.errors import InputError
from arena.inputs.files import read_text

HEADINGS = {
    "name": ("name", "full name", "student name", "student", "player", "team"),
    "first": ("first name", "given name", "forename", "first"),
    "last": ("last name", "surname", "family name", "last"),
    "id": (
        "id", "student id", "id number", "student number", "student no", "matriculation number",
        "sis user id", "user id", "username",
    ),
    "email": ("email", "email address"),
    "identifier": ("identifier",),
}  # fmt: skip
"""What each column may be headed. Of several that are filled in, the earliest here is read."""

TITLE_ROWS = 20
"""The most rows that may stand above the headings."""
_NOT_STUDENTS = ("points possible", "student, test", "test student", "total", "average")
"""Rows that Canvas's gradebook and spreadsheets add."""
_DAMAGED_ID = re.compile(r"\d([.,]\d+)?E\+\d+|#+|#[A-Z/0]+[!?]?")

_Row = tuple[int, list[str]]


class Student(Struct, frozen=True):
    """One row of a roster. Two students may share a name, but not an id."""

    name: str
    id: str = ""
    email: str = ""
    identifier: str = ""
    """The number that Moodle's grading worksheet and its download both give this student."""


def read_roster(path: Path) -> list[Student]:
    """The students in the file's order. What is ambiguous is refused, with its line."""
    headings, rows = _table(path)
    columns = _columns(path, headings, rows)
    students: dict[Student, int] = {}
    lines_by_id: dict[str, int] = {}
    for line, cells in rows:
        where = f"{path}, line {line}"
        student = _student(where, {kind: cells[index] for kind, index in columns.items()})
        if student.name.casefold() in _NOT_STUDENTS:
            continue
        if earlier := students.get(student) or lines_by_id.get(student.id):
            raise InputError(
                f"{where}: {student.id or student.name!r} is on line {earlier} too. "
                "Give each student one row, and an id of their own."
            )
        students[student] = line
        if student.id:
            lines_by_id[student.id] = line
    if not students:
        raise InputError(f"{path} has no students under its headings")
    if len(students) > limits.ENTRANTS:
        raise InputError(f"{path} has over {limits.ENTRANTS:,} students, the limit")
    return list(students)


def _student(where: str, cells: dict[str, str]) -> Student:
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    if not name:
        raise InputError(f"{where} has no name. Fill it in, or delete the row.")
    identifier = cells.get("identifier", "").rpartition(" ")[2]  # as in "Participant 123400"
    id = cells.get("id", identifier)
    if _DAMAGED_ID.fullmatch(id):
        raise InputError(
            f"{where}: the spreadsheet has turned an id into {id}. Format that column as text, "
            "and save it again."
        )
    return Student(name, id, cells.get("email", ""), identifier)


def _table(path: Path) -> tuple[list[str], list[_Row]]:
    """The headings and the rows below them, under the separator that gives the most headings."""
    text = read_text(path).replace("\0", "")
    found = [
        (sum(map(_is_heading, cells)), -line, separator, cells)
        for separator in ",;\t|"
        for line, cells in islice(_rows(path, text, separator, strict=False), TITLE_ROWS + 1)
        if _has_names(cells)
    ]
    if not found:
        raise InputError(
            f"{path} has no row of headings. It needs a column headed Name, or two headed "
            "First name and Last name, and may have columns headed ID and Email."
        )
    _, top, separator, headings = max(found, key=lambda each: each[:2])
    rows = []
    for line, cells in _rows(path, text, separator, strict=True):
        if line <= -top or cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise InputError(
                f"{path}, line {line} has more cells than there are headings. "
                f"Put a name that holds {separator!r} in double quotes."
            )
        rows.append((line, cells + [""] * (len(headings) - len(cells))))
    return headings, rows


def _rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[_Row]:
    """The rows that hold a letter or a digit, with their line numbers and tidied cells."""
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    try:
        for row in reader:
            cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row]
            if any(map(_plain, cells)):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num} is not valid CSV: {error}") from None


def _columns(path: Path, headings: list[str], rows: list[_Row]) -> dict[str, int]:
    """Which column holds each kind of value."""
    filled = [index for index in range(len(headings)) if any(cells[index] for _, cells in rows)]
    columns = {}
    for kind, names in HEADINGS.items():
        for name in names:
            found = [index for index in filled if _plain(headings[index]) == _plain(name)]
            if len(found) > 1:
                raise InputError(f"{path} has two columns headed {headings[found[0]]}. Rename one.")
            if found:
                columns[kind] = found[0]
                break
    # Beside a surname, "Name" is the first name. Beside both names, "Student" may be a number.
    if "last" in columns and "name" in columns:
        columns.setdefault("first", columns.pop("name"))
    return columns


def _has_names(cells: list[str]) -> bool:
    return any(_is_heading(cell, "name") for cell in cells) or all(
        any(_is_heading(cell, kind) for cell in cells) for kind in ("first", "last")
    )


def _is_heading(cell: str, kind: str | None = None) -> bool:
    kinds = [kind] if kind else HEADINGS
    return any(_plain(cell) == _plain(name) for each in kinds for name in HEADINGS[each])


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
