"""What we know of PettingZoo's and MPE's games, since their interface does not tell."""

import re
from collections.abc import Sequence

from arena_pettingzoo.games.rules import ZooRules

OPENINGS = {"chess": 4, "connect_four": 4, "go": 4, "tictactoe": 2}
"""The board games, each with the random moves that open it in a comparison.

They have no luck, hide nothing, and pay 1 for a win and -1 for a loss.
"""
WIN, LOSS = 1.0, -1.0
RPS_ROUNDS = 15

COOPERATIVE = {
    "cooperative_pong",
    "entombed_cooperative",
    "hanabi",
    "knights_archers_zombies",
    "multiwalker",
    "pistonball",
    "pursuit",
    "simple_formation",
    "simple_line",
    "simple_reference",
    "simple_speaker_listener",
    "simple_spread",
    "collect_treasure",
}
ALLIES = {
    "basketball_pong": {"third": "first", "fourth": "second"},
    "foozpong": {"third": "first", "fourth": "second"},
    "pong": {"third": "first", "fourth": "second"},
    "quadrapong": {"third": "first", "fourth": "second"},
    "volleyball_pong": {"third": "first", "fourth": "second"},
    "simple_crypto": {"alice": "bob"},
    "simple_world_comm": {"leadadversary": "adversary"},
}
"""By game, the roles that are on another role's side."""


def family(game: str) -> str:
    """Give a game's name without its namespace and version, however it is spelt."""
    return re.sub(r".*[./]|[-_]v\d+$", "", game)


def is_board_game(rules: ZooRules) -> bool:
    return family(rules.game) in OPENINGS


def forfeit(rules: ZooRules) -> float:
    """Give the rule's value, or else the game's lowest score. Where that is unknown, it is -1."""
    if rules.forfeit is not None:
        return rules.forfeit
    if family(rules.game) == "rps":
        rounds = max(1, rules.options.get("max_cycles", RPS_ROUNDS))
        return LOSS * min(rounds, rules.moves)
    return LOSS


def sides(game: str, names: Sequence[str]) -> list[int] | None:
    """Group the seats by role: `adversary_0` and `adversary_1` play together against `agent_0`.

    Seats that all have one role, or each another, play for themselves unless we know better.
    """
    if family(game) in COOPERATIVE:
        return [0] * len(names)
    allies = ALLIES.get(family(game), {})
    roles = [re.sub(r"_?\d+$", "", name) for name in names]
    roles = [allies.get(role, role) for role in roles]
    distinct = list(dict.fromkeys(roles))
    if len(distinct) in (1, len(names)):
        return None
    return [distinct.index(role) for role in roles]
