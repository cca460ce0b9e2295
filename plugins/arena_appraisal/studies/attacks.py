"""Every trust model under every attack, by balance and by how true its trust is."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import rankdata

from arena import Claim, Findings, Played, Study, View, half_width
from arena.arrays import Floats
from arena.scene import Matrix, Scene, Table
from arena_appraisal.agents.baselines import CHEAT_EFFORT
from arena_appraisal.rules import AppraisalRules
from arena_appraisal.studies.ams import balances

EFFORT = 4.0
MODELS = {
    **{
        name: f"{name},buying=explore,noting=true"
        for name in ("beta", "travos", "eigentrust", "reciprocity", "kalman", "iam")
    },
    "uno": "uno,noting=true",
    "ams": "ams",
}
"""All sell at `EFFORT`. The first six share a buying rule, so they differ only in their trust."""

DECLINERS = ("reciprocity", "ams")
"""Their quality depends on who asks, so nobody's trust in them is judged."""

ATTACKS = {
    "none": ["honest,effort=4"] * 3,
    "cheat": ["cheat"] * 3,
    "on-off": ["on-off"] * 3,
    "betrayer": ["betrayer"] * 3,
    "slanderer": ["slanderer", "slanderer", "cheat"],
    "colluder": ["colluder"] * 3,
}


def real_noise(view: View, times: Sequence[int]) -> Floats:
    """By time, seller and era, the noise of an opinion sold to a model."""
    efforts = np.full((len(times), len(view.labels)), EFFORT)
    for seat, label in enumerate(view.labels):
        if label.startswith("cheat"):
            efforts[:, seat] = CHEAT_EFFORT
        elif "cheating" in view.notes[seat]:
            cheating = {note.time: note.value for note in view.notes[seat]["cheating"]}
            efforts[:, seat] = [CHEAT_EFFORT if cheating[time] else EFFORT for time in times]
    noise: Floats = view.backdrop["expertise"] + AppraisalRules().effort_factor / efforts[..., None]
    return noise


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's correlation of each pair of rows, averaged. A constant row counts as 0."""
    a, b = (rankdata(rows, axis=1) - (rows.shape[1] + 1) / 2 for rows in (first, second))
    scale = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return float(np.mean((a * b).sum(axis=1) / np.maximum(scale, 1e-9)))


def fidelity(view: View, model: str) -> float:
    """How well a model's trust ranks the sellers in all eras, step by step, as they really are."""
    seat = view.labels.index(model)
    notes = view.notes[seat]["actual" if model == "ams" else "trust"]
    noise = real_noise(view, [note.time for note in notes])
    trust = np.array([note.value for note in notes]).reshape(*noise.shape[:2], -1)
    judged = [label != model and label not in DECLINERS for label in view.labels]
    rows = (np.broadcast_to(table, noise.shape)[:, judged] for table in (trust, -noise))
    return rank_correlation(*(table.reshape(len(notes), -1) for table in rows))


class Attacks(Study):
    """All the models share each match with three attackers of one kind."""

    source = "No published result: the classic attacks on trust systems, played in the ART game"

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            attack: {
                "arena": "appraisal",
                "entrants": [*MODELS.values(), *attackers],
                "seeds": 1 if quick else 6,
                "rules": {"steps": 60 if quick else 100},
            }
            for attack, attackers in ATTACKS.items()
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        # By model, attack and seed.
        money = (
            np.array([[balances(matches[a], model) for a in ATTACKS] for model in MODELS]) / 1000
        )
        truth = np.zeros(money.shape[:2])
        for column, attack in enumerate(ATTACKS):
            for match in matches[attack]:
                view = match.view()
                truth[:, column] += [fidelity(view, model) for model in MODELS]
            truth[:, column] /= len(matches[attack])
        return Findings(_claims(money.mean(axis=2), truth), _scene(money, truth))


def _claims(money: Floats, truth: Floats) -> list[Claim]:
    names = list(MODELS)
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


def _scene(money: Floats, truth: Floats) -> Scene:
    overall, mean_truth = money.mean(axis=1), truth.mean(axis=1)
    order = np.argsort(-overall.mean(axis=1))
    names, attacks = [list(MODELS)[model] for model in order], list(ATTACKS)
    rows = [
        [
            name,
            f"{overall[model].mean():.0f}"
            + (f" ± {float(half_width(overall[model])):.0f}" if overall.shape[1] > 1 else ""),
            f"{mean_truth[model]:.2f}",
            str(1 + np.count_nonzero(mean_truth > mean_truth[model])),
        ]
        for name, model in zip(names, order, strict=True)
    ]
    columns = ["model", "balance (thousands)", "fidelity", "rank by fidelity"]
    return [
        Table("Over all attacks, by balance", columns, rows),
        Matrix("Balance, in thousands", names, attacks, money.mean(axis=2)[order].round().tolist()),
        Matrix(
            "Fidelity: trust against real quality", names, attacks, truth[order].round(2).tolist()
        ),
    ]
