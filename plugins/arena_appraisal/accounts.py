"""Money, appraisals and clients: what follows from a step's deals."""

import math

import numpy as np

from arena.kernels import kernel
from arena_appraisal.observations import Flags, Floats, Ints

ERROR_FLOOR = 1e-6
"""Without it, one perfect step would divide the clients by zero."""

FEES, SALES, PURCHASES, EFFORT = range(4)
"""The rows of a ledger, which has a column per seat."""


@kernel("void(f8[:, ::1], i8[::1], i8[::1], b1[::1], f8)")
def pay(ledger: Floats, buyers: Ints, sellers: Ints, due: Flags, price: float) -> None:
    """Move `price` from buyer to seller for each request that is `due`."""
    for request in range(len(due)):
        if due[request]:
            ledger[PURCHASES, buyers[request]] += price
            ledger[SALES, sellers[request]] += price


@kernel("void(f8[:, ::1], i8[::1], f8[::1])")
def spend(ledger: Floats, sellers: Ints, efforts: Floats) -> None:
    """Charge each seller its effort, unless that is NaN."""
    for order, effort in enumerate(efforts):
        if not np.isnan(effort):
            ledger[EFFORT, sellers[order]] += effort


@kernel("f8[::1](i8, i8[::1], i8[::1], f8[::1], f8[::1], b1)")
def appraise(
    count: int,
    paintings: Ints,
    sellers: Ints,
    values: Floats,
    weights: Floats,
    silence_counts: bool,
) -> Floats:
    """Each painting's rounded weighted mean over the sellers asked, or 0 if the weights sum to 0.

    A value of NaN is silence. A seller who was asked twice counts once, with its last delivery.
    """
    latest, previous = np.full(count, -1), np.empty(len(paintings), np.int64)
    for request, painting in enumerate(paintings):
        previous[request], latest[painting] = latest[painting], request
    appraisals = np.zeros(count)
    counted = np.empty(len(paintings), np.int64)
    for painting in range(count):
        size, request = 0, latest[painting]
        while request >= 0:
            if silence_counts or not np.isnan(values[request]):
                place = 0
                while place < size and sellers[counted[place]] != sellers[request]:
                    place += 1
                if place == size or np.isnan(values[counted[place]]):
                    counted[place] = request
                size = max(size, place + 1)
            request = previous[request]
        heaviest = total = weighted = 0.0
        for place in range(size):
            heaviest = max(heaviest, weights[counted[place]])
        if heaviest == 0:
            continue
        # Scaling by a power of two changes no digit, and keeps any weights from overflowing.
        exponent = math.frexp(heaviest)[1]
        for place in range(size):
            weight, value = math.ldexp(weights[counted[place]], -exponent), values[counted[place]]
            total += weight
            weighted += 0.0 if np.isnan(value) else weight * value
        appraisals[painting] = np.floor(weighted / total + 0.5)
    return appraisals


@kernel("i8[::1](i8[::1], f8[::1], i8, f8)")
def share_clients(clients: Ints, errors: Floats, total: int, loyalty: float) -> Ints:
    """The next step's client counts, which move towards shares in proportion to 1 / error."""
    accuracy = 0.0
    for error in errors:
        accuracy += 1 / max(error, ERROR_FLOOR)
    counts = np.empty_like(clients)
    for seat, error in enumerate(errors):
        target = total * (1 / max(error, ERROR_FLOOR)) / accuracy
        counts[seat] = max(1, math.floor(loyalty * clients[seat] + (1 - loyalty) * target + 0.5))
    # The largest count bears the excess. If that would take it below 1, the next bears the rest.
    while counts.sum() > total:
        largest = counts.argmax()
        counts[largest] = max(1, counts[largest] - (counts.sum() - total))
    return counts
