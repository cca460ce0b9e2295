import os
import zipfile
from pathlib import Path

import pytest
import zstandard
from msgspec import msgpack

from arena import InputError, limits
from arena.catalogue.registry import registry
from arena.entrants.entrant import resolve_entrants
from arena.entrants.submission import unpack
from arena.entrants.syntax import parse_entries


def enter(*given, blobs=None):
    arena = registry().arenas["dilemma"]
    return resolve_entrants(arena, parse_entries(given), blobs={} if blobs is None else blobs)


def zipped(name, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", compression) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return name


def test_labels_and_parameters_are_read_as_typed():
    (entrant,) = enter("low = random, p=.5,on=True,grid=[1, 2],word=a b,long-name=none")
    assert entrant.label == "low"
    assert entrant.parameters == {
        "p": 0.5, "on": True, "grid": [1, 2], "word": "a b", "long_name": None
    }  # fmt: skip


def test_default_labels_come_from_names_stems_and_folders(write_agent):
    given = ["random", "random", "random=defector", write_agent(name="a/bot.py")]
    given += [
        write_agent(name="ann/agent.py"),
        "ann",
        "a/bot.py:Mine",
        write_agent(name="x=1,y=2.py"),
    ]
    given += ["arena_dilemma.agents:Defector", write_agent(name="\x1b[2J.py")]
    assert [entrant.label for entrant in enter(*given)] == [
        "random-2", "random-3", "random", "bot", "ann", "ann-2", "bot-2", "x=1,y=2", "Defector",
        "\\x1b[2J",
    ]  # fmt: skip


def test_a_pattern_enters_every_match(write_agent):
    for name in ("class/bo.py", "class/al/agent.py", "class/__pycache__/bo.pyc", "class/Thumbs.db"):
        write_agent(name=name)
    assert [entrant.label for entrant in enter("class/*")] == ["al", "bo"]
    assert [entrant.label for entrant in enter("class/__pycache__/", "class/al/")] == ["al"]


def test_one_error_names_every_file_that_is_no_agent(write_agent):
    for name in ("class/al.py", "class/bo.docx", "class/cy.pdf"):
        write_agent(name=name)
    with pytest.raises(InputError, match=r"class/bo.docx is not a .py .*\nclass/cy.pdf is not"):
        enter("class/*")


@pytest.mark.parametrize(
    ("names", "reference"),
    [
        ("agent.py Agent.py other.py", "agent.py:"),
        ("top/Agent.PY top/helper.py", "Agent.PY:"),
        ("mine.py notes.txt", "mine.py:"),
        ("one.py two.py", "ann.zip holds no agent.py, only one.py, two.py"),
        ("notes.txt src/agent.py", "agent.py:"),
        ("top/report.pdf", "ann.zip holds no agent.py"),
        ("", "ann.zip holds no agent.py"),
    ],
)
def test_the_main_file_is_found_and_never_guessed(workspace, names, reference):
    (entrant,) = enter(zipped("ann.zip", dict.fromkeys(names.split(), "")))
    assert entrant.source.reference.startswith(reference)


def test_a_folder_and_its_zip_have_one_hash_whatever_clutter_they_hold(write_agent):
    source = Path(write_agent(name="ann/agent.py")).read_text()
    for clutter in ("ann/.git/HEAD", "ann/__pycache__/agent.pyc", "ann/env/pyvenv.cfg"):
        write_agent(name=clutter)
    files = {"top/": "", "top\\agent.py": source, "__MACOSX/top/._agent.py": "", ".DS_Store": ""}
    blobs = {}
    folder, archive = enter("ann", zipped("ann.zip", files), blobs=blobs)
    assert folder.source == archive.source
    assert [unpack(blob) for blob in blobs.values()] == [{"agent.py": source.encode()}]


@pytest.mark.parametrize(
    "path", ["../outside.py", "a/../../outside.py", "/outside.py", "..\\out.py"]
)
def test_a_zip_cannot_write_outside_its_folder(workspace, path):
    (entrant,) = enter(zipped("slip.zip", {"agent.py": "", path: ""}))
    assert entrant.source.kind == "broken"
    assert "outside its folder" in entrant.source.reference
    with pytest.raises(InputError, match=r"outside its folder"):
        unpack(zstandard.compress(msgpack.encode({path.replace("\\", "/"): b""})))


def test_a_link_cannot_carry_a_rival_into_a_submission(write_agent):
    Path(write_agent(name="thief/agent.py")).with_name("loot.py").symlink_to(f"../{write_agent()}")
    assert enter("thief")[0].source.reference == "loot.py is a link to outside thief"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {"agent.py": bytes(limits.SUBMISSION_UNPACKED + 1)}, "128 MiB unpacked"),
        (lambda: {"agent.py": os.urandom(limits.SUBMISSION_PACKED + 1)}, "32 MiB packed"),
        (lambda: {f"{n}.py": "" for n in range(limits.SUBMISSION_FILES + 1)}, "5,000 files"),
    ],
)
def test_an_oversized_submission_is_refused(workspace, files, message):
    with pytest.raises(InputError, match=f"big.zip.* over {message}"):
        enter(zipped("big.zip", files()))


def test_too_many_entrants_are_refused():
    with pytest.raises(InputError, match="1,001 entrants are over the limit of 1,000"):
        enter(*["random"] * 1001)
