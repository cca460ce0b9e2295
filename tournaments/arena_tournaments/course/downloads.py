"""Telling whose files are whose in a download of all submissions from Moodle or Canvas."""

import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from arena import limits
from arena.entrants.listing import DAMAGE, Listed, list_folder, list_zip
from arena.errors import InputError

MOST_FILES = 200_000

_MOODLE = re.compile(r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
"""A folder for each student or, in the flat download, the start of each file's name."""
_CANVAS = re.compile(
    r"(?P<name>.*?)(?P<late>_?LATE|_late)?(?:^|_)(?P<number>\d+)_"
    r"(?:(?P<upload>\d+_)|(?=(?:text|link)\.html$))(?P<file>.+)"
)


@dataclass
class HandIn:
    """All that one student handed in."""

    name: str
    """As the download spells it. Canvas runs the last and the first name together."""
    number: str
    """The course system's own number for the student."""
    late: bool = False
    files: list[Listed] = field(default_factory=list)


@dataclass(frozen=True)
class Download:
    hand_ins: list[HandIn]
    strays: list[str]
    """The files whose names do not say whose they are."""


@contextmanager
def open_download(path: Path) -> Iterator[Download]:
    """List a download, zipped or unzipped. Its files can be read until the context ends."""
    if path.is_dir():
        yield _sorted_out(path, list_folder(path))
        return
    try:
        archive = zipfile.ZipFile(path, metadata_encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(
            f"the names in {path} are not UTF-8. Unzip it, and give the folder."
        ) from None
    except DAMAGE as error:
        raise InputError(f"{path} is neither a folder nor a readable zip: {error}") from None
    with archive:
        yield _sorted_out(path, list_zip(archive))


def _recognise(name: str) -> re.Match[str] | None:
    return _MOODLE.fullmatch(name) or _CANVAS.fullmatch(name)


def _sorted_out(path: Path, listed: Iterable[Listed]) -> Download:
    files = sorted(islice(listed, MOST_FILES + 1), key=lambda each: each.path)
    if len(files) > MOST_FILES:
        raise InputError(f"{path} has over {MOST_FILES:,} files, the limit for a download")
    hand_ins: dict[str, HandIn] = {}
    uploads: dict[str, list[str]] = {}
    strays = []
    for each in _unwrapped(files):
        top, _, below = unicodedata.normalize("NFC", each.path).partition("/")
        if not (found := _recognise(top)):
            strays.append(each.path)
            continue
        parts = found.groupdict("")
        hand_in = hand_ins.setdefault(parts["number"], HandIn(parts["name"], parts["number"]))
        if hand_in.name != parts["name"]:
            raise InputError(
                f"{path} gives the number {hand_in.number} to both {hand_in.name!r} and "
                f"{parts['name']!r}. Collect one download at a time."
            )
        hand_in.late = hand_in.late or bool(parts.get("late"))
        hand_in.files.append(each._replace(path="/".join(filter(None, [parts["file"], below]))))
        uploads.setdefault(hand_in.number, []).append(parts.get("upload") or f"{top}/")
    if not hand_ins:
        raise InputError(
            f"{path} holds no file that is named as Moodle or Canvas names them, such as "
            "'Ann Lee_123400_assignsubmission_file_/agent.py' or 'leeann_100_4560_agent.py'"
        )
    if len(hand_ins) > limits.ENTRANTS:
        raise InputError(f"{path} has over {limits.ENTRANTS:,} students, the limit")
    for hand_in in hand_ins.values():
        hand_in.files = _distinct(hand_in.files, uploads[hand_in.number])
    return Download(list(hand_ins.values()), strays)


def _distinct(files: list[Listed], prefixes: list[str]) -> list[Listed]:
    """Two uploads of one name both keep their prefixes, so that neither replaces the other."""
    counts = Counter(each.path for each in files)
    return [
        each._replace(path=prefix + each.path) if counts[each.path] > 1 else each
        for each, prefix in zip(files, prefixes, strict=True)
    ]


def _unwrapped(files: list[Listed]) -> list[Listed]:
    """Take off the single folders that lie above the students' own."""
    while len({each.path.partition("/")[0] for each in files}) == 1:
        inside = [each._replace(path=each.path.partition("/")[2]) for each in files]
        below = (part for each in inside for part in each.path.split("/"))
        if _MOODLE.fullmatch(files[0].path.partition("/")[0]) or not any(map(_recognise, below)):
            break
        files = inside
    return files
