"""The hooks that a plugin may implement. It is found through the `arena` entry-point group."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import pluggy

from arena.definition import Arena
from arena.records.results import MatchRecord

hookspec = pluggy.HookspecMarker("arena")
hookimpl = pluggy.HookimplMarker("arena")


@dataclass(frozen=True)
class AgentEntry:
    """A named agent. Its `module:Class` reference is imported only where it plays."""

    arena: str | None
    """None registers it for every arena that has what it `needs`."""
    name: str
    reference: str
    summary: str
    needs: Literal["task", "forward model"] = "task"

    @property
    def is_learner(self) -> bool:
        return self.arena is None and self.needs == "task"


@dataclass(frozen=True)
class StudyEntry:
    """A named study. Its `module:Class` reference is imported only when it runs."""

    name: str
    reference: str
    summary: str


@dataclass(frozen=True)
class FormatEntry:
    """A named format. Its `module:Class` reference is imported only where it is used."""

    name: str
    reference: str
    summary: str


@hookspec
def arena_arenas() -> Iterable[Arena[Any]]:
    """Give the plugin's arenas."""
    return ()


@hookspec
def arena_agents() -> Iterable[AgentEntry]:
    """Give the plugin's agents, for its own arenas or anyone's."""
    return ()


@hookspec
def arena_studies() -> Iterable[StudyEntry]:
    """Give the plugin's studies."""
    return ()


@hookspec
def arena_formats() -> Iterable[FormatEntry]:
    """Give the plugin's tournament formats."""
    return ()


@hookspec
def arena_match_recorded(record: MatchRecord) -> None:
    """Hear of a match, in the runner's process, once it is safely stored."""
