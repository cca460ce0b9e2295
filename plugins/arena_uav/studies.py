"""Figures 4 and 5 of the iCCA paper."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from arena import Claim, Findings, Played, Study, half_width, judge
from arena.arrays import Floats
from arena.scene import Line, Series, Table

PLANNERS = ("optimal", "cbba", "cbba-replan")
LEARNERS = ("icca", "actor-critic")
LEVEL = 0.9
"""The paper's intervals are 90% ones."""


def _interval(runs: ArrayLike) -> tuple[Floats, Floats]:
    """The mean over the first axis, and the half-width of its 90% Student interval."""
    return np.mean(np.asarray(runs, np.float64), axis=0), half_width(runs, LEVEL)


def _percent(runs: Floats, unit: str = "%") -> str:
    mean, margin = _interval(100 * runs)
    return f"{mean:.1f} ± {margin:.1f}{unit}"


class IccaStudy(Study):
    source = (
        'Josh Redding, Alborz Geramifard and Jonathan How, "Actor-Critic Policy Learning in '
        'Cooperative Planning", Figures 4 and 5, on a reconstruction of the graph of Figure 2'
    )

    def tournaments(self, quick: bool) -> Mapping[str, Mapping[str, object]]:
        return {
            "paper": {
                "arena": "uav",
                "format": "solo",
                "entrants": [*PLANNERS, *LEARNERS],
                "seeds": 12 if quick else 60,
                "rules": {"scenario": "paper", "episodes": 200 if quick else 500},
            }
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        runs: dict[str, list[Played]] = {label: [] for label in (*PLANNERS, *LEARNERS)}
        for match in sorted(matches["paper"], key=lambda match: match.trial):
            runs[match.seats[0].label].append(match)
        scores = {
            label: np.array([match.seats[0].score for match in played])
            for label, played in runs.items()
        }
        optimum = runs["optimal"][0].seats[0].metrics["optimum"]
        # `optimal` met the same luck and its expectation is known, so its luck can be taken off.
        optimality = {
            label: 1 + (score - scores["optimal"]) / optimum for label, score in scores.items()
        }
        crashes = {
            label: float(np.mean([m.seats[0].metrics["training_crashes"] for m in runs[label]]))
            for label in LEARNERS
        }
        curves = [_curve(label, runs[label]) for label in LEARNERS]
        ends = [curves[0].x[0], curves[0].x[-1]]
        levels = [
            Line(label, ends, [float(optimality[label].mean() * optimum)] * 2)
            for label in ("optimal", "cbba")
        ]
        rows: list[list[str | float]] = [
            [label, _percent(share), f"{crashes[label]:,.0f}" if label in crashes else ""]
            for label, share in optimality.items()
        ]
        return Findings(
            _claims(optimality, crashes),
            [
                Series("Figure 4: the greedy policy's return", curves + levels, "steps", "return"),
                Table(
                    "Figure 5: optimality after training, with 90% intervals",
                    ["agent", "optimality", "crashes in training"],
                    rows,
                ),
            ],
        )


def _curve(label: str, runs: Sequence[Played]) -> Line:
    notes = [match.view().notes[0] for match in runs]
    mean, margin = _interval([[note.value for note in run["greedy_return"]] for run in notes])
    steps = [note.value for note in notes[0]["training_steps"]]
    low, high = (mean - margin).tolist(), (mean + margin).tolist()
    return Line(label, steps, mean.tolist(), low=low, high=high)


def _claims(optimality: Mapping[str, Floats], crashes: Mapping[str, float]) -> list[Claim]:
    icca = optimality["icca"]
    gain = icca - max(optimality["cbba"], optimality["actor-critic"], key=np.ndarray.mean)

    def beats(rival: str, text: str, published: str, in_paper: bool = True) -> Claim:
        ours = f"{_percent(icca)} of the optimum against {_percent(optimality[rival])}"
        verdict = judge(icca - optimality[rival], above=0, level=LEVEL)
        return Claim.of(text, published, ours, verdict, in_paper=in_paper)

    return [
        beats("actor-critic", "The actor-critic does better inside iCCA than alone", "much better"),
        beats("cbba", "iCCA does better than CBBA alone, planned once", "better"),
        beats(
            "cbba-replan",
            "iCCA does better than CBBA that replans at every step",
            "not tested",
            in_paper=False,
        ),
        Claim.of(
            "iCCA adds 10% to the optimality of the better of its two parts",
            "10%",
            _percent(gain, " points"),
            judge(gain, above=0.095, level=LEVEL),  # the least that rounds to 10%
        ),
        Claim(
            "The risk analysis keeps the learner from crashing",
            "no crashes",
            f"{crashes['icca']:,.0f} crashes a run; {crashes['actor-critic']:,.0f} without iCCA",
            crashes["icca"] == 0,
        ),
    ]
