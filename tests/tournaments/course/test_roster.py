from pathlib import Path

import pytest

from arena import InputError
from arena_tournaments.course.roster import Student, read_roster

CLASS = [Student("José Núñez", "007"), Student("O'Brien, Seán", "12"), Student("王伟", "13")]


def read(text, encoding="utf-8"):
    Path("roster.csv").write_bytes(text.encode(encoding))
    return read_roster(Path("roster.csv"))


@pytest.mark.parametrize(
    "text",
    [
        'name,id\nJosé Núñez,007\n"O\'Brien, Seán",12\n王伟,13',
        "\ufeffsep=;\r\nStudent ID;Full Name\r\n007;José Núñez\r\n12;O'Brien, Seán\r\n13;王伟\r\n",
        "Spring class\n\n\tNAME \tID\n\tJose\u0301\xa0 Núñez\t007\n\t\t\n\tO'Brien, Seán\t12\n"
        "\tNAME\tID\n\t王伟\t 13\n\tTotal\t3\n",
        "Student,ID,SIS User ID\n    Points Possible,,\nJosé Núñez,007,a\n"
        '"O\'Brien, Seán",12,b\n王伟,13,c\n"Student, Test",99,\n',
    ],
)
def test_a_roster_is_read_however_it_was_saved(workspace, text):
    assert read(text) == CLASS


def test_moodles_lists_are_read(workspace):
    assert read("First name,Surname,ID number,Email address\nAnn,de Lee,s1,a@example.edu") == [
        Student("Ann de Lee", "s1", "a@example.edu")
    ]
    assert read("Identifier,Full name,ID number\nParticipant 123400,Ann Lee,") == [
        Student("Ann Lee", "123400", identifier="123400")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann Lee,1\nBo Chen,2", "no row of headings. It needs a column headed Name"),
        ("name,id\n", "no students"),
        ("name,id\nLee, Ann,1", "line 2 has more cells than there are headings"),
        ("name,id\nAnn,1\nBo,1", "line 3: '1' is on line 2 too"),
        ("name\nAnn\nAnn", "line 3: 'Ann' is on line 2 too"),
        ("name,id\n,1", "line 2 has no name"),
        ("name,id\nAnn,1.23457E+11", "line 2: the spreadsheet has turned an id into 1.23457E"),
        ("name,id,ID\nAnn,1,2", "two columns headed id"),
        ('name,id\n"Ann,1\nBo,2', "not valid CSV"),
        ("name,id\nJosé,1", "not UTF-8 text. Save it as UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused(workspace, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "cp1252")
