"""The AMS experiment of Agents Technology Research, and the future work that it proposes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from arena import Claim, Findings, Played, Study, by_seed, half_width, judge
from arena.arrays import Floats
from arena.scene import Line, Scene, Series, Table

REPORT = (
    "Robert Wright, Jeffrey Hudack, Nathaniel Gemelli, Steven Loscalzo and Tsu Kong Lue, "
    "Agents Technology Research"
)
RIVALS = ("honest", "cheat", "simple", "uno")


def seat_of(match: Played, label: str) -> int:
    """Where an entrant sat."""
    return [seat.label for seat in match.seats].index(label)


def balances(matches: Sequence[Played], label: str) -> Floats:
    """An entrant's mean balance for each seed."""
    return by_seed(matches, lambda match: match.seats[seat_of(match, label)].score)


def money(values: Floats) -> str:
    """Their mean, with its interval if there is one."""
    interval = f" ± {float(half_width(values)):,.0f}" if len(values) > 1 else ""
    return f"{values.mean():,.0f}{interval}"


def _band(label: str, times: Sequence[float], curves: Floats) -> Line:
    """The mean over matches, in a band that holds the middle 80% of them."""
    low, high = np.quantile(curves, [0.1, 0.9], axis=0).tolist()
    return Line(label, times, curves.mean(axis=0).tolist(), None, low, high)


class Affinity(Study):
    """The report shows one run. We repeat it, and judge the means."""

    source = f"{REPORT}, Figures 4.19 and 4.20"

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        field = [*RIVALS, "ams"]
        return {"field": {"arena": "appraisal", "entrants": field, "seeds": 8 if quick else 30}}

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        played = matches["field"]
        curves: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
        for match in played:
            view = match.view()
            notes = view.notes[seat_of(match, "ams")]
            for seat, label in enumerate(view.labels):
                curves["balance", label].append([frame.scores[seat] for frame in view.frames])
                for kind in ("actual", "perceived"):
                    curves[kind, label].append([note.value[seat] for note in notes[kind]])
        runs = {key: np.array(values) for key, values in curves.items()}
        steps, noted = [frame.time for frame in view.frames], [n.time for n in notes["actual"]]
        lines = [_band(label, steps, runs["balance", label]) for label in (*RIVALS, "ams")]
        scene: Scene = [Series("Figure 4.19: bank balances", lines, "step", "balance")]
        for label in RIVALS:
            lines = [_band(kind, noted, runs[kind, label]) for kind in ("actual", "perceived")]
            scene.append(Series(f"Figure 4.20: AMS and {label}", lines, "step", "affinity"))
        return Findings([*_balance_claims(played), *_affinity_claims(runs, noted)], scene)


def _balance_claims(played: Sequence[Played]) -> list[Claim]:
    final = {label: balances(played, label) for label in (*RIVALS, "ams")}
    ratio = final["ams"].mean() / final["uno"].mean()
    others = ("simple", "cheat", "honest")
    return [
        Claim(
            "AMS is competitive with UNO, which we take to mean within 15% of its balance",
            "competitive, in one run",
            f"ams {money(final['ams'])}, uno {money(final['uno'])}: {ratio:.0%}",
            bool(ratio >= 0.85),
        ),
        Claim(
            "AMS and UNO finish above the three example agents",
            "implied, not stated",
            ", ".join(f"{label} {money(final[label])}" for label in others),
            bool(
                min(final["ams"].mean(), final["uno"].mean()) > max(final[o].mean() for o in others)
            ),
            in_paper=False,
        ),
    ]


def _affinity_claims(runs: Mapping[tuple[str, str], Floats], times: list[int]) -> list[Claim]:
    early = runs["actual", "cheat"][:, times.index(5)].mean()
    perceived = runs["perceived", "cheat"].mean()
    honest, simple = runs["actual", "honest"].mean(), runs["actual", "simple"].mean()
    feuds = (runs["actual", "simple"][:, -1] < 0).mean()
    higher = (runs["perceived", "uno"] > runs["actual", "uno"]).mean()
    return [
        Claim(
            "AMS quickly learns to distrust Cheat",
            "quickly",
            f"actual affinity {early:.2f} at step 5",
            bool(early < -0.5),
        ),
        Claim(
            "AMS's perceived affinity for Cheat is negative",
            "negative",
            f"{perceived:.2f} on average",
            bool(perceived < 0),
        ),
        Claim(
            "AMS keeps a high actual affinity for Honest and Simple (above 0.5 on average)",
            "high",
            f"honest {honest:.2f}, simple {simple:.2f}; "
            f"for simple it ends below 0 in {feuds:.0%} of matches",
            bool(min(honest, simple) > 0.5),
        ),
        Claim(
            "AMS's perceived affinity for UNO is usually above its actual affinity",
            "usually",
            f"in {higher:.0%} of steps",
            bool(higher > 0.5),
        ),
    ]


def _last_notes(played: Sequence[Played]) -> dict[tuple[str, str], float]:
    """By name and rival, the mean of what the tested seat noted last."""
    noted = defaultdict(list)
    for match in played:
        view = match.view()
        for name, series in view.notes[seat_of(match, "tested")].items():
            for label, value in zip(view.labels, series[-1].value, strict=True):
                noted[name, label].append(value)
    return {key: float(np.mean(values)) for key, values in noted.items()}


class Retaliation(Study):
    """Each version of AMS meets the report's rivals on the same seeds.

    `ams-plus` also spends less on most buyers, so plain AMS at that effort is the control. Its
    slight is mild, so a harsh version tests what the report expects of Simple and Honest.
    """

    source = f"{REPORT}, the future work of section 4.3.3"
    versions = (
        ("ams", "ams"),
        ("ams-plus", "ams-plus"),
        ("thrifty ams", "ams,effort=2.5"),
        ("harsh ams-plus", "ams-plus,depth=-0.999"),
    )

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            name: {
                "arena": "appraisal",
                "entrants": [*RIVALS, f"tested={source}"],
                "seeds": 6 if quick else 40,
            }
            for name, source in self.versions
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        final = {name: balances(played, "tested") for name, played in matches.items()}
        mild, harsh = _last_notes(matches["ams-plus"]), _last_notes(matches["harsh ams-plus"])
        simple, honest = harsh["actual", "simple"], harsh["actual", "honest"]
        gain, net = final["ams-plus"] - final["ams"], final["ams-plus"] - final["thrifty ams"]
        claims = [
            Claim(
                "After a harsh slight, actual affinity falls for Simple and not for Honest",
                "expected, not tested",
                f"it ends at {simple:.2f} for simple and {honest:.2f} for honest",
                simple < 0 < honest,
                in_paper=False,
            ),
            Claim.of(
                "Using perceived affinity raises AMS's balance, beyond what spending less does",
                "left open",
                f"{money(gain)} against ams, {money(net)} against ams at the lower effort",
                judge(gain, above=0),
                judge(net, above=0),
                in_paper=False,
            ),
        ]
        rows = [[name, money(values)] for name, values in final.items()]
        marks = [
            [label, *(f"{notes['retaliates', label]:.0%}" for notes in (mild, harsh))]
            for label in RIVALS
        ]
        return Findings(
            claims,
            [
                Table("Balances", ["version", "balance"], rows),
                Table("Marked as a retaliator", ["rival", "mild slight", "harsh slight"], marks),
            ],
        )
