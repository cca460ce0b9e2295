"""The experiments of section 4 of the paper."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena import Claim, Findings, Played, Study, by_seed, half_width, judge
from arena.arrays import Floats
from arena.scene import Line, Series, Table

PAPER = 'Christopher Naughton, "Multi-Agent Flocking Behavior using a Modified POMDP"'
HORIZONS = {1: "horizon-1", 2: "horizon-2"}
ENTRANTS = [f"{label}=pomdp,horizon={horizon}" for horizon, label in HORIZONS.items()]


class Estimate(NamedTuple):
    """A mean over seeds, with the half-width of its 95% Student interval."""

    mean: float
    margin: float

    @classmethod
    def of(cls, values: Floats) -> "Estimate":
        return cls(float(values.mean()), float(half_width(values)))

    def __str__(self) -> str:
        return f"{self.mean:.0f} ± {self.margin:.0f}"


def samples(matches: Sequence[Played], label: str, metric: str | None = None) -> Floats:
    """An entrant's mean cost per member, or its mean of a metric, for each seed in order."""

    def values(match: Played) -> list[float]:
        own = [seat for seat in match.seats if seat.label == label]
        return [seat.metrics[metric] if metric else -seat.score for seat in own]

    return by_seed(filter(values, matches), lambda match: float(np.mean(values(match))))


def dearer(text: str, published: str, high: Floats, low: Floats) -> Claim:
    """The claim that one cost is above another, by their paired differences."""
    gap = Estimate.of(high - low)
    ours = f"{high.mean():.0f} against {low.mean():.0f}, a gap of {gap}"
    return Claim.of(text, published, ours, judge(high - low, above=0))


class Horizon(Study):
    """One member on the small grid, with a still or circling leader and low or high noise."""

    source = f"{PAPER}, Table 1"

    PUBLISHED: Mapping[tuple[str, int], tuple[int, int]] = {
        ("still", 1): (810, 5),
        ("circle", 1): (1540, 0),
        ("noisy-circle", 1): (1730, 0),
        ("still", 2): (536, 1),
        ("circle", 2): (1407, 0),
        ("noisy-circle", 2): (1809, 0),
    }
    """The average cost and collisions, by preset and horizon."""
    PRESETS = ("still", "circle", "noisy-circle")

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            preset: {
                "arena": "flocking",
                "preset": preset,
                "format": "solo",
                "seats": 1,
                "seeds": 40 if quick else 400,
                "entrants": [*ENTRANTS, "as-written=pomdp,count_speed=true", "still", "tracker"],
            }
            for preset in self.PRESETS
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        costs, rows, claims = {}, [], []
        for (preset, horizon), (cost, collisions) in self.PUBLISHED.items():
            costs[preset, horizon] = samples(matches[preset], HORIZONS[horizon])
            ours = Estimate.of(costs[preset, horizon])
            each_hits = samples(matches[preset], HORIZONS[horizon], "collisions")
            hits = float(each_hits.mean())
            rows.append(
                [preset, str(horizon), str(cost), str(ours), str(collisions), f"{hits:.2f}"]
            )
            claims.append(
                Claim.of(
                    f"Horizon {horizon} on {preset}: the cost within 10%, collisions within 0.5",
                    f"cost {cost}, collisions {collisions}",
                    f"cost {ours} ({ours.mean / cost - 1:+.1%}), collisions {hits:.2f}",
                    judge(costs[preset, horizon] / cost, 0.9, 1.1),
                    judge(each_hits - collisions, -0.5, 0.5),
                )
            )
        for text, high, low in [
            ("Horizon 1 costs more than 2 with a still leader", ("still", 1), ("still", 2)),
            ("Horizon 1 costs more than 2 on the circle", ("circle", 1), ("circle", 2)),
            ("Horizon 2 costs more than 1 under noise", ("noisy-circle", 2), ("noisy-circle", 1)),
            ("Noise raises the cost at horizon 1", ("noisy-circle", 1), ("circle", 1)),
            ("Noise raises the cost at horizon 2", ("noisy-circle", 2), ("circle", 2)),
        ]:
            published = f"{self.PUBLISHED[high][0]} against {self.PUBLISHED[low][0]}"
            claims.append(dearer(text, published, costs[high], costs[low]))
        columns = ["setting", "horizon", "paper's cost", "our cost", "paper's hits", "our hits"]
        return Findings(claims, [Table("Table 1", columns, rows), self._context(matches)])

    def _context(self, matches: Mapping[str, Sequence[Played]]) -> Table:
        agents = {
            "as-written": "horizon 1, planning with the stated cost",
            "still": "never moving",
            "tracker": "tracker",
        }
        rows = [
            [name, *(str(Estimate.of(samples(matches[each], label))) for each in self.PRESETS)]
            for label, name in agents.items()
        ]
        bounds = (samples(matches[each], "still", "bound").mean() for each in self.PRESETS)
        rows.append(["clairvoyant bound", *(f"{bound:.0f}" for bound in bounds)])
        return Table("Other costs in the same settings", ["agent", *self.PRESETS], rows)


