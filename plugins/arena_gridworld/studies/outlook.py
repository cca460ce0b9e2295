"""Section 5.2: the communication that the report tried, and the softmax and CMAC it proposes."""

from typing import ClassVar

from arena import Claim, judge
from arena.scene import Scene, Series
from arena_gridworld.studies.solo import LEVEL, REPORT, Results, SoloStudy

SCHEMES = {
    "random pairs": "Swapping states in pairs that are drawn at each step",
    "fixed pairs": "Swapping states in fixed pairs",
    "random replace": "Taking a random partner's estimate",
    "fixed replace": "Taking a fixed partner's estimate",
}


class Outlook(SoloStudy):
    source = f"{REPORT}, section 5.2"
    crowds = (10,)
    entrants: ClassVar = {
        "kalman": "kalman",
        "random pairs": "kalman,pairs=random",
        "fixed pairs": "kalman,pairs=fixed",
        "random replace": "kalman,pairs=random,replace=true",
        "fixed replace": "kalman,pairs=fixed,replace=true",
        "softmax": "kalman,temperature=300,cooling=0.99993",
        "cmac": "kalman-cmac",
        "coarse cmac": "kalman-cmac,tiles=2,tilings=4",
    }

    def claims(self, results: Results) -> list[Claim]:
        runs = results[10]
        plain = runs["kalman"]

        def claim(label: str, text: str, published: str, **bound: float) -> Claim:
            ours = (
                f"{runs[label].final:.2f} against {plain.final:.2f} at the end, and "
                f"{runs[label].score:.2f} against {plain.score:.2f} over the whole run"
            )
            verdict = judge(runs[label].finals - plain.finals, **bound)
            return Claim.of(text, published, ours, verdict, in_paper=label in SCHEMES)

        return [
            *(
                claim(label, f"{scheme} does harm", "decreased performance", below=0)
                for label, scheme in SCHEMES.items()
            ),
            claim("softmax", "Softmax with cooling ends above ε-greedy", "proposed", above=0),
            claim("cmac", "The filter serves CMAC as well as Q-learning", "proposed", above=-LEVEL),
            claim("coarse cmac", "It does so with coarse tiles too", "proposed", above=-LEVEL),
        ]

    def figures(self, results: Results) -> Scene:
        runs = results[10]
        groups = {"Communication": [*SCHEMES], "Softmax and CMAC": runs.keys() - SCHEMES.keys()}
        return [
            Series(
                title,
                [each.line(label) for label, each in runs.items() if label in {"kalman", *labels}],
                "step",
                "reward per walker and step",
            )
            for title, labels in groups.items()
        ]
