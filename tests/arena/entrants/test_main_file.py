import io
import tarfile
import zipfile

import pytest

from arena import limits
from arena.entrants.listing import BrokenSubmissionError
from arena.entrants.main_file import find_main

AGENT = b"from arena import Agent\nclass Mine(Agent):\n    def act(self, seen): return 0\n"
OTHER = AGENT.replace(b"Mine", b"Other")
TRUST = b"import arena_appraisal as art\nclass Mine(art.Appraiser): pass\n"
C_MAIN = b"int main(void) { return 0; }"


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, 1)
    return stream.getvalue()


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz", compresslevel=1) as archive:
        for path, data in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()


SHAPES = {
    "a zip": ({"hw.zip": zipped({"agent.py": AGENT})}, "agent.py"),
    "a zip of a folder, and a report": (
        {"hw.zip": zipped({"hw/bot.py": AGENT, "__MACOSX/hw/._bot.py": b""}), "report.pdf": b""},
        "bot.py",
    ),
    "a zip in a tar": ({"a.tar.gz": tarred({"./b.zip": zipped({"bot.py": AGENT})})}, "bot.py"),
    "a zip with an environment": (
        {"a.zip": zipped({"a/bot.py": AGENT, "a/env/pyvenv.cfg": b"", "a/env/agent.py": OTHER})},
        "bot.py",
    ),
    "a zip beside a script": ({"plot.py": b"", "a.zip": zipped({"bot.py": AGENT})}, "bot.py"),
    "data in a zip": ({"bot.py": AGENT, "data.zip": b"not opened"}, "bot.py"),
    "a test with a stub": ({"trust_agent.py": AGENT, "test_agent.py": OTHER}, "trust_agent.py"),
    "a second download": ({"agent (1).py": AGENT, "report.pdf": b""}, "agent (1).py"),
    "two downloads": ({"agent (1).py": AGENT, "agent (2).py": AGENT}, "agent (1).py"),
    "Notepad": ({"agent.py.txt": AGENT}, "agent.py"),
    "an old version": ({"bot.py": AGENT, "old/bot.py": OTHER}, "bot.py"),
    "a source folder": ({"README.md": b"", "src/bot.py": AGENT, "setup.py": b""}, "bot.py"),
    "a screenshot": ({"bot.py": AGENT, "at 9.41\u202fAM.png": b""}, "bot.py"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_one_agent_is_found(shape):
    files, expected = SHAPES[shape]
    main, laid_out = find_main("ann", files)
    assert (main, laid_out[main]) == (expected, AGENT)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"trust.py": TRUST, "util.py": b"class Table(dict): pass"}, "trust.py"),
        ({"a.py": b"from arena_appraisal import *\nclass A(Appraiser): pass", "b.py": b""}, "a.py"),
        ({"a.py": TRUST, "b.py": b"from arena_appraisal import *\nclass B(Asks): pass"}, "a.py"),
        (
            {"a.py": b"import arena\nB = arena.agent_class(1)\nclass A(B): pass", "b.py": b""},
            "a.py",
        ),
        ({"base.py": AGENT, "top.py": b"from base import Mine\nclass A(Mine): pass"}, "top.py"),
        ({"bot.py": AGENT + b"oops(", "util.py": b""}, "bot.py"),
        ({"hw.zip": zipped({"src/main.c": C_MAIN}), "report.pdf": b""}, "main.c"),
        ({"bot.c": C_MAIN, "table.c": b"int table;", "plot.py": b""}, "bot.c"),
        ({"Agent-1.java": b"class Agent {}", "Table-1.java": b"class Table {}"}, "Agent.java"),
        ({"agent-1.toml": b"", "bot.rb": b""}, "agent.toml"),
    ],
)
def test_agents_are_recognised_by_their_bases_and_in_any_language(files, expected):
    assert find_main("ann", files)[0] == expected


def test_the_files_that_the_code_asks_for_lie_where_it_looks():
    code = AGENT + b"import helper\nfrom src import table\n# params.json, layer-1.npy\n"
    names = ["src/helper (1).py", "src/table.py", "src/params-2.json", "layer-1.npy", "run-1.log"]
    _, files = find_main("ann", {"src/bot.py": code} | dict.fromkeys(names, b""))
    assert {"helper.py", "src/table.py", "params.json", "layer-1.npy", "run-1.log"} < files.keys()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"v1.py": AGENT, "v2.py": OTHER}, r"several agents \(v1.py, v2.py\). Call the one"),
        ({"v1.py": AGENT, "v2.py": OTHER + b"oops("}, "several agents"),
        ({"agent (1).py": AGENT, "agent (2).py": OTHER}, "several agents"),
        ({"a.zip": zipped({"agent.py": AGENT}), "b.zip": zipped({"agent.py": OTHER})}, "several"),
        ({"report.pdf": b""}, "holds no agent.py, only report.pdf"),
        ({"hw.rar": b""}, "hand it in as a zip"),
        ({"hw.zip": b"cut off"}, "hw.zip is not a readable zip"),
        ({"hw.tgz": b"cut off"}, "hw.tgz is not a readable tar"),
        ({"hw.tgz": tarred({"../agent.py": AGENT})}, "outside its folder"),
        ({"hw.ipynb": b"{}"}, "not a readable notebook"),
        ({f"{n}.ipynb": b"" for n in range(17)}, "over 16 notebooks"),
    ],
)
def test_nothing_is_guessed(files, message):
    with pytest.raises(BrokenSubmissionError, match=message):
        find_main("ann", files)


@pytest.mark.parametrize("packed", [zipped, tarred])
def test_archives_within_archives_share_the_limits(monkeypatch, packed):
    monkeypatch.setattr(limits, "SUBMISSION_UNPACKED", limits.MIB)
    suffix = ".zip" if packed is zipped else ".tgz"

    def thrice(files):
        return {f"all{suffix}": packed({f"{n}{suffix}": packed(files) for n in range(3)})}

    with pytest.raises(BrokenSubmissionError, match="over 1 MiB unpacked"):
        find_main("ann", thrice({"zeros": bytes(limits.MIB // 2)}))
    monkeypatch.setattr(limits, "SUBMISSION_FILES", 20)
    with pytest.raises(BrokenSubmissionError, match="over 20 files"):
        find_main("ann", thrice({f"{n}.txt": b"" for n in range(8)}))
    files = {"agent.py": AGENT}
    for _ in range(limits.INNER_ARCHIVES + 1):
        files = {f"again{suffix}": packed(files)}
    with pytest.raises(BrokenSubmissionError, match="over 8 archives"):
        find_main("ann", files)


def test_no_code_is_run_to_find_the_agent(workspace):
    trap = b"open('ran', 'w')\n"
    find_main("ann", {"bot.py": trap + AGENT, "setup.py": trap})
    assert not list(workspace.iterdir())
