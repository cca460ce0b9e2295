"""Bouton's theorem, as a study."""

from collections.abc import Mapping, Sequence

from arena import Claim, Findings, Played, Study
from arena.scene import Table


class Bouton(Study):
    source = 'Charles Bouton, "Nim, A Game with a Complete Mathematical Theory"'

    def tournaments(self, quick: bool) -> Mapping[str, Mapping[str, object]]:
        seeds = 30 if quick else 500
        return {
            "mirror": {"arena": "nim", "format": "solo", "entrants": ["perfect"], "seeds": seeds}
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        firsts = [match.seats[0] for match in matches["mirror"]]
        rows: list[list[str | float]] = []
        for name, zero in (("zero", True), ("not zero", False)):
            scores = [seat.score for seat in firsts if (seat.metrics["first_sum"] == 0) == zero]
            rows.append([name, len(scores), sum(scores)])
        agreed = sum(seat.score == (seat.metrics["first_sum"] != 0) for seat in firsts)
        claim = Claim(
            "With perfect play, the first to move wins exactly when the nim-sum is not zero",
            "always",
            f"in {agreed} of {len(firsts)} games",
            agreed == len(firsts),
        )
        return Findings([claim], [Table("The first seat", ["nim-sum", "games", "wins"], rows)])
