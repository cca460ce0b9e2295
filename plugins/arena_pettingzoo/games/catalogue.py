"""The PettingZoo games that rules may name.

Rules can come from a stranger's results file, so a name is only ever looked up, never imported.
What can be found is up to whoever runs the machine: PettingZoo's registry, and the modules that
the environment variable lists.
"""

import difflib
import importlib
import os
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from pettingzoo.utils.conversions import parallel_to_aec

from arena import InputError
from arena_pettingzoo.games.rules import Option
from arena_pettingzoo.games.spaces import Box, Discrete, Parts, Space

VARIABLE = "ARENA_PETTINGZOO"


@cache
def _listed(modules: str) -> dict[str, Callable[..., Any]]:
    """Importing a module lets it register games. One with `env` is a game itself."""
    games = {}
    for name in modules.replace(",", " ").split():
        try:
            module = importlib.import_module(name)
        except ImportError as error:
            raise InputError(f"{VARIABLE} lists {name}, which does not import: {error}") from None
        if make := getattr(module, "env", None) or getattr(module, "parallel_env", None):
            games[name] = make
    return games


def _games() -> dict[str, Callable[..., Any]]:
    listed = _listed(os.environ.get(VARIABLE, ""))
    registries = ("parallel", pettingzoo.parallel_registry), ("aec", pettingzoo.aec_registry)
    make: Callable[..., Any] = pettingzoo.make
    return {name: partial(make, kind, name) for kind, ids in registries for name in ids} | listed


def _find(name: str) -> Callable[..., Any]:
    """By its id, or by a shorter spelling that fits one game, as `connect_four_v3` does."""
    games = _games()
    if name in games:
        return games[name]
    wanted = re.sub(r"_v(?=\d+$)", "-v", name.removeprefix("pettingzoo.").replace(".", "/"))
    found = [id for id in games if re.fullmatch(rf"(.*/)?{re.escape(wanted)}(-v\d+)?", id)]
    if len(found) == 1:
        return games[found[0]]
    near = ", ".join(found or difflib.get_close_matches(name, games, n=3, cutoff=0.3))
    raise InputError(
        f"rule game: {name!r} is not one of PettingZoo's registered games."
        f"{f' The nearest: {near}.' * bool(near)} For a game of another package, list its module "
        f"in the environment variable {VARIABLE}."
    )


def make_env(name: str, options: Mapping[str, Option], seed: int = 0) -> Any:
    """A new environment in which seats take turns, at its start."""
    make = _find(name)
    try:
        env = make(**options)
        env = parallel_to_aec(env) if isinstance(env, pettingzoo.ParallelEnv) else env
        env.reset(seed=seed)
    except Exception as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        given = f" with the options {dict(options)}" if options else ""
        raise InputError(f"PettingZoo cannot make {name}{given}: {error}{cause}") from None
    return env


@lru_cache(maxsize=64)
def count_seats(name: str, options: tuple[tuple[str, Option], ...]) -> int:
    """This also refuses, before any match, a game that cannot be played here."""
    env = make_env(name, dict(options))
    try:
        if not hasattr(env, "possible_agents"):
            raise InputError(f"{name} has no possible_agents, so its seats cannot be counted")
        return len([describe(env.action_space(agent)) for agent in env.possible_agents])
    finally:
        env.close()


def describe(space: spaces.Space[Any]) -> Space:
    """An action space as plain data."""
    match space:
        case spaces.Discrete():
            return Discrete(int(space.n), int(space.start))
        case spaces.Box():
            return Box(space.low.copy(), space.high.copy())
        case spaces.MultiDiscrete():
            return Box(space.start.copy(), space.start + space.nvec - 1)
        case spaces.MultiBinary():
            return Box(np.zeros(space.shape, np.int8), np.ones(space.shape, np.int8))
        case spaces.Tuple():
            return Parts([describe(part) for part in space.spaces])
        case spaces.Dict():
            return Parts([describe(part) for part in space.values()], list(space.keys()))
    raise InputError(f"the bridge cannot check actions of the space {space}")
