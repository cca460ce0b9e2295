"""Importing this registers every installed arena with Gymnasium, as `arena/NAME-vVERSION`.

`gymnasium.make("arena_pettingzoo.ids:arena/dilemma-v1")` imports it too.
"""

import gymnasium

from arena import installed_arenas

for _arena in installed_arenas():
    gymnasium.register(
        f"arena/{_arena.name}-v{_arena.version}",
        "arena_pettingzoo.export.environments:GymArena",
        kwargs={"arena": _arena.name, "opponents": None},
    )
