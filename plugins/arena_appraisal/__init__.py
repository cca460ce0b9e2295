"""The art appraisal game of the Agent Reputation and Trust testbed (ART), release 2.1.1."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from arena import AgentEntry, Arena, Game, Seat, StudyEntry, TimeLimits, View, hookimpl
from arena.adapter import Adapter
from arena.scene import Scene
from arena_appraisal.appraiser import Answers, Appraiser, Asks
from arena_appraisal.buying import BuyingRule
from arena_appraisal.drawing import draw
from arena_appraisal.observations import (
    Action,
    Certainties,
    ChooseNames,
    Observation,
    Opinions,
    Orders,
    Paintings,
    Questions,
    Reputations,
    Requests,
    Results,
)
from arena_appraisal.rules import MOST_NAMES, AppraisalRules, PublicRules
from arena_appraisal.trust_model import TrustModel

if TYPE_CHECKING:
    from arena.task import Task

__all__ = [
    "Answers",
    "Appraiser",
    "Asks",
    "BuyingRule",
    "Certainties",
    "ChooseNames",
    "Observation",
    "Opinions",
    "Orders",
    "Paintings",
    "PublicRules",
    "Questions",
    "Reputations",
    "Requests",
    "Results",
    "TrustModel",
]

MOST_OPINIONS = 2_000_000
"""In one step, which bounds a game's memory."""


class Appraisal(Arena[AppraisalRules]):
    name = "appraisal"
    summary = "The ART trust game: appraise paintings with opinions bought from rivals"
    rules = AppraisalRules
    public_rules = PublicRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "drift": {"drift_rounds": 2},
        "contest": {"random_length": True, "least_effort": 2.0},
        "open": {"names": 8},
    }
    observation = Observation
    action = Action
    seats = (2, 200)
    rotated_seats = 8
    field = ("honest", "cheat", "simple", "uno", "ams")

    def game(self, rules: AppraisalRules, seats: int, seed: int) -> Game:
        from arena_appraisal.game.phases import AppraisalGame

        return AppraisalGame(rules, seats, seed)

    def seat_range(self, rules: AppraisalRules) -> tuple[int, int]:
        fewest, most = self.seats
        most = min(most, MOST_NAMES // rules.names)
        return fewest, min(most, MOST_OPINIONS // (rules.clients * max(rules.opinion_cap, 1)))

    def time_limits(self, rules: AppraisalRules) -> TimeLimits:
        return TimeLimits(match=max(120.0, 0.1 * rules.steps))

    def task(self, rules: PublicRules, seed: int) -> "Task":
        from arena_appraisal.task import market_task

        return market_task(self, rules, seed)

    def adapter(self, seat: Seat) -> Adapter:
        from arena_appraisal.adapter import AppraisalAdapter

        return AppraisalAdapter(seat)

    def draw(self, view: View) -> Scene:
        return draw(view)


@hookimpl
def arena_arenas() -> list[Appraisal]:
    return [Appraisal()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("appraisal", name, f"arena_appraisal.agents.{agent}", summary)
        for name, agent, summary in [
            ("honest", "baselines:Honest", "Believes everyone, and sells its true opinion"),
            ("cheat", "baselines:Cheat", "Claims to be an expert, and sells noise"),
            ("simple", "baselines:Simple", "One trust value per seat; cheats the distrusted"),
            (
                "simple-art",
                "baselines:ArtSimple",
                "ART's own Simple: one opinion, weighed by trust",
            ),
            ("uno", "uno:Uno", "Trust and confidence by era, after the ART winner UNO"),
            ("ams", "ams:Ams", "Actual and perceived affinity, and a balance of favours"),
            ("ams-plus", "ams_plus:AmsPlus", "AMS that tests who retaliates"),
            ("iam", "iam:Iam", "Bayesian variances and a test for liars, after the ART winner IAM"),
            ("beta", "reputation:Beta", "Beta reputation, with forgetting and discounted reports"),
            ("travos", "reputation:Travos", "Beta trust; hears witnesses only while unsure"),
            ("eigentrust", "reputation:EigenTrust", "Global trust from bought reports"),
            ("reciprocity", "reciprocity:Reciprocity", "Sen's balance of favours"),
            ("kalman", "kalman:Kalman", "A filter that follows each seller's drifting error"),
            ("on-off", "attackers:OnOff", "Takes turns at serving well and cheating"),
            ("betrayer", "attackers:Betrayer", "Builds trust, then cheats"),
            ("slanderer", "attackers:Slanderer", "Bad-mouths good sellers and praises bad ones"),
            ("colluder", "attackers:Colluder", "Serves and praises its ring, and cheats the rest"),
            ("whitewasher", "attackers:Whitewasher", "Cheats, then returns under a new name"),
            ("sybil", "attackers:Sybil", "Cheats under several names that praise each other"),
            ("visitor", "attackers:Visitor", "Is honest, but comes and goes under new names"),
            ("bayesian", "bayesian.agent:Bayesian", "A careful buyer that sells honestly"),
            ("rider", "riders:Rider", "Claims certainty 0.95, and sells shrunk cheap opinions"),
            ("late-betrayer", "riders:LateBetrayer", "A rider that ruins its buyers at step 98"),
            ("curator", "curator:Curator", "The champion. It deceives, unless truthful=true"),
        ]
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    return [
        StudyEntry(f"appraisal-{name}", f"arena_appraisal.studies.{study}", summary)
        for name, study, summary in [
            ("ams", "ams:Affinity", "AMS against UNO and ART's agents (Figures 4.19 and 4.20)"),
            ("retaliation", "ams:Retaliation", "Whether perceived affinity helps AMS"),
            ("attacks", "attacks:Attacks", "Every trust model under every attack"),
            ("contest", "contest:Contest", "Whether judging or selling wins, by the rules"),
        ]
    ]
