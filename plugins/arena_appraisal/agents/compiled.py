"""What all of the arena's own agents share: a compiled choice of sellers, and parameter types."""

from typing import Annotated

from msgspec import Meta

from arena.kernels import kernel
from arena_appraisal.appraiser import Appraiser, pick_best
from arena_appraisal.rules import LARGEST

Effort = Annotated[float, Meta(ge=0, le=LARGEST, description="Spent on each opinion sold")]
Fraction = Annotated[float, Meta(ge=0, le=1)]


class Compiled(Appraiser):
    """An `Appraiser` whose `best_sellers` is ten times as quick, at the price of loading numba."""

    _pick_best = staticmethod(kernel("i8[:, ::1](f8[:, ::1], f8[:, ::1], i8, i8)")(pick_best))
