"""Section 4.1.3 of the report: RL-SANE against NEAT, against CMAC, and with a mutating bound."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from arena import Claim, Findings, Played, Study, half_width, judge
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
RUNS = 25
"""How often the report ran each learner."""
UNLIMITED = "steps=1000000000000,horizon=100000"
"""The report trains on whole episodes, and limits a run only by its generations."""
CLOSE = 0.1
"""Performances within this share of each other count as alike."""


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


def _gap(differences: Floats) -> str:
    """Write the mean of paired differences with its interval."""
    mean, half = float(differences.mean()), float(half_width(differences))
    digits = int(half < 100)
    return f"{mean:+,.{digits}f} ± {half:,.{digits}f}"


def _line(label: str, curves: Floats, band: tuple[Floats, Floats] | None = None) -> Line:
    mean = curves.mean(axis=0)
    low, high = band or (mean - half_width(curves), mean + half_width(curves))
    rounds = list(range(1, len(mean) + 1))
    return Line(label, rounds, mean.tolist(), None, low.tolist(), high.tolist())


def _figure(title: str, lines: Iterable[Line]) -> Series:
    return Series(f"Figure {title}", list(lines), "generation", "best score with learning off")


def _solo(arena: str, entrants: Iterable[str], seeds: int, short: bool) -> dict[str, object]:
    rules: dict[str, object] = {"features": "raw"}  # as in section 4.1.2.1
    if short and arena == POLE:
        rules |= SHORT
    field = {"entrants": list(entrants), "format": "solo", "seeds": seeds}
    return {"arena": arena, "preset": "afrl", "rules": rules, **field}


def _as_reported(arena: str, entrants: Iterable[str]) -> dict[str, object]:
    unlimited = [f"{entrant},{UNLIMITED}" for entrant in entrants]
    return _solo(arena, unlimited, RUNS, False) | {"practice_time": 1e6}


class AgainstNeat(Study):
    source = f"{REPORT}, Figures 4.2 to 4.4"

    def tournaments(self, quick: bool) -> Tournaments:
        # A generation of NEAT takes far more steps on the car, so a limit on steps would stop it
        # first, and make it seem to need fewer generations.
        car = f",steps=1000000000000,generations={15 if quick else 40}"
        pole = ",generations=40" if quick else ""
        return {
            arena: _solo(arena, (f"rl-sane{limit}", f"neat{limit}"), 3 if quick else 12, quick)
            for arena, limit in ((CAR, car), (POLE, pole))
        }

    def full_tournaments(self) -> Tournaments:
        return {arena: _as_reported(arena, ("rl-sane", "neat")) for arena in (CAR, POLE)}

    def assess(self, matches: Matches) -> Findings:
        claims, scene = [], Scene()
        for arena, figure, names in (CAR, "4.2", CAR_NAMES), (POLE, "4.4", POLE_NAMES):
            runs = {label: Runs.of(matches[arena], label) for label in ("rl-sane", "neat")}
            sane, neat = runs.values()
            for metric, text, published in [
                ("rounds", "fewer generations", "far fewer"),
                ("links", "fewer links", "much less complex networks"),
            ]:
                gap = sane[metric] - neat[metric]
                ours = f"{sane[metric].mean():.1f} against {neat[metric].mean():.1f} ({_gap(gap)})"
                if metric == "rounds":
                    ours += f"; solved in {sane.solved} and {neat.solved}"
                verdict = judge(gap, below=0)
                claims.append(Claim.of(f"{arena}: RL-SANE needs {text}", published, ours, verdict))
            rounds = int(max(run["rounds"].max() for run in runs.values()))
            lines = [_line(label, run.curves(rounds)) for label, run in runs.items()]
            scene.append(_figure(f"4.3, {arena}, with 95% intervals", lines))
            for label, run in runs.items():
                typical = run.matches[np.argsort(run["links"])[len(run.matches) // 2]]
                network = typical.view().notes[0]["network"][-1].value.tolist()
                scene.append(draw_network(f"Figure {figure}, {label}", network, *names))
        rarely = judge(neat["solved"] - sane["solved"] / 2, below=0)
        ours = f"{neat.solved}, and RL-SANE {sane.solved}"
        claims.append(
            Claim.of("NEAT solves the double pole under half as often", "2 of 25", ours, rarely)
        )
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
TIMED_SANE = "rl-sane,mutation=large,timed=true"


class AgainstCmac(Study):
    source = f"{REPORT}, Table 4.1"

    def tournaments(self, quick: bool) -> Tournaments:
        options = "timed=true" + (",steps=500000" if quick else ",capacity=500000")
        cmacs = [
            "{}=cmac,tiles={},tilings={},{}".format(label, *label.split("-")[1:], options)
            for label in CMACS
        ]
        sane = [TIMED_SANE]
        # CMAC draws no random numbers, so one seed is enough.
        return {
            f"{arena} {name}": _solo(arena, entrants, seeds, quick)
            for arena in (CAR, POLE)
            for name, entrants, seeds in [("rl-sane", sane, 2 if quick else 10), ("cmac", cmacs, 1)]
        }

    def full_tournaments(self) -> Tournaments:
        sane = {f"{arena} rl-sane": _as_reported(arena, [TIMED_SANE]) for arena in (CAR, POLE)}
        return {**self.tournaments(False), **sane}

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
        bounds, seeds, last = ((10, 50, 100), 2, 25) if quick else ((10, 30, 60, 100), 6, 50)
        entrant = "{0}=rl-sane,beta={0},mutation={1},generations={2}"
        return {
            method: _solo(POLE, (entrant.format(b, method, last) for b in bounds), seeds, True)
            for method in METHODS
        }

    def full_tournaments(self) -> Tournaments:
        bounds = range(10, 101, 10)
        return {
            method: _as_reported(POLE, (f"{b}=rl-sane,beta={b},mutation={method}" for b in bounds))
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

        average = [_line(method, curves[method].mean(axis=0)) for method in METHODS]
        tops = [_line(f"{m} from {bounds[best[m]]}", curves[m][best[m]]) for m in METHODS]
        scene: Scene = [_figure("4.5, all first bounds", average), _figure("4.6, the best", tops)]
        for method in METHODS:
            by_bound = curves[method].mean(axis=1)
            line = _line(method, by_bound, (by_bound.min(axis=0), by_bound.max(axis=0)))
            scene.append(_figure(f"4.7, {method}, from the worst first bound to the best", [line]))
        return Findings(_bound_claims(areas, best), scene)


def _spread(areas: Floats) -> float:
    """How far the best first bound lies from the worst. `areas` is by bound and seed."""
    return float(np.ptp(areas.mean(axis=1)))


def _spreads(areas: Floats) -> Floats:
    """The jackknife's pseudo-values of `_spread`, which serve as a sample for each seed."""
    seeds = areas.shape[1]
    without = np.array([_spread(np.delete(areas, seed, axis=1)) for seed in range(seeds)])
    values: Floats = seeds * _spread(areas) - (seeds - 1) * without
    return values


