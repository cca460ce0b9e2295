import nbformat
import pytest

from arena import InputError
from arena.entrants.main_file import find_main
from arena.testing import play

AGENT = "class Mine(Agent):\n    def act(self, observation):\n        return {}"


def notebook(*cells):
    code = [nbformat.v4.new_code_cell(cell) for cell in cells]
    text = nbformat.v4.new_markdown_cell("# My agent")
    return nbformat.writes(nbformat.v4.new_notebook(cells=[text, *code])).encode()


def defections(workspace, *cells):
    """How often the notebook's agent defects in ten rounds: it earns 5 for that, and else 3."""
    (workspace / "hw.ipynb").write_bytes(notebook("from arena import Agent", *cells))
    mine, _ = play("dilemma", ["hw.ipynb", "cooperator"], rules={"rounds": 10}).seats
    assert mine.fault is None, mine.log
    return (mine.score - 30) / 2


def test_its_agent_plays_without_the_experiments_around_it(workspace):
    cells = [
        "%pip install missing\n!ls\nimport missing\nimport matplotlib.pyplot as plt\nAgent?",
        "%%bash\nexit 1",
        "name = input(); LIMIT = 14 \\\n%10",
        AGENT.format(0),
        "%%time\n" + AGENT.format("int(observation.round < LIMIT)"),
        "from arena_tournaments import run\nfor LIMIT in (1, 2):\n    r = run('dilemma', [Mine])",
        "plt.plot(r.standings)\nMine().act(None)",
        "a cell of notes, by mistake",
    ]
    assert defections(workspace, *cells) == 4


def test_what_fills_the_agents_tables_is_kept(workspace):
    cells = [
        "import functools\nplan = {}\nfor step in range(2):\n    plan[step] = 1",
        "plan.update({2: 1})",
        "def mark(step):\n    plan[step] = 1\ndef train():\n    mark(3)\ntrain()",
        "def fill(table):\n    table[4] = 1\nfill(plan)",
        "@functools.cache\ndef move(step):\n    return plan.get(step, 0)",
        AGENT.format("move(observation.round)"),
    ]
    assert defections(workspace, *cells) == 5


def test_files_that_it_writes_are_its_agent(workspace):
    agent = "%%writefile mine.py\nfrom arena import Agent\nimport plan\n" + AGENT.format(
        "plan.MOVE"
    )
    assert defections(workspace, "%%writefile plan.py\nMOVE = 1", agent, "!arena run") == 10


def test_a_python_agent_beats_a_notebook_and_two_notebooks_are_not_guessed_between():
    one, two = (f"from arena import Agent\n{AGENT.format(move)}" for move in (0, 1))
    assert find_main("ann", {"bot.py": one.encode(), "plots.ipynb": notebook(two)})[0] == "bot.py"
    with pytest.raises(InputError, match=r"several notebooks with an agent \(a.ipynb, b.ipynb\)"):
        find_main("ann", {"a.ipynb": notebook(one), "b.ipynb": notebook(two)})
    with pytest.raises(InputError, match=r"cell 3 of a.ipynb is not valid Python"):
        find_main("ann", {"a.ipynb": notebook(one, two + "(")})
