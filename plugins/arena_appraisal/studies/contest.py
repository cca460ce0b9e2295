"""What wins under ART's rules and under `contest`: judging sellers well, or selling cheaply."""

from collections.abc import Mapping, Sequence

from arena import Claim, Findings, Played, Study, by_seed, judge
from arena.arrays import Floats
from arena.scene import Table
from arena_appraisal.studies.ams import balances, money

PRESETS = {"ART": None, "contest": "contest"}
RIVALS = ("bayesian", "uno", "iam", "kalman", "beta")
JUDGES = {
    "believes everyone": "honest,effort=2.5",
    "eigentrust": "eigentrust,effort=2.5",
    "beta": "beta,effort=2.5",
    "iam": "iam,effort=2.5",
    "bayesian": "bayesian",
}
"""All sell honestly at the same effort, so they differ only in how they buy."""
SELLERS = {"rider": "rider", "rider at the least effort": "rider,effort=2"}
"""These buy as `bayesian` does, so they differ from it only in how they sell."""


class Contest(Study):
    """Each version takes the same seat among the same honest rivals, on the same seeds."""

    source = "No published result: what each set of rules rewards"

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            f"{rules}: {version}": {
                "arena": "appraisal",
                "entrants": [*RIVALS, f"tested={source}"],
                "preset": preset,
                "seeds": 2 if quick else 10,
            }
            for rules, preset in PRESETS.items()
            for version, source in (JUDGES | SELLERS).items()
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        final = {name: _per_hundred_steps(played) for name, played in matches.items()}

        def gain(rules: str, version: str, over: str = "bayesian") -> Floats:
            return final[f"{rules}: {version}"] - final[f"{rules}: {over}"]

        def question(text: str, ours: str, gap: Floats) -> Claim:
            return Claim.of(text, "none", ours, judge(gap, above=0), in_paper=False)

        judging = gain("contest", "bayesian", "believes everyone")
        selling = gain("contest", "rider at the least effort")
        art, contest = gain("ART", "rider"), gain("contest", "rider")
        claims = [
            question("Under ART's rules, free riding pays", money(art), art),
            question("Under contest, free riding costs money", money(contest), -contest),
            question(
                "Under contest, judging well gains more than a rider that adapts to the rules",
                f"{money(judging)} against {money(selling)}",
                judging - selling,
            ),
        ]
        rows = [
            [version, *(money(final[f"{rules}: {version}"]) for rules in PRESETS)]
            for version in JUDGES | SELLERS
        ]
        return Findings(claims, [Table("Balance per 100 steps", ["version", *PRESETS], rows)])


def _per_hundred_steps(played: Sequence[Played]) -> Floats:
    steps = by_seed(played, lambda match: match.seats[0].metrics.get("steps", 100))
    return 100 * balances(played, "tested") / steps
