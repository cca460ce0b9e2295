"""What authors get wrong, or right, when they subclass an agent."""

from pathlib import Path

import pytest

from arena import InputError
from arena.testing import check_agent, play
from arena_appraisal import Appraiser

pytestmark = pytest.mark.usefixtures("workspace")

HEAD = "from arena import Agent\nfrom arena_appraisal import Appraiser, TrustModel\n"


def seat_of(source, parameters="", arena="appraisal"):
    Path("mine.py").write_text(HEAD + source)
    rival, rules = ("honest", {"steps": 3}) if arena == "appraisal" else ("random", {})
    return play(arena, [f"mine.py{parameters}", rival], rules=rules).seats[0]


def with_method(name, base="Appraiser"):
    return f"class Mine({base}):\n    def {name}(self, *seen):\n        return None\n"


@pytest.mark.parametrize(
    ("name", "hook"),
    [
        ("reveiw", "review"),
        ("Review", "review"),
        ("choose_effort", "choose_efforts"),
        ("askOpinions", "ask_opinions"),
        ("ask_certainty", "ask_certainties"),
        ("weight", "weigh"),
        ("strat", "start"),
        ("practice", "practise"),
    ],
)
def test_a_misspelt_method_is_named_with_the_hook_that_it_missed(name, hook):
    Path("mine.py").write_text(HEAD + with_method(name))
    with pytest.raises(AssertionError, match=f"`{name}` of Mine. Did you mean `{hook}`"):
        check_agent("appraisal", "mine.py", host="inline", rules={"steps": 2})


def test_outside_a_check_it_still_plays_and_its_log_has_the_warning():
    Path("mine.py").write_text(HEAD + with_method("reviev"))
    seat = play("appraisal", ["mine.py", "honest"], rules={"steps": 2}, host="auto").seats[0]
    assert seat.fault is None
    assert "Did you mean `review`?" in seat.log


def test_a_misspelt_act_is_named_in_any_arena():
    fault = seat_of(with_method("atc", "Agent"), arena="dilemma").fault
    assert "Did you mean `act`?" in fault.reason


def test_a_class_that_is_given_directly_is_checked_too():
    class Mine(Appraiser):
        def reveiw(self, results):
            pass

    with pytest.raises(AssertionError, match="Did you mean `review`"):
        check_agent("appraisal", Mine, host="inline", rules={"steps": 2})


@pytest.mark.parametrize(
    "source",
    [
        *map(with_method, ["stats", "review2", "review_old", "_review", "notes", "restart"]),
        with_method("weight") + "    def start(self):\n        self.weight()\n",
        with_method("weight") + "    def weigh(self):\n        return 1\n",
        with_method("weight") + "def helper(agent):\n    return getattr(agent, 'weight')()\n",
        with_method("weight") + "    @property\n    def w(self):\n        return self.weight()\n",
    ],
)
@pytest.mark.filterwarnings("error:nothing calls")
def test_a_helper_is_not_taken_for_a_misspelling(source):
    assert seat_of(source).fault is None


@pytest.mark.parametrize(
    "constructor",
    [
        "(self, memory=0.5): self.memory = memory",
        "(self, memory=0.5): super().__init__(); self.memory = memory",
        "(self, memory=0.5, **rest): super().__init__(**rest); self.memory = memory",
    ],
)
def test_a_constructor_of_its_own_does_not_hide_the_parameters_of_a_base(constructor):
    source = (
        f"class Mine(TrustModel):\n    def __init__{constructor}\n    def start(self):\n"
        "        self.note(memory=self.memory, lottery=type(self.rule).__name__ == 'Lottery')\n"
    )
    seat = seat_of(source, ",buying=lottery,memory=0.9,effort=0")
    assert [seat.metrics[name] for name in ("lottery", "memory", "effort")] == [1, 0.9, 0]
    with pytest.raises(InputError, match="Did you mean 'lottery'"):
        seat_of(source, ",buying=lotery")
