"""Choosing the sellers whose weighted mean is worth most after their price."""

import numpy as np

from arena.arrays import Floats
from arena.kernels import kernel


@kernel("f8[:, ::1](f8[:, ::1], f8[:, ::1], f8[:, ::1], i8, i8)")
def choose_panels(variance: Floats, bias: Floats, costs: Floats, cap: int, own: int) -> Floats:
    """Weights by seller and era, which are 0 for sellers that are not worth asking.

    Errors have the second moments M = diag(variance) + bias bias'. The best weights are M⁻¹1, and
    leave a mean square error of 1 / 1'M⁻¹1. Sellers join one by one while the log of the root of
    that falls by more than their cost. Seat `own` uses none of the cap. A seller who never
    delivers has a bias of -1 and costs nothing, so it may join to shrink the mean.
    """
    seats, eras = variance.shape
    weights = np.zeros((seats, eras))
    for era in range(eras):
        v, b, chosen = variance[:, era], bias[:, era], np.zeros(seats, np.bool_)
        ones = mixed = squares = 0.0
        precision, room = 1e-9, cap
        while True:
            best, best_gain, best_precision = -1, 0.0, 0.0
            for seat in range(seats):
                if chosen[seat] or np.isinf(v[seat]) or (room == 0 and seat != own):
                    continue
                with_mixed, with_squares = (
                    mixed + b[seat] / v[seat],
                    squares + b[seat] ** 2 / v[seat],
                )
                joint = ones + 1 / v[seat] - with_mixed**2 / (1 + with_squares)
                gain = 0.5 * np.log(max(joint, 1e-300) / precision) - costs[seat, era]
                if gain > best_gain and b[seat] * with_mixed / (1 + with_squares) < 1:
                    best, best_gain, best_precision = seat, gain, joint
            if best < 0:
                break
            chosen[best], precision, room = True, best_precision, room - (best != own)
            ones += 1 / v[best]
            mixed += b[best] / v[best]
            squares += b[best] ** 2 / v[best]
        for seat in range(seats):
            if chosen[seat]:
                weights[seat, era] = max(1 - b[seat] * mixed / (1 + squares), 0.0) / v[seat]
    return weights
