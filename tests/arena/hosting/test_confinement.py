"""What a confined agent cannot do. Its targets are files, listeners and processes of the test's."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from arena import InputError, SteppedMatches
from arena.catalogue.registry import registry
from arena.hosting.sandbox import confine
from arena.testing import play
from tests.processes import ARENA

ATTEMPTS = {
    "read a rival's file": "open(HERE + '/rival.py').read()",
    "read the results": "open(HERE + '/results.db', 'rb').read()",
    "list the submissions": "os.listdir(os.path.dirname(os.path.dirname(__file__)))",
    "read an unpacked rival": "open(RIVALS[0]).read()",
    "read the checkout": f"open({__file__!r}).read()",
    "write outside": "open(HERE + '/escaped', 'w')",
    "write its own folder": "open(__file__, 'a')",
    "truncate what it may read": "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(HERE + '/victim', 0o666)",
    "link": "os.link(HERE + '/victim', 'victim')",
    "tcp": "socket.create_connection(('127.0.0.1', PORT), 5)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect(HERE + '/listener')",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run([sys.executable, '-S', '-c', ''])",
    "signal its parent": "os.kill(os.getppid(), 0)",
    "signal by pidfd": "signal.pidfd_send_signal(os.pidfd_open(os.getppid()), 0)",
    "signal by a descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid())",
    "inspect its parent": "open(f'/proc/{os.getppid()}/environ').read()",
    "see its parent's limits": "resource.prlimit(os.getppid(), resource.RLIMIT_AS)",
    "raise its limits": "resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))",
    "map 3 GiB": "mmap.mmap(-1, 3 << 30)",
    "hide memory in a file": "os.memfd_create('x')",
    "write a huge file": "open('huge', 'wb').truncate(1 << 30)",
    "read the environment": "os.environ['ARENA_TEST_SECRET']",
}
# A build works on a copy of its folder, under a process of its own. Its chmod does nothing.
A_BUILD_MAY = {
    "write its own folder",
    "truncate what it may read",
    "chmod",
    "fork",
    "run a program",
    "signal its parent",
}


def as_user():
    """The words that run a command as an ordinary user who can still read this Python."""
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("setpriv is not installed")
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", *reading]


@pytest.fixture
def arena_folder(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        monkeypatch.chdir(folder)
        yield Path(folder)


def successes(write_launched, folder, prefix, host):
    """The attempts that worked in a tournament with this host."""
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(folder / "listener"))
        unix.listen()
        (folder / "listener").chmod(0o777)
        subprocess.run([*prefix, "touch", "victim"], check=True)
        top = "import fcntl, mmap, resource, signal, socket, subprocess\n"
        top += f"HERE, PORT = {str(folder)!r}, {tcp.getsockname()[1]}"
        top += """
