"""Section 4.1.3 of the report: RL-SANE against NEAT, against CMAC, and with a mutating bound."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from arena import Claim, Findings, Played, Study, half_width
from arena.arrays import Floats
from arena.scene import Line, Scene, Series, Table
from arena_control.drawing import CAR_NAMES, POLE_NAMES, draw_network

Tournaments = Mapping[str, Mapping[str, object]]
Matches = Mapping[str, Sequence[Played]]

REPORT = (
    "Robert Wright, Jeffrey Hudack, Nathaniel Gemelli, Steven Loscalzo and Tsu Kong Lue, "
    "Agents Technology Research"
)
CAR, POLE = "mountain-car", "double-pole"
SHORT = {"steps": 10_000}
"""A tenth of the report's balancing time, for quick runs and large ones."""


@dataclass(frozen=True)
class Runs:
    """One entrant's matches, in the order of their seeds."""

    matches: Sequence[Played]

    @classmethod
    def of(cls, matches: Sequence[Played], label: str) -> "Runs":
        own = [match for match in matches if match.seats[0].label == label]
        return cls(sorted(own, key=lambda match: match.trial))

    def __getitem__(self, metric: str) -> Floats:
        return np.array([match.seats[0].metrics[metric] for match in self.matches])

    @property
    def solved(self) -> str:
        return f"{self['solved'].sum():.0f} of {len(self.matches)}"

    def curves(self, rounds: int) -> Floats:
        """Each run's best test score by round. A run that has stopped keeps its last."""
        series = [match.view().notes[0]["test_score"] for match in self.matches]
        points = [([note.count for note in run], [note.value for note in run]) for run in series]
        return np.array([np.interp(np.arange(rounds), *run) for run in points])


def _gap(differences: Floats) -> tuple[str, int]:
    """Paired differences as text, and their sign if it is significant, or else 0."""
    mean, half = float(differences.mean()), float(half_width(differences))
    digits = int(half < 100)
    return f"{mean:+,.{digits}f} ± {half:,.{digits}f}", int(np.sign(mean)) * (abs(mean) > half)


def _line(label: str, curves: Floats, band: tuple[Floats, Floats] | None = None) -> Line:
    mean = curves.mean(axis=0)
    low, high = band or (mean - half_width(curves), mean + half_width(curves))
    rounds = list(range(1, len(mean) + 1))
    return Line(label, rounds, mean.tolist(), None, low.tolist(), high.tolist())


def _figure(title: str, lines: Iterable[Line]) -> Series:
    return Series(f"Figure {title}", list(lines), "generation", "best score with learning off")


def _solo(arena: str, entrants: Iterable[str], seeds: int, short: bool) -> dict[str, object]:
    rules = SHORT if short and arena == POLE else {}
    field = {"entrants": list(entrants), "format": "solo", "seeds": seeds}
    return {"arena": arena, "preset": "afrl", "rules": rules, **field}


