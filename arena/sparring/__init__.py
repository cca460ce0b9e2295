"""Tasks that are built from an arena's own game, played against sparring opponents.

Importing this loads numba, so a plugin does it inside `Arena.task`.
"""

from arena.sparring.from_game import game_task
from arena.sparring.from_table import table_task
from arena.sparring.game import SparringGame, sparring_pool

__all__ = ["SparringGame", "game_task", "sparring_pool", "table_task"]
