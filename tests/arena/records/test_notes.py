import numpy as np
import pytest

from arena import Agent, limits
from arena.records.notes import NoteLog
from arena.testing import play


class Counter(Agent):
    def act(self, observation):
        self.note(round=observation.round, cooperation=-1, wide=np.zeros(4096), odd=np.nan)
        return 0


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_long_matches_keep_an_even_bounded_sample(host):
    played = play("dilemma", [Counter, "cooperator"], rules={"rounds": 1500}, host=host)
    assert played.seats[0].metrics == {"cooperation": 1.0, "round": 1499.0}

    view = played.view()
    notes = view.notes[0]
    assert [note.value for note in notes["round"]] == [*range(0, 1500, 8), 1499]
    assert [note.time for note in notes["round"]] == [*range(0, 1500, 8), 1499]
    assert len(notes["wide"]) <= limits.NOTE_NUMBERS_KEPT // 4096 + 1
    assert [frame.time for frame in view.frames] == [*range(0, 1500, 4), 1500]
    assert view.frames[-1].scores == [4500, 4500]
    assert view.until(2).notes[0]["round"][-1].value == 8


@pytest.mark.parametrize("host", ["inline", "confined"])
@pytest.mark.parametrize(
    ("note", "reason"),
    [
        ("x=np.zeros(4097)", "note x has over 4,096 numbers"),
        ("**{f'n{move}': 1}", "note n33 is past the 32 names allowed"),
        ("x='text'", "note x = 'text' is not a number"),
        ("**{'[b]x': 1}", "needs a short name"),
    ],
)
def test_a_note_past_the_limits_is_illegal(write_agent, host, note, reason):
    fault = play("dilemma", [write_agent(f"self.note({note})"), "random"], host=host).seats[0].fault
    assert fault.kind == "illegal"
    assert reason in fault.reason


def test_one_seats_notes_are_bounded_together():
    log = NoteLog(lambda: 0)
    for step in range(8):
        log.add("step", step)
        for name in range(31):
            log.add(f"n{name}", np.full(4096, step))
    notes = log.notes()
    assert sum(np.size(note.value) for series in notes.values() for note in series) <= 32_768
    assert notes["step"][-1].value == notes["n0"][-1].value[0] == 7
