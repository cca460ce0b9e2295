import csv
import zipfile
from pathlib import Path

import pytest

from arena import limits
from arena_tournaments.settings.class_list import read_class_list


def download(files, name="download.zip"):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return name


def collected(cli, source, roster=None, folder="class"):
    """Each student's id, note and files, by label."""
    if roster:
        Path("roster.csv").write_text(roster, encoding="utf-8")
    cli("collect", source, folder, *(["--roster", "roster.csv"] if roster else []))
    found = {}
    for member in read_class_list(Path(folder)):
        own = Path(folder, member.label)
        files = sorted(str(path.relative_to(own)) for path in own.rglob("*") if path.is_file())
        found[member.label] = member.id, member.status(own.exists()), *files
    return found


MOODLE = {
    "Jose\u0301 Núñez_123400_assignsubmission_file_/agent.py": "",
    "Jose\u0301 Núñez_123400_assignsubmission_onlinetext_/onlinetext.html": "",
    "Seán O'Brien, Jr._123401_assignsubmission_file/src/bot.py": "",
    "伟 王_123402_assignsubmission_file_hw.zip": "",
    "__MACOSX/._junk": "",
}
CANVAS = {
    "nunezjose_100_4560_agent-1.py": "import helper",
    "nunezjose_100_4561_helper-1.py": "",
    "obrienjrsen_LATE_103_4563_my_bot_2_3.py": "",
    "_104_4570_agent.py": "",
    "_104_4571_agent.py": "",
    "chenbo_105_text.html": "",
}
ROSTER = 'Name,ID\n"Núñez, José",100\n"O\'Brien Jr., Seán",7\n王伟,104\nAnn Lee,0012\n'


def test_moodles_download_gives_the_same_folders_zipped_or_not(cli):
    zipfile.ZipFile(download(MOODLE)).extractall("unzipped/CS101_2027_1_Assignment")
    assert (
        collected(cli, "unzipped", folder="a")
        == collected(cli, "download.zip", folder="b")
        == {
            "José Núñez": ("", "", "agent.py", "onlinetext.html"),
            "Seán O'Brien, Jr": ("", "", "src/bot.py"),
            "伟 王": ("", "", "hw.zip"),
        }
    )
    assert {label: row[:2] for label, row in collected(cli, "download.zip", ROSTER).items()} == {
        "Núñez, José": ("100", ""),
        "O'Brien Jr., Seán": ("7", ""),
        "王伟": ("104", ""),
        "Ann Lee": ("0012", "handed in nothing"),
    }


def test_canvass_files_are_gathered_under_the_rosters_names(cli):
    assert collected(cli, download(CANVAS), ROSTER) == {
        "Núñez, José": ("100", "", "agent.py", "helper.py"),
        "O'Brien Jr., Seán": ("7", "late", "my_bot_2_3.py"),
        "王伟": ("104", "", "4570_agent.py", "4571_agent.py"),
        "chenbo": ("", "not in the roster", "text.html"),
        "Ann Lee": ("0012", "handed in nothing"),
    }


def test_namesakes_get_an_id_only_where_a_number_settles_it(cli):
    source = download({f"Wei Li_{n}_assignsubmission_file_/{n}.py": "" for n in (11, 12)})
    worksheet = "Identifier,Full name,ID number\nParticipant 12,Wei Li,a\nParticipant 11,Wei Li,b"
    assert collected(cli, source, worksheet, "sure") == {
        "Wei Li (a)": ("a", "", "12.py"),
        "Wei Li (b)": ("b", "", "11.py"),
    }
    for folder, rows in [("both", "Wei Li,a\nWei Li,b"), ("one", "Wei Li,a")]:
        found = collected(cli, source, f"name,id\n{rows}", folder)
        assert found["Wei Li (11)"][0] == found["Wei Li (12)"][0] == ""
        assert "does not settle" in found["Wei Li (11)"][1]
        assert found["Wei Li (a)"] == ("a", "may have made a hand-in that has no id")


def test_one_bad_hand_in_is_named_and_harms_nobody(cli, workspace, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_UNPACKED", limits.MIB)
    files = {
        "Big_1_assignsubmission_file_/zeros": bytes(limits.MIB + 1),
        "Out_2_assignsubmission_file_/../../out.py": "",
        "-rf *_3_assignsubmission_file_/agent.py": "",
    }
    found = collected(cli, download(files))
    assert "over 1 MiB unpacked" in found["Big"][1]
    assert "outside its folder" in found["Out"][1]
    assert [str(path) for path in Path().rglob("*.py")] == ["class/rf _/agent.py"]
    cli("collect", "download.zip", "again", "--submission-size", "64MiB")
    assert Path("again/Big/zeros").is_file()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.zip", "class"], "cannot read absent.zip"),
        (["kept/marks.csv", "class"], "neither a folder nor a readable zip"),
        (["kept", "class"], "holds no file that is named as Moodle or Canvas"),
        (["download.zip", "kept"], "kept exists already"),
        (["download.zip", "class", "--roster", "kept/marks.csv"], "no row of headings"),
    ],
)
def test_bad_input_writes_nothing(cli, words, message):
    download(MOODLE)
    Path("kept").mkdir()
    Path("kept/marks.csv").touch()
    assert message in cli("collect", *words, status=2).stderr
    assert sorted(map(str, Path().rglob("*"))) == ["download.zip", "kept", "kept/marks.csv"]


def test_the_mark_sheet_keeps_two_classes_apart_and_takes_a_late_student(cli, write_agent):
    agent = Path(write_agent()).read_text()
    for folder, name, roster in [("a", "Li", "Li,=1+1\nBo,2"), ("b", "Cy", "Cy,3\nLi,4")]:
        source = download({f"{name}_9_assignsubmission_file_/agent.py": agent})
        collected(cli, source, f"name,id\n{roster}", folder)

    def sheet():
        rows = csv.DictReader(cli("standings", "r.db", "--csv").stdout.splitlines())
        return {row["entrant"]: (row["id"], row["score"], row["note"]) for row in rows}

    quick = ["--seeds", 1, "--set", "rounds=1", "--host", "inline", "--out", "r.db"]
    cli("run", "dilemma", "a/*", "b/*", *quick)
    absent = "", "handed in nothing"
    expected = {"Li": ("'=1+1", "3.0", ""), "Cy": ("3", "3.0", ""), "Li (4)": ("4", *absent)}
    assert sheet() == expected | {"Bo": ("2", *absent)}
    write_agent(name="a/Bo/agent.py")
    cli("add", "r.db", "a/Bo", "--host", "inline")
    assert sheet() == expected | {"Bo": ("2", "3.0", "")}