def _bound_claims(areas: Mapping[str, Floats], best: Mapping[str, int]) -> list[Claim]:
    claims, fixed = [], areas["fixed"]
    for method in METHODS[1:]:
        gap = (areas[method] - fixed).mean(axis=0)
        text = f"{method.title()} mutation beats a fixed bound on average"
        claims.append(Claim.of(text, "significantly", f"{_gap(gap)} steps", judge(gap, above=0)))
        top = fixed[best["fixed"]]
        gap = areas[method][best[method]] - top
        text = f"{method.title()} mutation loses under {CLOSE:.0%} at the best first bound"
        verdict = judge(gap, above=-CLOSE * top.mean())
        claims.append(Claim.of(text, "marginally better", f"{_gap(gap)} steps", verdict))
    ours = ", ".join(f"{method} {_spread(areas[method]):,.0f}" for method in METHODS)
    closer = [judge(_spreads(areas[method]) - _spreads(fixed), below=0) for method in METHODS[1:]]
    text = "With mutation, the best and the worst first bound lie closer together"
    claims.append(Claim.of(text, "much closer", f"{ours} steps apart", *closer))
    gap, margin = (areas["large"] - areas["small"]).mean(axis=0), CLOSE * areas["small"].mean()
    text = f"Large and small mutation are within {CLOSE:.0%} of each other"
    verdict = judge(gap, -margin, margin)
    claims.append(Claim.of(text, "no significant difference", f"{_gap(gap)} steps", verdict))
    return claims
