"""Finding each hand-in's student in a roster, by name and by the course system's number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from arena_tournaments.course.downloads import HandIn
from arena_tournaments.course.roster import Student


@dataclass(frozen=True)
class Match:
    """The student who made a hand-in, if there is no doubt, and all who may have."""

    student: Student | None
    candidates: list[Student]


def match_roster(hand_ins: Sequence[HandIn], roster: Sequence[Student]) -> list[Match]:
    """Give a match for each hand-in. No student gets two, and no doubt is settled by a guess."""
    spellings = {student: _spellings(student.name) for student in roster}
    found = [_candidates(hand_in, spellings) for hand_in in hand_ins]
    claims = Counter(candidates[0] for candidates, _ in found if len(candidates) == 1)
    return [
        Match(own[0] if len(own) == 1 and (is_certain or claims[own[0]] == 1) else None, own)
        for own, is_certain in found
    ]


def _candidates(hand_in: HandIn, spellings: dict[Student, set[str]]) -> tuple[list[Student], bool]:
    """Give the students who fit, and whether both their name and their number do."""
    own = _spellings(hand_in.name)
    named = [student for student, theirs in spellings.items() if own & theirs]
    numbered = [each for each in spellings if hand_in.number == (each.identifier or each.id)]
    if both := [student for student in named if student in numbered]:
        return both, True
    exact = [student for student in named if student.name.casefold() == hand_in.name.casefold()]
    return (exact or named) + numbered, False


def _spellings(name: str) -> set[str]:
    """Run a name together as Canvas does, starting from each of its words.

    Accents are taken off. Some systems drop accented letters whole, so that form is there too.
    """
    words = re.split(r"[\s,]+", name.casefold())
    spellings = set()
    for first in range(min(len(words), 10)):
        joined = "".join(words[first:] + words[:first])
        spellings.add(re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", joined)))
        if len(plain := re.sub(r"[^a-z0-9]", "", joined)) > len(joined) / 2:
            spellings.add(plain)
    return spellings - {""}
