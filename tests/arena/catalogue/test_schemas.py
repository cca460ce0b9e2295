"""The schemas say what the arrays of a real game are like."""

import msgspec
import numpy as np
import pytest
from msgspec import structs

from arena.catalogue.registry import registry
from arena.inputs.rules import resolve_rules, typed_rules


def check_arrays(value):
    """Gives the count of arrays. Within one struct, axes of one name have one size."""
    schema = msgspec.json.schema(type(value), schema_hook=lambda kind: {"type": "array"})
    fields, sizes, count = schema["$defs"][type(value).__name__]["properties"], {}, 0
    for name, item in structs.asdict(value).items():
        if isinstance(item, msgspec.Struct):
            count += check_arrays(item)
        elif isinstance(item, np.ndarray):
            count += 1
            assert fields[name]["dtype"] == item.dtype.str[1:], name
            for axis, size in zip(fields[name]["shape"], item.shape, strict=True):
                assert size == (sizes.setdefault(axis, size) if isinstance(axis, str) else axis)
    return count


@pytest.mark.parametrize(
    "name", ["appraisal", "double-pole", "flocking", "gridworld", "mountain-car", "uav"]
)
def test_arrays_have_the_stated_element_type_and_shape(name):
    arena = registry().arenas[name]
    rules = typed_rules(arena, resolve_rules(arena, brief=True))
    fewest, most = arena.seat_range(rules)
    game = arena.game(rules, max(fewest, min(most, 3)), 0)
    for _ in range(3):
        seen = game.observe()
        assert sum(map(check_arrays, seen.values())) > 0
        game.step({seat: game.check(seat, game.idle(seat)) for seat in seen})
