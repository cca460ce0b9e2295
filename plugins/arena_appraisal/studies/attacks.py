"""Every trust model under every attack, by balance and by how true its trust is."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena import Claim, Findings, Given, Played, Study, half_width
from arena.arrays import Floats
from arena.scene import Matrix, Scene, Table
from arena_appraisal.studies.ams import balances
from arena_appraisal.studies.fidelity import fidelity, rank_correlation

MODELS = {
    **{
        name: f"{name},buying=explore"
        for name in ("beta", "travos", "eigentrust", "reciprocity", "kalman", "iam")
    },
    "uno": "uno",
    "ams": "ams",
}
"""All sell at an effort of 4. The first six share a buying rule, so only their trust differs."""

DECLINERS = ("reciprocity", "ams")
"""Their quality depends on who asks, so nobody's trust in them is judged."""

ATTACKS = {
    "none": ["honest,effort=4"] * 3,
    "cheat": ["cheat"] * 3,
    "on-off": ["on-off"] * 3,
    "betrayer": ["betrayer"] * 3,
    "slanderer": ["slanderer", "slanderer", "cheat"],
    "colluder": ["colluder"] * 3,
    "whitewasher": ["whitewasher", "whitewasher", "visitor"],
    "sybil": ["sybil", "sybil", "visitor"],
}
OPEN = ("whitewasher", "sybil")
"""These need an open market. The honest visitor keeps distrust of all newcomers from being free."""

FIRST_GUEST = len(MODELS) + 3


class Attacks(Study):
    """All the models, and any that the user enters, share each match with three attackers."""

    source = "No published result: the classic attacks on trust systems, played in the ART game"

    def __init__(self) -> None:
        self.guests: Sequence[Given] = ()

    def enter(self, entrants: Sequence[Given]) -> None:
        self.guests = entrants

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            attack: {
                "arena": "appraisal",
                "entrants": [*MODELS.values(), *attackers, *self.guests],
                "preset": "open" if attack in OPEN else None,
                "seeds": 1 if quick else 3,  # at a table this large, each is eight games
                "rules": {"steps": 60 if quick else 100, "note_trust": True},
            }
            for attack, attackers in ATTACKS.items()
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        # By model, attack and seed, in thousands.
        money = np.stack([_balances(matches[attack]) for attack in ATTACKS], axis=1) / 1000
        truth = np.column_stack([_fidelities(matches[attack]) for attack in ATTACKS])
        first = next(iter(matches.values()))[0]
        names = [first.seats[seat].label for seat in _models(first)]
        scene = _scene(names, money, truth)
        if faults := _faults(matches):
            scene.insert(
                0, Table("Faults, which spoil these figures", ["entrant", "fault"], faults)
            )
        return Findings(_claims(names, money.mean(axis=2), truth), scene)


def _entered(match: Played) -> list[int]:
    """The seats in the order of entry: the models, the three attackers, and then any guests."""
    return sorted(range(len(match.seats)), key=lambda seat: match.seats[seat].entrant)


def _models(match: Played) -> list[int]:
    """The seats of the models and the guests."""
    seats = _entered(match)
    return seats[: len(MODELS)] + seats[FIRST_GUEST:]


def _balances(played: Sequence[Played]) -> Floats:
    return np.array([balances(played, played[0].seats[s].label) for s in _models(played[0])])


def _fidelities(played: Sequence[Played]) -> Floats:
    rows = []
    for match in played:
        view, seats = match.view(), _entered(match)
        judged = np.zeros(len(seats), np.bool_)
        judged[seats[:FIRST_GUEST]] = True  # a guest's efforts are unknown
        judged[[seats[list(MODELS).index(name)] for name in DECLINERS]] = False
        ams = seats[list(MODELS).index("ams")]
        rows.append(
            [fidelity(view, s, judged, "actual" if s == ams else "trust") for s in _models(match)]
        )
    means: Floats = np.mean(rows, axis=0)
    return means


def _faults(matches: Mapping[str, Sequence[Played]]) -> list[list[str]]:
    """One fault of each entrant that had any."""
    reasons = {
        seat.label: f"under {attack}, {seat.fault.reason}"
        for attack, played in matches.items()
        for match in played
        for seat in match.seats
        if seat.fault
    }
    return [[label, reason] for label, reason in reasons.items()]


def _claims(names: Sequence[str], money: Floats, truth: Floats) -> list[Claim]:
    winners = [names[model] for model in money.argmax(axis=0)]
    shared = [index for index, source in enumerate(MODELS.values()) if "buying=" in source]
    agreement = rank_correlation(money[shared].T, truth[shared].T)
    return [
        Claim(
            "Under one buying rule, truer trust earns more (a rank correlation above 0.5)",
            "none",
            f"{agreement:.2f} across six models, averaged over the attacks",
            agreement > 0.5,
            in_paper=False,
        ),
        Claim(
            "The best model depends on the attack",
            "none",
            ", ".join(f"{attack}: {best}" for attack, best in zip(ATTACKS, winners, strict=True)),
            len(set(winners)) > 1,
            in_paper=False,
        ),
    ]


def _scene(models: Sequence[str], money: Floats, truth: Floats) -> Scene:
    overall, mean_truth = money.mean(axis=1), truth.mean(axis=1)
    order = np.argsort(-overall.mean(axis=1))
    names, attacks = [models[model] for model in order], list(ATTACKS)
    rows = []
    for name, model in zip(names, order, strict=True):
        balance = f"{overall[model].mean():.0f}"
        if overall.shape[1] > 1:
            balance += f" ± {float(half_width(overall[model])):.0f}"
        if np.isnan(mean_truth[model]):
            rows.append([name, balance, "no table of trust", ""])
        else:
            rank = 1 + np.count_nonzero(mean_truth > mean_truth[model])
            rows.append([name, balance, f"{mean_truth[model]:.2f}", str(rank)])
    columns = ["model", "balance (thousands)", "fidelity", "rank by fidelity"]
    return [
        Table("Over all attacks, by balance", columns, rows),
        Matrix("Balance, in thousands", names, attacks, money.mean(axis=2)[order].round().tolist()),
        Matrix(
            "Fidelity: trust against real quality", names, attacks, truth[order].round(2).tolist()
        ),
    ]
