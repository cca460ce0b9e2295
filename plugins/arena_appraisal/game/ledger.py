"""Money, appraisals and clients: what follows from a step's deals.

The game's kernels fill arrays that the caller made. For numba, handing a new array to Python takes
longer than most of them run.
"""

import math

import numpy as np
from numpy.typing import NDArray

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel

ERROR_FLOOR = 1e-6
"""Without it, one perfect step would divide the clients by zero."""

FEES, SALES, PURCHASES, EFFORT, BALANCE, APPRAISED, ERRORS, LAST_ERROR = ROWS = range(8)
"""The rows of a ledger, which has a column per seat. Only `settle` changes the last four."""


@kernel("void(f8[:, ::1], i8[::1], i8[::1], f8[::1], f8)")
def pay(ledger: Floats, buyers: Ints, sellers: Ints, answers: Floats, price: float) -> None:
    """Move `price` from buyer to seller for each request whose answer is not NaN."""
    for request, buyer in enumerate(buyers):
        if not np.isnan(answers[request]):
            ledger[PURCHASES, buyer] += price
            ledger[SALES, sellers[request]] += price


@kernel("void(f8[:, ::1], i8[::1], f8[::1])")
def spend(ledger: Floats, sellers: Ints, efforts: Floats) -> None:
    """Charge each seller its effort, unless that is NaN."""
    for order, effort in enumerate(efforts):
        if not np.isnan(effort):
            ledger[EFFORT, sellers[order]] += effort


@kernel("void(i8[::1], i8[::1], f8[::1], f8[::1], b1, f8[::1])")
def appraise(
    paintings: Ints,
    sellers: Ints,
    values: Floats,
    weights: Floats,
    silence_counts: bool,
    appraisals: Floats,
) -> None:
    """Each painting's rounded weighted mean over the sellers asked, or 0 if the weights sum to 0.

    A value of NaN is silence. A seller who was asked twice counts once, with its last delivery.
    """
    count = len(appraisals)
    latest, previous = np.full(count, -1), np.empty(len(paintings), np.int64)
    for request, painting in enumerate(paintings):
        previous[request], latest[painting] = latest[painting], request
    appraisals[:] = 0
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


@kernel("void(f8[::1], f8[::1], f8[::1])")
def measure_errors(values: Floats, truths: Floats, errors: Floats) -> None:
    """|value - truth| / truth for each value."""
    for place, truth in enumerate(truths):
        errors[place] = abs(values[place] - truth) / truth


@kernel("void(f8[::1], b1[::1])")
def mark_delivered(values: Floats, delivered: Flags) -> None:
    """Note which values are not NaN, and turn the others into 0."""
    for request, value in enumerate(values):
        delivered[request] = not np.isnan(value)
        values[request] = value if delivered[request] else 0.0


@kernel("void(i8[::1], f8[::1], i8, f8)")
def share_clients(clients: Ints, errors: Floats, total: int, loyalty: float) -> None:
    """Move the client counts towards shares in proportion to 1 / error."""
    accuracy = 0.0
    for error in errors:
        accuracy += 1 / max(error, ERROR_FLOOR)
    for seat, error in enumerate(errors):
        target = total * (1 / max(error, ERROR_FLOOR)) / accuracy
        clients[seat] = max(1, math.floor(loyalty * clients[seat] + (1 - loyalty) * target + 0.5))
    # The largest count bears the excess. If that would take it below 1, the next bears the rest.
    while clients.sum() > total:
        largest = clients.argmax()
        clients[largest] = max(1, clients[largest] - (clients.sum() - total))


@kernel("void(f8[:, ::1], i8[::1], f8[::1], f8)")
def settle(ledger: Floats, clients: Ints, errors: Floats, fee: float) -> None:
    """Close a step in which each seat's errors on its clients' paintings summed to `errors`."""
    for seat, own in enumerate(ledger.T):
        own[FEES] += fee * clients[seat]
        own[BALANCE] = own[FEES] + own[SALES] - own[PURCHASES] - own[EFFORT]
        own[APPRAISED] += clients[seat]
        own[ERRORS] += errors[seat]
        own[LAST_ERROR] = errors[seat] / clients[seat]


@kernel("void(i8[::1], i8[::1], b1[::1], i4[:, ::1])")
def count_trade(buyers: Ints, sellers: Ints, delivered: Flags, bought: NDArray[np.int32]) -> None:
    """Add each delivery to `bought`, a table by buyer and seller."""
    for request, buyer in enumerate(buyers):
        bought[buyer, sellers[request]] += delivered[request]
