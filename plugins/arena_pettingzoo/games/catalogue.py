"""The PettingZoo games that rules may name.

Rules can come from a stranger's results file, so a name is only ever looked up, never imported.
What can be found is up to whoever runs the machine: PettingZoo's registry, the package `mpe2`, and
the modules that the environment variable lists.
"""

import difflib
import importlib
import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import util
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from pettingzoo.utils.conversions import parallel_to_aec

from arena import InputError, try_out
from arena_pettingzoo.games.rules import MOST_SEATS, Option, ZooRules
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
    """Find a game by its id, or a shorter spelling that fits one, as `connect_four_v3` does."""
    games = _games()
    if not _fitting(name, games) and util.find_spec("mpe2"):
        importlib.import_module("mpe2")  # it registers its games, and takes a while to import
        games = _games()
    found = _fitting(name, games)
    if len(found) == 1:
        return games[found[0]]
    near = ", ".join(found or difflib.get_close_matches(name, games, n=3, cutoff=0.3))
    guess = f" The nearest: {near}." if near else ""
    raise InputError(
        f"rule game: {name!r} is not one of PettingZoo's registered games.{guess} The particle "
        "games need the package mpe2. For a game of another package, list its module in the "
        f"environment variable {VARIABLE}."
    )


def _fitting(name: str, ids: Collection[str]) -> list[str]:
    if name in ids:
        return [name]
    path = re.sub(r"^mpe2/", "mpe/", name.removeprefix("pettingzoo.").replace(".", "/"))
    wanted = re.escape(re.sub(r"_v(?=\d+$)", "-v", path))
    return [id for id in ids if re.fullmatch(rf"(.*/)?{wanted}(-v\d+)?", id)]


def make_env(name: str, options: Mapping[str, Option], seed: int = 0) -> Any:
    """Make a new environment in which seats take turns, at its start."""
    make = _find(name)
    try:
        env = make(**options)
        env = parallel_to_aec(env) if isinstance(env, pettingzoo.ParallelEnv) else env
        env.reset(seed=seed)
    except MemoryError:
        raise
    except Exception as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        title = _title(name, options)
        raise InputError(f"PettingZoo cannot make {title}: {error}{cause}") from None
    return env


def _title(name: str, options: Mapping[str, Option]) -> str:
    return f"{name} with the options {dict(options)}" if options else name


def seat_names(rules: ZooRules) -> tuple[str, ...]:
    """Give the names of the game's seats. This also refuses a game that cannot be played here."""
    return checked_names(rules.game, tuple(rules.options.items()))


@lru_cache(maxsize=64)
def checked_names(name: str, options: tuple[tuple[str, Option], ...]) -> tuple[str, ...]:
    if options:
        with suppress(InputError):  # the game's imports must not count against the trial's limits
            make_env(name, {}).close()
        try_out(partial(_names, name, dict(options)), _title(name, dict(options)))
    return _names(name, dict(options))


def _names(name: str, options: Mapping[str, Option]) -> tuple[str, ...]:
    env = make_env(name, options)
    try:
        if not hasattr(env, "possible_agents"):
            raise InputError(f"{name} has no possible_agents, so its seats cannot be counted")
        if not 1 <= (count := len(env.possible_agents)) <= MOST_SEATS:
            raise InputError(
                f"{_title(name, options)} has {count:,} seats, not 1 to {MOST_SEATS:,}"
            )
        for agent in env.possible_agents:
            describe(env.action_space(agent))
        if env.agents:
            env.last()
        return tuple(map(str, env.possible_agents))
    finally:
        env.close()


def describe(space: spaces.Space[Any]) -> Space:
    """Give an action space as plain data."""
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
