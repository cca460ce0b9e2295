"""What the watch over agents' processes says of the machine's memory."""

import subprocess
import sys
from pathlib import Path

import pytest

from arena.hosting import memory
from arena.hosting.sandbox import children
from arena.hosting.sandbox.policy import Policy
from arena.limits import MIB


@pytest.mark.parametrize("available", [100 * MIB, 10_000 * MIB])
def test_a_match_is_given_up_before_the_machine_runs_out(tmp_path, monkeypatch, available):
    monkeypatch.setattr(children, "available_memory", lambda: available)
    monkeypatch.setattr(children, "prepare", lambda policy: None)
    code = "kept = b'x' * (300 << 20); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    watch, policy = children.Children(tmp_path), Policy(executable=(sys.executable,))
    with subprocess.Popen([sys.executable, "-S", "-c", code], **pipes) as holder:
        watch.add(holder.pid, watch.new_scratch(policy), policy)
        holder.stdout.readline()
        watch.watch()
        ending = watch.end(holder.pid)
    if available < 256 * MIB:
        assert "ran out of memory when the agents of one match held 30" in ending.machine_failure
    else:
        assert ending.machine_failure is None


@pytest.mark.parametrize("version", [1, 2])
def test_a_containers_limit_bounds_what_is_available(tmp_path, monkeypatch, version):
    groups = dict(line.split(":")[1:3] for line in Path("/proc/self/cgroup").read_text().split())
    controller = "memory" if version == 1 else ""
    if controller not in groups:
        pytest.skip(f"this machine has no control groups of version {version}")
    files = {
        "memory.max": 900,
        "memory.current": 700,
        "memory.stat": "inactive_file 50\nactive_file 5",
    }
    if version == 1:
        files = {"memory.limit_in_bytes": 900, "memory.usage_in_bytes": 700}
        files["memory.stat"] = "inactive_file 1\ntotal_inactive_file 50\ntotal_active_file 5"
    (tmp_path / controller).mkdir(exist_ok=True)
    for name, content in files.items():
        (tmp_path / controller / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    assert memory.available_memory() == 900 - 700 + 55
