"""Fidelity: how well an agent's trust ranks the sellers as they really are."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from arena import View
from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.baselines import CHEAT_EFFORT
from arena_appraisal.rules import AppraisalRules

EFFORT = 4.0
"""What a judged seller spends on an opinion, unless it cheats."""


def holders(view: View, times: Sequence[int]) -> Ints:
    """By time and name, the seat that held it, or -1."""
    # A frame is taken when a step is over, before the names for the next are chosen.
    closed = range(len(view.labels))
    held = {frame.time - 1: frame.snapshot.get("holders", closed) for frame in view.frames}
    return np.array([held[time] for time in times])


def real_noise(view: View, times: Sequence[int]) -> Floats:
    """By time, name and era, the noise of an opinion sold to a model."""
    seats = holders(view, times)
    cheating = np.zeros(seats.shape, np.bool_)
    for seat, (label, notes) in enumerate(zip(view.labels, view.notes, strict=True)):
        if label.startswith("cheat"):
            cheating |= seats == seat
        elif series := notes.get("cheating") or notes.get("cheating_as"):
            noted = {note.time: note.value for note in series}
            flags = np.array([noted[time] for time in times]).reshape(len(times), -1)
            cheating |= (seats == seat) & (flags > 0)
    extra = AppraisalRules().effort_factor / np.where(cheating, CHEAT_EFFORT, EFFORT)
    noise: Floats = np.asarray(view.backdrop["expertise"])[seats] + extra[..., None]
    return noise


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's correlation of each pair of rows, averaged. A constant row counts as 0."""
    a, b = (rankdata(rows, axis=1) - (rows.shape[1] + 1) / 2 for rows in (first, second))
    scale = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return float(np.mean((a * b).sum(axis=1) / np.maximum(scale, 1e-9)))


def fidelity(view: View, seat: int, judged: Flags, note: str = "trust") -> float:
    """The mean over the steps of the rank correlation between a seat's trust and real quality.

    It covers every era of every name that a `judged` seat holds at the time. It is NaN if the seat
    noted no table by seller, or by seller and era.
    """
    notes = view.notes[seat].get(note, [])
    times = [each.time for each in notes]
    if not times:
        return np.nan
    correlations = []
    for each, noise, seats in zip(
        notes, real_noise(view, times), holders(view, times), strict=True
    ):
        if np.shape(each.value) not in (noise.shape, noise.shape[:1]):
            return np.nan
        trust = np.broadcast_to(each.value.reshape(len(noise), -1), noise.shape)
        names = (seats >= 0) & (seats != seat) & judged[seats]
        correlations.append(
            rank_correlation(trust[names].reshape(1, -1), -noise[names].reshape(1, -1))
        )
    return float(np.mean(correlations))
