"""Running a plugin's study, printing its claims and writing its report."""

import json
import re
from pathlib import Path

import pytest

from arena import Claim, Findings, Study, StudyEntry, judge
from arena.catalogue.registry import Names, registry
from arena.scene import Line, Series
from arena_tournaments import reproduce


class Temptation(Study):
    source = "A <b>paper</b>"

    def tournaments(self, quick):
        rules = {"rounds": 2 if quick else 40}
        entrants = ["cooperator", "defector", "random"]
        return {"trio": {"arena": "dilemma", "entrants": entrants, "seeds": 1, "rules": rules}}

    def assess(self, matches):
        scores = [seat.score for match in matches["trio"] for seat in match.seats]
        claims = [
            Claim("Temptation pays 5", "10", f"{max(scores):g}", max(scores) == 10),
            Claim("Nobody goes <empty>", "1", f"{min(scores):g}", min(scores) > 0),
            Claim.of("Two samples show little", "1", "?", judge([0, 2], above=1)),
            Claim("Somebody scores", "none", "yes", max(scores) > 0, in_paper=False),
        ]
        return Findings(claims, [Series("Scores", [Line("all", range(len(scores)), scores)])])


@pytest.fixture(autouse=True)
def study(monkeypatch):
    entry = StudyEntry("temptation", f"{__name__}:Temptation", "What defecting pays")
    monkeypatch.setattr(registry(), "studies", Names("study", [("test", entry.name, entry)]))


def test_with_no_study_it_lists_them(cli):
    assert re.search("temptation +What defecting pays", cli("reproduce").stdout)
    assert not Path("results").exists()


def test_each_claim_is_printed_beside_ours_and_reported(cli):
    shown = " ".join(cli("reproduce", "temptation", "--quick", "--workers", 1).stdout.split())
    assert "1 of 3 claims held, 1 inconclusive" in shown
    assert "not counted held Somebody scores" in shown
    assert "held Temptation pays 5 published: 10 ours: 10 NOT HELD Nobody" in shown
    (report,) = Path("results").iterdir()
    page = report.read_text(encoding="utf-8")
    assert "Nobody goes &lt;empty&gt;" in page
    assert "A &lt;b&gt;paper" in page
    assert "arena reproduce temptation --quick" in page


def test_a_usual_run_of_all_as_json(cli):
    document = json.loads(cli("reproduce", "--all", "--workers", 1, "--json").stdout)
    assert document["studies"]["temptation"][0]["ours"] == "200"
    assert Path(document["report"]).stat().st_size


def test_full_plays_the_papers_size_or_else_the_usual_one(cli, monkeypatch):
    def claims():
        shown = cli("reproduce", "temptation", "--full", "--workers", 1, "--json").stdout
        return json.loads(shown)["studies"]["temptation"]

    assert claims()[0]["ours"] == "200"
    monkeypatch.setattr(Temptation, "full_tournaments", lambda self: self.tournaments(True))
    assert [(claim["held"], claim["verdict"]) for claim in claims()[:3]] == [
        (True, "held"),
        (False, "not held"),
        (False, "inconclusive"),
    ]


@pytest.mark.parametrize(
    ("bounds", "verdict"),
    [
        ({"above": 1.0}, "held"),
        ({"above": 1.1}, "inconclusive"),
        ({"above": 5.0}, "not held"),
        ({"below": 1.0}, "not held"),
        ({"above": 1.0, "below": 5.0}, "held"),
        ({"above": 1.0, "below": 4.9}, "inconclusive"),
    ],
)
def test_a_verdict_follows_the_student_interval(bounds, verdict):
    assert judge([1, 2, 3, 4, 5], **bounds) == verdict  # 3 ± 2.776 sqrt(2.5 / 5), or 1.04 to 4.96


def test_a_study_that_takes_entrants_plays_them_or_says_why_not(cli, monkeypatch):
    def enter(self, entrants):
        trio = self.tournaments(True)["trio"]
        trio["entrants"] += entrants
        self.tournaments = lambda quick: {"trio": trio}

    monkeypatch.setattr(Temptation, "enter", enter)
    (scores,) = reproduce("temptation", entrants=["grim"], workers=1).scene
    assert len(scores.lines[0].y) == 2 * 2 * 6  # both seats of six pairs, either way round
    Path("mine.py").write_text("raise KeyError('oops')")
    refusal = cli("reproduce", "temptation", "--enter", "mine.py", status=2).stderr
    assert re.search("mine finished no match of 'trio'.*oops", refusal)


def test_a_study_repeats_unless_it_is_given_another_seed():
    first, second, other = (reproduce("temptation", seed=s, workers=1) for s in (None, None, 1))
    assert first == second != other


def test_bad_input_is_refused_before_anything_is_played_or_lost(cli):
    Path("kept.html").write_text("kept")
    assert "exists already" in cli("reproduce", "temptation", "--out", "kept.html", status=2).stderr
    assert "Did you mean 'temptation'?" in cli("reproduce", "temtation", status=2).stderr
    assert "choose one" in cli("reproduce", "temptation", "--quick", "--full", status=2).stderr
    assert "no entrants" in cli("reproduce", "temptation", "--enter", "random", status=2).stderr
    assert [(path.name, path.read_text()) for path in Path().rglob("*.html")] == [
        ("kept.html", "kept")
    ]


def test_a_study_gives_a_figure_and_keeps_its_report(cli):
    words = "temptation", "--quick", "--workers", 1, "--out", "f.pdf", "--json"
    report = json.loads(cli("reproduce", *words).stdout)["report"]
    cli("report", report, "--out", "again.pdf", "--plot", "scores")
    assert Path("f.pdf").read_bytes().startswith(b"%PDF-")
    assert Path("again.pdf").read_bytes() == Path("f.pdf").read_bytes()


def test_findings_show_in_a_notebook(workspace):
    shown = reproduce("temptation", quick=True, workers=1)._repr_html_()
    assert "Nobody goes &lt;empty&gt;" in shown
    assert 'alt="Scores" src="data:image/png' in shown
