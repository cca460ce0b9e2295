from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from scipy import stats

from arena.scene import Edge, Graph, Grid, Line, Mark, Matrix, Node, Series, Shapes, Table
from arena.scene import Path as Outline
from arena.study import Findings
from arena_tournaments import InputError, figure, plots, rows, run, study_report

QUICK = {"seed": 1, "workers": 1, "host": "inline", "rules": {"rounds": 10}}
HOSTILE = r"_a $\frac{ <b>&"
SCENE = [
    Table("Not a plot", ["a"], [[1]]),
    Series(HOSTILE, [Line(HOSTILE, np.arange(3), np.array([1, np.nan, 1e308]))], HOSTILE),
    Series("Twice", []),
    Matrix("Twice", [HOSTILE], ["b", "c"], np.array([[7.25, np.nan]])),
    Grid("All", 3, 2, [Mark(1, 1, "$", seat=0)], [[0, 1, 2], [3, 4, 5]], HOSTILE),
    Graph("7", [Node(0, 0, HOSTILE), Node(1, 1, "b")], [Edge(0, 1, -1)], [Mark(0, 0, "A")]),
    Shapes("", (0, 1), (0, 1), [Outline([(0, 0), (1, 1), (1, 0), (0, 0)])], [Mark(0, 1, "x")]),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("figures") / "r.db"
    return run("dilemma", ["defector", "tit-for-tat", "random"], seeds=4, out=out, **QUICK)


def texts(path):
    return ["".join(each.itertext()) for each in ElementTree.parse(path).findall(".//{*}text")]


def test_the_suffix_picks_the_kind_of_file(cli, results):
    for name in 2 * ["a.pdf", "b.PDF", "new/a.svg", "a.png"]:  # the second replaces the first
        assert cli("report", results.path, "--out", name, "--width", 3).stdout == f"{name}\n"
    pdf = Path("a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF-")
    assert b"/FontFile2" in pdf  # TrueType, embedded
    assert b"/Type3" not in pdf
    assert pdf == Path("b.PDF").read_bytes()
    assert {"defector", "tit-for-tat", "random", "score"} <= set(texts("new/a.svg"))
    assert imread("a.png").shape[1] == 3 * 300


def test_plots_are_listed_and_chosen(cli, results):
    names = ["standings", "curves", "pairwise", "ratings"]
    listed = cli("report", results.path, "--list").stdout.splitlines()[1:]
    assert [line.split()[1] for line in listed] == list(plots(results)) == names
    cli("report", results.path, "--out", "f.svg", "--plot", "all")
    for choice in "3", "pair":
        cli("report", results.path, "--out", "f.svg", "--plot", choice)
        assert Path("f.svg").read_bytes() == Path("f-pairwise.svg").read_bytes()
    assert sorted(path.stem for path in Path().glob("f-*")) == sorted(f"f-{n}" for n in names)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--out f.jpg", "ends in .pdf, .svg or .png"),
        ("--out f.html --plot curves", "ends in .pdf, .svg or .png"),
        ("--out f.pdf --plot curve5", "Did you mean 'curves'?"),
        ("--out f.pdf --metric cooperaton", "Did you mean 'cooperation'?"),
        ("--out f.pdf --match 0123456789", "no match has the id"),
        ("--out f.png --width 9999", "from 1 to 20 inches"),
        ("--out f.png --height nan", "from 1 to 20 inches"),
        ("--out paper.pdf", "is not a figure"),
    ],
)
def test_a_refusal_writes_nothing(cli, results, words, message):
    Path("paper.pdf").write_text("%PDF-1.4 mine")
    assert message in cli("report", results.path, *words.split(), status=2).stderr
    assert [path.read_text() for path in Path().iterdir()] == ["%PDF-1.4 mine"]


def test_the_standings_are_drawn_where_they_are(results):
    lines = figure(results).axes[0].lines
    for line, point, bar in zip(results.standings, lines[::2], lines[1::2], strict=True):
        assert [*point.get_xdata(), *bar.get_xdata()] == [line.score, line.low, line.high]


def test_a_sweep_of_a_metric_has_its_means_and_intervals(cli):
    sweep = {"random.p": [0, 0.5, 1]}
    swept = run("dilemma", ["defector", "random"], seeds=5, sweep=sweep, **QUICK)
    axes = figure(swept, metric="cooperation").axes[0]
    by_seed = np.zeros(5)
    for row in rows(swept):
        if (row["entrant"], row["random.p"]) == ("random", 0.5):
            by_seed[row["trial"]] += row["cooperation"] / 2
    assert axes.get_ylabel() == "cooperation"
    assert list(axes.lines[0].get_ydata()) == [0, 0, 0]
    assert list(axes.lines[1].get_ydata()) == pytest.approx([1, by_seed.mean(), 0])
    band = axes.collections[0].get_paths()[0].vertices
    expected = stats.t.interval(0.95, 4, by_seed.mean(), stats.sem(by_seed))
    assert sorted(band[band[:, 0] == 0.5, 1]) == pytest.approx(expected)
    cli("report", swept.path, "--metric", "cooperation", "--out", "r.html")
    assert "<small>cooperation</small>" in Path("r.html").read_text(encoding="utf-8")


def test_a_sweep_of_words_has_them_on_its_axis(workspace):
    sweep = {"scenario": ["paper", "random"]}
    swept = run("uav", ["cbba"], format="solo", seeds=1, sweep=sweep, workers=1, host="inline")
    axes = figure(swept).axes[0]
    assert [each.get_text() for each in axes.get_xticklabels()] == sweep["scenario"]
    assert axes.get_xlabel() == "scenario"


def test_a_match_is_found_by_number_or_id(results):
    first = next(rows(results))["match"]
    assert plots(results, match=first) == plots(results, match=1) != plots(results)
    with pytest.raises(InputError, match="there are 24"):
        plots(results, match=25)


def test_every_kind_of_part_comes_out_of_a_studys_report_with_its_text(cli):
    findings = Findings([], SCENE)
    Path("s.html").write_text(study_report({"icca": findings}), encoding="utf-8")
    names = ["a-frac-b", "twice", "twice-2", "all-2", "7-2", "plot"]
    assert list(plots("s.html")) == list(plots(findings)) == names
    assert cli("report", "s.html", "--plot", "all", "--out", "f.svg").stderr == ""
    assert texts("f-a-frac-b.svg").count(HOSTILE) == 3
    assert {HOSTILE, "7.25"} <= set(texts("f-twice-2.svg"))
    assert HOSTILE in texts("f-all-2.svg")
    assert HOSTILE in texts("f-7-2.svg")