class AgainstNeat(Study):
    source = f"{REPORT}, Figures 4.2 to 4.4"

    def tournaments(self, quick: bool) -> Tournaments:
        budget = ",steps=50000000" if quick else ""
        entrants = f"rl-sane{budget}", f"neat{budget}"
        return {arena: _solo(arena, entrants, 3 if quick else 12, quick) for arena in (CAR, POLE)}

    def assess(self, matches: Matches) -> Findings:
        claims, scene = [], Scene()
        for arena, figure, names in (CAR, "4.2", CAR_NAMES), (POLE, "4.4", POLE_NAMES):
            runs = {label: Runs.of(matches[arena], label) for label in ("rl-sane", "neat")}
            sane, neat = runs.values()
            for metric, text, published in [
                ("rounds", "fewer generations", "far fewer"),
                ("links", "fewer links", "much less complex networks"),
            ]:
                gap, sign = _gap(sane[metric] - neat[metric])
                ours = f"{sane[metric].mean():.1f} against {neat[metric].mean():.1f} ({gap})"
                claims.append(Claim(f"{arena}: RL-SANE needs {text}", published, ours, sign < 0))
            rounds = int(max(run["rounds"].max() for run in runs.values()))
            lines = [_line(label, run.curves(rounds)) for label, run in runs.items()]
            scene.append(_figure(f"4.3, {arena}, with 95% intervals", lines))
            for label, run in runs.items():
                typical = run.matches[np.argsort(run["links"])[len(run.matches) // 2]]
                network = typical.view().notes[0]["network"][-1].value.tolist()
                scene.append(draw_network(f"Figure {figure}, {label}", network, *names))
        rarely = bool(neat["solved"].mean() < sane["solved"].mean() / 2)
        ours = f"{neat.solved}, and RL-SANE {sane.solved}"
        claims.append(Claim("NEAT rarely solves the double pole", "2 of 25", ours, rarely))
        return Findings(claims, scene)


PUBLISHED: Mapping[tuple[str, str], tuple[float, float, float]] = {
    (CAR, "rl-sane"): (6.28e7, 21.64, 21.42),
    (CAR, "cmac-5-5"): (214_825, 114, 0.5),
    (CAR, "cmac-5-10"): (1_866_269, 231, 3.44),
    (CAR, "cmac-10-5"): (164_069, 450, 0.44),
    (CAR, "cmac-10-10"): (153_366, 912, 0.54),
    (CAR, "cmac-10-20"): (145_472, 1831, 0.76),
    (CAR, "cmac-20-10"): (453_413, 3553, 1.18),
    (CAR, "cmac-20-20"): (447_335, 7121, 2.04),
    (POLE, "rl-sane"): (1.8e9, 29.96, 1773.46),
}
"""Table 4.1: updates, states and CPU seconds."""
COSTS = ("updates", "states", "cpu_seconds")
CMACS = [label for _, label in PUBLISHED if label != "rl-sane"]


class AgainstCmac(Study):
    source = f"{REPORT}, Table 4.1"

    def tournaments(self, quick: bool) -> Tournaments:
        options = "timed=true" + (",steps=500000" if quick else ",capacity=500000")
        cmacs = [
            "{}=cmac,tiles={},tilings={},{}".format(label, *label.split("-")[1:], options)
            for label in CMACS
        ]
        sane = ["rl-sane,mutation=large,timed=true"]
        # CMAC draws no random numbers, so one seed is enough.
        return {
            f"{arena} {name}": _solo(arena, entrants, seeds, quick)
            for arena in (CAR, POLE)
            for name, entrants, seeds in [("rl-sane", sane, 2 if quick else 10), ("cmac", cmacs, 1)]
        }

    def assess(self, matches: Matches) -> Findings:
        runs = {
            (arena, label): Runs.of(
                matches[f"{arena} {'cmac' if label in CMACS else label}"], label
            )
            for arena in (CAR, POLE)
            for label in ("rl-sane", *CMACS)
        }
        rows: list[list[str | float]] = []
        for key, run in runs.items():
            theirs = [f"{value:.4g}" for value in PUBLISHED.get(key, ())] or ["-"] * len(COSTS)
            pairs = zip(COSTS, theirs, strict=True)
            rows.append([*key, run.solved, *(f"{run[c].mean():.4g} ({t})" for c, t in pairs)])
        columns = ["arena", "learner", "solved", "updates", "states", "CPU s"]
        table = Table("Table 4.1, with the report's figures in brackets", columns, rows)

        solvers = [runs[CAR, label] for label in CMACS if runs[CAR, label]["solved"].all()]
        claims = [
            Claim(
                "CMAC solves the car", "7 of 7 settings", f"{len(solvers)} of 7", len(solvers) == 7
            )
        ]
        for cost, text, published, sign in [
            ("updates", "needs fewer updates than RL-SANE", "1.5e5 to 1.9e6 against 6.3e7", -1),
            ("cpu_seconds", "needs less time", "0.44 to 3.4 against 21", -1),
            ("states", "needs more states", "114 to 7,121 against 22", 1),
        ]:
            cmac, sane = np.array([run[cost][0] for run in solvers]), runs[CAR, "rl-sane"][cost]
            span = f"{cmac.min():.3g} to {cmac.max():.3g}" if solvers else "no solution"
            held = bool(solvers and (np.sign(cmac - sane.mean()) == sign).all())
            ours = f"{span} against {sane.mean():.3g}"
            claims.append(Claim(f"Where it solves the car, CMAC {text}", published, ours, held))
        balanced, pole = sum(runs[POLE, c]["solved"].sum() for c in CMACS), runs[POLE, "rl-sane"]
        text, ours = "RL-SANE solves the double pole and CMAC does not", f"{balanced:.0f} of 7"
        held = bool(not balanced and pole["solved"].mean() > 0.5)
        claims.append(Claim(text, "CMAC 0 of 7", f"CMAC {ours}; RL-SANE {pole.solved}", held))
        return Findings(claims, [table])


METHODS = ("fixed", "small", "large")


class StateBound(Study):
    """A run's performance is the mean of its curve, so that solving sooner counts for more."""

    source = f"{REPORT}, Figures 4.5 to 4.7"

    def tournaments(self, quick: bool) -> Tournaments:
        bounds, seeds, last = ((10, 50, 100), 2, 12) if quick else ((10, 20, 40, 70, 100), 6, 20)
        entrant = "{0}=rl-sane,beta={0},mutation={1},generations={2}"
        return {
            method: _solo(POLE, (entrant.format(b, method, last) for b in bounds), seeds, True)
            for method in METHODS
        }

    def assess(self, matches: Matches) -> Findings:
        bounds = sorted({match.seats[0].label for match in matches["fixed"]}, key=int)
        rounds = int(max(Runs(matches[method])["rounds"].max() for method in METHODS))
        # By method: bound, seed, generation.
        curves = {
            method: np.array([Runs.of(matches[method], bound).curves(rounds) for bound in bounds])
            for method in METHODS
        }
        areas = {method: curves[method].mean(axis=2) for method in METHODS}
        best = {method: int(areas[method].mean(axis=1).argmax()) for method in METHODS}
        spread = {method: np.ptp(areas[method].mean(axis=1)) for method in METHODS}

        claims = []
        for method in METHODS[1:]:
            gap, sign = _gap((areas[method] - areas["fixed"]).mean(axis=0))
            text = f"{method.title()} mutation beats a fixed bound on average"
            claims.append(Claim(text, "significantly", f"{gap} steps", sign > 0))
            gap, sign = _gap(areas[method][best[method]] - areas["fixed"][best["fixed"]])
            text = f"{method.title()} mutation loses nothing at the best first bound"
            claims.append(Claim(text, "marginally better", f"{gap} steps", sign >= 0))
        ours = ", ".join(f"{method} {spread[method]:.0f}" for method in METHODS)
        steadier = bool(max(spread["small"], spread["large"]) < spread["fixed"])
        text = "With mutation, the best and the worst first bound lie closer together"
        claims.append(Claim(text, "much closer", f"{ours} steps apart", steadier))
        gap, sign = _gap((areas["large"] - areas["small"]).mean(axis=0))
        text = "Large and small mutation do alike"
        claims.append(Claim(text, "no significant difference", f"{gap} steps", not sign))

        average = [_line(method, curves[method].mean(axis=0)) for method in METHODS]
        tops = [_line(f"{m} from {bounds[best[m]]}", curves[m][best[m]]) for m in METHODS]
        scene: Scene = [_figure("4.5, all first bounds", average), _figure("4.6, the best", tops)]
        for method in METHODS:
            by_bound = curves[method].mean(axis=1)
            line = _line(method, by_bound, (by_bound.min(axis=0), by_bound.max(axis=0)))
            scene.append(_figure(f"4.7, {method}, from the worst first bound to the best", [line]))
        return Findings(claims, scene)