class FlockSize(Study):
    """Flocks of copies on the large grid. The paper's text gives its findings but no numbers."""

    source = f"{PAPER}, Figure 4"

    SIZES = (1, 3, 5, 7)

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            f"flock-of-{size}": {
                "arena": "flocking",
                "preset": "big",
                "format": "solo",
                "seats": size,
                "seeds": 40 if quick else 300,
                "entrants": ENTRANTS,
            }
            for size in self.SIZES
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        costs = {
            horizon: np.array([samples(matches[f"flock-of-{size}"], label) for size in self.SIZES])
            for horizon, label in HORIZONS.items()
        }
        curves = {horizon: list(map(Estimate.of, rows)) for horizon, rows in costs.items()}
        claims = [self._shorter_wins(costs), self._invariant(costs), self._shrinks(curves)]
        lines = [
            Line(
                f"horizon {horizon}",
                self.SIZES,
                [point.mean for point in curve],
                low=[point.mean - point.margin for point in curve],
                high=[point.mean + point.margin for point in curve],
            )
            for horizon, curve in curves.items()
        ]
        return Findings(claims, [Series("Figure 4", lines, "members", "cost per member")])

    def _shorter_wins(self, costs: Mapping[int, Floats]) -> Claim:
        gaps = costs[2] - costs[1]
        by_size = (f"{Estimate.of(gap)} with {n}" for n, gap in zip(self.SIZES, gaps, strict=True))
        return Claim.of(
            "Horizon 2 costs more than 1 at every size of flock",
            "noticeably more",
            f"a gap of {', '.join(by_size)}",
            *(judge(gap, above=0) for gap in gaps),
        )

    def _invariant(self, costs: Mapping[int, Floats]) -> Claim:
        parts = [
            judge((larger - alone) / alone.mean(), -0.1, 0.1)
            for alone, *flocks in costs.values()
            for larger in flocks
        ]
        ours = "; ".join(
            f"horizon {horizon}: " + ", ".join(f"{row.mean():.0f}" for row in rows)
            for horizon, rows in costs.items()
        )
        text = "The cost per member stays within 10% of a lone member's"
        return Claim.of(text, "seems invariant", ours, *parts)

    def _shrinks(self, curves: Mapping[int, Sequence[Estimate]]) -> Claim:
        ours = "; ".join(
            f"horizon {horizon}: ± {curve[0].margin:.0f} alone, "
            f"± {curve[-1].margin:.0f} with {self.SIZES[-1]}"
            for horizon, curve in curves.items()
        )
        held = all(curve[-1].margin < curve[0].margin for curve in curves.values())
        return Claim("The interval shrinks as the flock grows", "shrinks", ours, held)
