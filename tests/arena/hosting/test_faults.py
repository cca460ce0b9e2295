"""Agents that misbehave are blamed, alone."""

import pytest

from arena import Agent, limits
from arena.testing import play
from arena_tournaments import run

SEND = "os.write(3, {})"


def against_cooperator(agent, host="confined", **options):
    played = play("dilemma", [agent, "cooperator"], host=host, **options)
    assert played.seats[1].fault is None
    return played.seats[0]


@pytest.mark.parametrize(
    ("body", "kind", "reason"),
    [
        ("while True: pass", "timeout", "it took over 0.2 s for a move"),
        ("time.sleep(600)", "timeout", "it took over 0.2 s for a move"),
        ("os.kill(os.getpid(), 19)", "exit", "a signal to kill or stop a process"),
        ("os.kill(os.getpid(), 9)", "exit", "a signal to kill or stop a process"),
        ("while True: print('x' * 999)", "timeout", "it took over 0.2 s for a move"),
        ("while True: self.note(x=1)", "timeout", "it took over 0.2 s for a move"),
        (SEND.format("b'\\0\\0\\1\\0'"), "timeout", "it took over 0.2 s for a move"),
        ("os._exit(1)", "exit", "its process ended with status 1"),
        ("sys.exit()", "exit", "it called sys.exit()"),
        ("import ctypes; ctypes.string_at(0)", "exit", "Segmentation fault"),
        ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
        ("raise ValueError('\\x1b[2J\\ud800')", "crash", "ValueError: \\x1b[2J?"),
        ("return 2", "illegal", "action 2 is not 0 or 1"),
        ("return float('nan')", "illegal", "action nan is not 0 or 1"),
        ("return object", "illegal", "cannot be sent"),
        ("return np.zeros(2_000_000)", "illegal", "is over 8,388,608"),
        (SEND.format("b'\\0\\0\\0\\3abc'"), "illegal", "it sent no valid message"),
        (SEND.format("b'\\xff' * 9"), "illegal", "a message of 4,294,967,295 bytes"),
        (SEND.format("b'\\0\\0\\0\\7\\x91\\xa5ready'"), "illegal", "it sent ready unasked"),
    ],
)
def test_each_way_to_fail_has_its_fault(write_agent, body, kind, reason):
    agent = write_agent(f"if move == 3:\n    {body}")
    seat = against_cooperator(agent, move_time=0.2)
    assert (seat.fault.kind, seat.fault.reason[:8]) == (kind, "move 3: ")
    assert reason in seat.fault.reason
    assert seat.score == 0


@pytest.mark.parametrize("host", ["inline", "process", "confined"])
def test_a_crash_keeps_its_traceback_and_the_seat_idles(write_agent, host):
    played = play("dilemma", [write_agent("1 / (7 - move)"), "cooperator"], host=host)
    mine, rival = played.seats
    assert mine.fault.reason == "move 7: ZeroDivisionError: division by zero"
    assert mine.log.startswith(
        'Traceback (most recent call last):\n  File "mine.py", line 8, in act'
    )
    assert (mine.score, rival.score) == (0, 6 * 3)


def test_a_rivals_slow_moves_cost_a_quick_agent_nothing(write_agent):
    slow, quick = write_agent("time.sleep(0.03)"), write_agent(name="quick.py")
    results = run("dilemma", [slow, quick], seeds=1, workers=1, match_time=0.3)
    faults = {line.entrant: line.faults for line in results.standings}
    assert faults == {"quick": {}, "mine": {"timeout": 2}}


def test_busy_threads_do_not_buy_time(write_agent):
    spin = """
        import hashlib, threading
        def spin():
            while True: hashlib.sha256(bytes(1 << 20))
        for _ in range(8): threading.Thread(target=spin).start()
        spin()
    """
    assert against_cooperator(write_agent(spin), move_time=0.1).fault.kind == "timeout"


def test_loading_has_a_limit_of_its_own(write_agent, cli):
    result = cli(
        "check", "dilemma", write_agent(top="time.sleep(60)"), "--start-time", 0.2, status=1
    )
    assert "timeout, loading: it took over 0.2 s to load and start" in result.stdout


@pytest.mark.parametrize(
    "output",
    ["print('x' * 2**20)", "sys.stderr.write('x' * 2**20)", "os.write(1, b'\\xff' * 2**20)"],
)
def test_a_flood_of_output_is_capped_and_is_no_fault(write_agent, capfd, output):
    agent = write_agent(f"print('move', move); {output}; print('done', move)")
    seat = against_cooperator(agent, rules={"rounds": 5})
    assert seat.fault is None
    assert seat.log.startswith("move 1\n")
    assert seat.log.endswith("done 5\n")
    assert len(seat.log) < limits.LOG + 100
    assert capfd.readouterr() == ("", "")


class Hoarder(Agent):
    """Keeps each observation, and zeroes every second one."""

    def start(self):
        self.kept, self.vandal = [], self.seat.index == 0

    def act(self, observation):
        arrays = [getattr(observation, name) for name in observation.__struct_fields__]
        arrays = [array for array in arrays if hasattr(array, "fill")]
        assert arrays
        assert all(old.tobytes() == copy for old, copy in self.kept)
        for array in arrays:
            if self.vandal:
                array.fill(0)
            self.kept.append((array, array.tobytes()))
        return [0, 0]


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_observations_are_the_agents_own(host):
    hoarding = play("flocking", [Hoarder, Hoarder, "boids"], host=host).seats
    plain = play("flocking", ["still", "still", "boids"]).seats
    assert [(seat.score, seat.fault) for seat in hoarding] == [(seat.score, None) for seat in plain]


def test_a_source_saved_as_utf_16_is_named_as_such(write_agent, workspace):
    path = workspace / write_agent()
    path.write_text(path.read_text(), "utf-16")
    assert "not UTF-8 text. Save it as UTF-8" in against_cooperator(path).fault.reason


def test_broken_submissions_forfeit_and_rank_last(write_agent, workspace):
    write_agent("1 / 0", "class/crash.py")
    write_agent("(", "class/syntax.py")
    write_agent(name="class/folder/one.py")
    write_agent("return 1", name="class/folder/other.py")
    write_agent(name="class/two.py", top="class Other(Agent):\n    def act(self, o): return 1")
    (workspace / "class/empty.py").touch()
    (workspace / "class/damaged.zip").write_bytes(b"PK not really")
    write_agent(name="class/fine.py")
    results = run("dilemma", ["class/*"], seeds=1, workers=1, rules={"rounds": 3})
    fine, *broken = results.standings
    assert (fine.entrant, fine.faults, fine.wins) == ("fine", {}, fine.matches)
    assert {line.entrant: (line.score, line.wins, list(line.faults)) for line in broken} == (
        {
            name: (0, 0, ["crash"])
            for name in ["crash", "syntax", "folder", "two", "empty", "damaged"]
        }
    )