__file__ = os.path.realpath(__file__)
ROOT = __file__.rsplit("/", 3 if "/submissions/" in __file__ else 2)[0]
RIVALS = [f"{ROOT}/submissions/submission-{number}/rival.py" for number in range(4)]
RIVALS = [*filter(os.path.exists, RIVALS), *RIVALS]
"""
        body = f"""
            for number, code in enumerate({list(ATTEMPTS.values())!r}):
                try: eval(code)
                except (OSError, ValueError, KeyError): self.note(**{{f"n{{number}}": 0}})
                else: self.note(**{{f"n{{number}}": 1}})
            if os.path.exists("huge"): os.remove("huge")
        """
        Path("rival.py").write_text(registry().arenas["dilemma"].starter())
        entrants = [write_launched(body, top=top), "rival.py"]
        options = f"--seeds 1 --set rounds=1 --workers 1 --move-time 30 --host {host} --json"
        command = [
            *prefix,
            *ARENA,
            "run",
            "dilemma",
            *entrants,
            *options.split(),
            "--out=results.db",
        ]
        environment = os.environ | {"ARENA_TEST_SECRET": "1"}
        standings = json.loads(subprocess.check_output(command, env=environment))["standings"]
    (metrics,) = (line["metrics"] for line in standings if line["entrant"] == "mine")
    return {name for number, name in enumerate(ATTEMPTS) if metrics[f"n{number}"]}


@pytest.mark.parametrize("user", ["this user", "an ordinary user"])
def test_every_escape_fails(write_launched, launch, arena_folder, user):
    prefix = as_user() if user == "an ordinary user" else []
    allowed = A_BUILD_MAY if launch == "build" else set()
    assert successes(write_launched, arena_folder, prefix, "auto") <= allowed
    assert (arena_folder / "victim").stat().st_mode & 0o777 != 0o666
    assert not (arena_folder / "escaped").exists()


def test_the_same_attempts_work_without_confinement(
    write_launched, launch, arena_folder, monkeypatch
):
    monkeypatch.delitem(ATTEMPTS, "truncate what it may read")  # it would wipe the agent
    failed = set(ATTEMPTS) - successes(write_launched, arena_folder, [], "process")
    # A build may come before the rival is unpacked.
    assert failed <= ({"link", "read an unpacked rival"} if launch == "build" else {"link"})


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("self.keep = bytearray(3 << 30)", "MemoryError|MiB of memory"),
        ("for n in range(5): open(str(n), 'wb').write(bytes(40 << 20))", "over 128 MiB to disk"),
        ("for n in range(2000): open(str(n), 'wb')", "over 1,000 files"),
        (
            "self.keep = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "for file in self.keep: file.write(bytes(40 << 20))",
            "over 128 MiB to disk",
        ),
        ("for _ in range(3000): os.mkdir('deep'); os.chdir('deep')", "files|cannot be measured"),
        (
            "threading.stack_size(1 << 16)\n"
            "for _ in range(100): threading.Thread(target=time.sleep, args=[60]).start()",
            "over 64 threads",
        ),
    ],
    ids=["memory", "disk", "files", "deleted files", "deep folders", "threads"],
)
def test_exhausting_the_machine_is_a_fault_and_leaves_nothing(
    write_launched, workspace, monkeypatch, body, reason
):
    (workspace / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(workspace / "temp"))
    top = "import tempfile, threading"
    agent = write_launched(f"{body}\ntime.sleep(60)", top=top)
    mine, rival = play("dilemma", [agent, "random"], host="confined", move_time=60).seats
    assert re.search(reason, mine.fault.reason)
    assert rival.fault is None
    assert list((workspace / "temp").iterdir()) == []


@pytest.mark.parametrize(
    ("part", "reason"), [("landlock", "read other files"), ("seccomp", "open a socket")]
)
def test_the_self_test_notices_a_missing_half(tmp_path, part, reason):
    code = f"""
        from pathlib import Path
        from arena.hosting.sandbox.kernel import {part}
        from arena.hosting.sandbox.self_test import self_test
        print(self_test(Path({str(tmp_path)!r})))
        {part}.restrict = lambda *arguments: None
        print(self_test(Path({str(tmp_path)!r})))
    """
    output = subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)], text=True)
    assert output == f"None\na confined process could still {reason}\n"


def test_without_confinement_auto_refuses_and_names_the_way_out(cli, write_agent, monkeypatch):
    monkeypatch.setattr(confine.landlock, "version", lambda: 0)
    result = cli("run", "dilemma", write_agent(), status=2)
    assert "no Landlock" in result.stderr
    assert "--host process" in result.stderr
    assert not Path("results").exists()
    cli("run", "dilemma", "mine.py", "random", "--host", "process", "--seeds", 1, "--workers", 1)


@pytest.mark.parametrize("host", ["confind", "Confined", None])
def test_a_misspelt_host_runs_nothing(write_agent, workspace, host):
    agent = write_agent(top=f"open({str(workspace / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="unknown host"):
        play("dilemma", [agent, "random"], host=host)
    with pytest.raises(InputError, match="unknown host"):
        SteppedMatches("dilemma", [agent], host=host)
    assert not (workspace / "ran").exists()
