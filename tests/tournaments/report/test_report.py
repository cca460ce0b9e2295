import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from arena.scene import Edge, Graph, Grid, Line, Mark, Matrix, Node, Series, Shapes, Table
from arena.scene import Path as Stroke
from arena_tournaments import Entry, run
from arena_tournaments.report.html import Code, Section, page
from arena_tournaments.running.runner import prepare
from arena_tournaments.settings.options import make_request

HOSTILE = '"><script>$\\x$</script>&amp;'
QUICK = {"seeds": 2, "workers": 1, "host": "inline", "rules": {"rounds": 10}}


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts += [data.strip()] * bool(data.strip())


def reported(cli, results):
    return Parsed(Path(cli("report", results).stdout.strip()).read_text(encoding="utf-8"))


def test_a_report_has_every_section_and_needs_no_other_file(cli, write_agent):
    crasher = Entry(write_agent("raise ValueError('<b>no</b>')"), HOSTILE)
    results = run("dilemma", ["cooperator", "defector", crasher], **QUICK)
    parsed = reported(cli, results.path)
    # The defector gets 50 from the cooperator on every seed, and the crasher changes nothing.
    assert "■|defector|50.00|-|4|4" in "|".join(parsed.texts)
    assert "entrant|cooperation|■|defector|0" in "|".join(parsed.texts)
    assert {"Standings", "Pairwise", "Score curves", "Replays", "Faults", "Settings"} <= set(
        parsed.texts
    )
    assert {results.seed, results.digest, HOSTILE, "move 1: ValueError: <b>no</b>"} <= set(
        parsed.texts
    )
    assert "svg" in parsed.tags
    assert not parsed.tags & {"link", "img", "iframe"}
    assert all(link.startswith("#") for link in parsed.links)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"format": "solo", "house": ["tit-for-tat"]},
        {"format": "evolution", "generations": 2, "shares": {"random": 3}},
        {"sweep": {"rounds": [3, 4], "random.p": [0.1, 0.9]}},
    ],
)
def test_its_settings_repeat_the_run(cli, write_agent, options):
    entrants = [
        "random,p=0.3",
        "defector",
        write_agent(),
        Path(write_agent(name="team/agent.py")).parent,
    ]
    first = run("dilemma", entrants, **QUICK, **options)
    parsed = reported(cli, first.path)
    recipe = next(text for text in parsed.texts if text.startswith("# arena run"))
    Path("tournament.toml").write_text(recipe, encoding="utf-8")
    assert run("tournament.toml", workers=1).digest == first.digest
    assert all(part.title in parsed.texts for part in first.scene)


def test_it_replaces_only_a_report_and_takes_an_empty_run(cli):
    path = prepare(make_request("dilemma", [], {}))
    assert "No match has finished yet." in reported(cli, path).texts
    cli("report", path)
    before = path.read_bytes()
    assert "is not a report" in cli("report", path, "--out", path, status=2).stderr
    assert path.read_bytes() == before
    assert "cannot write" in cli("report", path, "--out", ".", status=2).stderr
    assert "no results file" in cli("report", "none.db", status=2).stderr


def test_text_stays_text_in_every_part():
    text, nan = HOSTILE + "\x1b", float("nan")
    scene = [
        Grid(text, 1, 1, [Mark(0, 0, text)], legend=text),
        Graph(text, [Node(0, 0, text), Node(1, 1, "b")], [Edge(0, 1, -1)]),
        Shapes(text, (0, 1), (0, 1), [Stroke([(0, 0), (1, 1)])], [Mark(0, 0, text)]),
        Series(text, [Line("_a", [0, 1], [nan, 1], None, [0, 0], [2, 2])], text, text),
        Series("A title that does not hold the y label", [], y_label=text),
        Matrix(text, [text], [text, "b"], [[nan, 1]]),
        Table(text, [text], [[text]]),
    ]
    markup = page(text, [Section(text, [text, Code(text), scene])], text)
    assert not re.search("<script|\x1b", markup)
    assert Parsed(markup).texts.count(HOSTILE + r"\x1b") == 6 + 6 + 10
