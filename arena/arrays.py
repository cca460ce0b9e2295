"""Short names for the types of arrays that games, agents and kernels pass around."""

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def layout(dtype: str, *shape: int | str) -> Meta:
    """Annotate an array for readers of the schema, as in `layout("f8", "cars", 2)`.

    `dtype` is the protocol's name of the element type. An axis whose size varies has a name.
    """
    return Meta(extra_json_schema={"dtype": dtype, "shape": list(shape)})
