"""The arenas, agents, studies and formats of the installed plugins."""

import logging
import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from arena import hooks
from arena.definition import Arena
from arena.errors import InputError, unknown
from arena.hooks import AgentEntry, FormatEntry, StudyEntry
from arena.records.results import MatchRecord

DISTRIBUTION = "arena-testbed"

T = TypeVar("T")
log = logging.getLogger("arena")


class Names(Generic[T]):
    """Things by name. A name that two plugins claim is an error to use, and nobody wins it."""

    def __init__(
        self, kind: str, claims: Iterable[tuple[str, str, T]] = (), warnings: Sequence[str] = ()
    ) -> None:
        self.kind = kind
        self._warnings = warnings
        """They follow the error for an unknown name, which they may explain."""
        self.items: dict[str, T] = {}
        self.plugins: dict[str, list[str]] = {}
        for plugin, name, item in claims:
            self.items[name] = item
            self.plugins.setdefault(name, []).append(plugin)

    def __getitem__(self, name: str) -> T:
        if name not in self.items:
            raise InputError(
                "\n".join([str(unknown(self.kind, name, self.items)), *self._warnings])
            )
        if len(self.plugins[name]) > 1:
            rivals = " and ".join(map(repr, self.plugins[name]))
            raise InputError(f"plugins {rivals} both define {self.kind} {name!r}. Uninstall one.")
        return self.items[name]

    def checked(self) -> dict[str, T]:
        """All of them, or the error for a clash."""
        return {name: self[name] for name in self.items}


class Unpackaged(NamedTuple):
    """The code of an arena that belongs to no plugin."""

    key: str
    """The hash of `packed`, under which results store it."""
    module: str
    packed: bytes


class Registry:
    """Loads plugins one by one, so that a broken one is reported and the others still work."""

    def __init__(self, entry_points: Iterable[metadata.EntryPoint]) -> None:
        self._manager = pluggy.PluginManager("arena")
        self._manager.add_hookspecs(hooks)
        self.broken: dict[str, str] = {}
        self.distributions: dict[str, metadata.Distribution | None] = {}
        """By the top-level package of each plugin."""
        self._offers: list[tuple[str, object]] = []
        self._agents: dict[str, Names[AgentEntry]] = {}
        self.unpackaged: dict[str, Unpackaged] = {}
        """By the names of their arenas."""
        for point in sorted(entry_points, key=lambda point: point.name):
            try:
                self._load(point)
            except (Exception, SystemExit) as error:
                self.broken[point.name] = f"{type(error).__name__}: {error}"
        self.warnings = [f"Plugin {name} is broken: {why}" for name, why in self.broken.items()]
        self.arenas: Names[Arena[Any]] = Names("arena", self._offered(Arena), self.warnings)
        self.studies: Names[StudyEntry] = Names("study", self._offered(StudyEntry), self.warnings)

    def _load(self, point: metadata.EntryPoint) -> None:
        plugin, others = point.load(), self._manager.get_plugins()
        try:
            self._manager.register(plugin, f"{point.name} ({point.value})")
            self._manager.check_pending()
            offers = [
                offer
                for hook in ("arena_arenas", "arena_agents", "arena_studies", "arena_formats")
                for result in self._manager.subset_hook_caller(hook, others)()
                for offer in result
            ]
            for offer in offers:
                _check_offer(offer)
        except BaseException:
            if plugin not in others and self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            raise
        self._offers += [(point.name, offer) for offer in offers]
        self.distributions[point.module.partition(".")[0]] = point.dist

    def add(self, arena: Arena[Any], agents: Iterable[AgentEntry], code: Unpackaged) -> None:
        """Add an arena that belongs to no plugin. It replaces an earlier such one of that name."""
        try:
            _check_offer(arena)
        except TypeError as error:
            raise InputError(str(error)) from None
        if arena.name in self.arenas.items and arena.name not in self.unpackaged:
            raise InputError(f"an installed arena is called {arena.name}. Give yours another name.")
        owner = f"the arena {arena.name}"
        self._offers = [offer for offer in self._offers if offer[0] != owner]
        self._offers += [(owner, offer) for offer in (arena, *agents)]
        self.arenas = Names("arena", self._offered(Arena), self.warnings)
        self._agents.pop(arena.name, None)
        self.unpackaged[arena.name] = code

    def code_key(self, arena: str) -> str:
        """Give the hash of an arena's code if it is unpackaged, and otherwise nothing."""
        return self.unpackaged[arena].key if arena in self.unpackaged else ""

    def _offered(self, kind: type[Any]) -> list[tuple[str, str, Any]]:
        return [
            (plugin, item.name, item) for plugin, item in self._offers if isinstance(item, kind)
        ]

    def agents(self, arena: Arena[Any]) -> Names[AgentEntry]:
        """Give an arena's agents, and the generic ones whose names it does not use itself."""
        if arena.name not in self._agents:
            offered = self._offered(AgentEntry)
            own = {name for _, name, entry in offered if entry.arena == arena.name}
            claims = [
                (plugin, name, entry)
                for plugin, name, entry in offered
                if entry.arena == arena.name or (entry.arena is None and name not in own)
            ]
            self._agents[arena.name] = Names(f"{arena.name} agent", claims, self.warnings)
        return self._agents[arena.name]

    def learners(self) -> list[AgentEntry]:
        """The agents that are registered for every arena with a task."""
        return [entry for _, _, entry in self._offered(AgentEntry) if entry.is_learner]

    def formats(self, built_in: Iterable[FormatEntry]) -> Names[FormatEntry]:
        """The formats that come with Arena, and those of the plugins."""
        claims = [(DISTRIBUTION, entry.name, entry) for entry in built_in]
        return Names("format", claims + self._offered(FormatEntry), self.warnings)

    def announce(self, record: MatchRecord) -> None:
        """Tell plugins of a stored match. A plugin's failure does not stop the tournament."""
        for listener in self._manager.hook.arena_match_recorded.get_hookimpls():
            try:
                # pluggy lets an implementation leave out the arguments that it does not use.
                if listener.argnames:
                    listener.function(record)
                else:
                    listener.function()
            except Exception as error:
                log.warning("plugin %s failed on a match: %r", listener.plugin_name, error)


def _check_offer(offer: object) -> None:
    """An arena that is only half written must not break the commands that show them all."""
    if isinstance(offer, Arena):
        title = type(offer).__name__
        if missing := [name for name in Arena.__annotations__ if not hasattr(offer, name)]:
            raise TypeError(f"the arena {title} does not state its {', '.join(missing)}")
        rules = offer.rules.__struct_fields__
        if len(offer.rules.__struct_defaults__) < len(rules):
            raise TypeError(f"the rule {rules[0]} of {title} has no default")
    if not isinstance(offer, Arena | AgentEntry | StudyEntry | FormatEntry) or not offer.name:
        raise TypeError(f"{offer!r} is not a named Arena, AgentEntry, StudyEntry or FormatEntry")


@cache
def registry() -> Registry:
    """The registry of this installation, loaded on first use."""
    return Registry(metadata.entry_points(group="arena"))


def installed_arenas() -> list[Arena[Any]]:
    """Give the arenas of all plugins. A plugin may not call this while it is being imported."""
    return list(registry().arenas.items.values())


def agent_class(arena: str, name: str) -> type[Any]:
    """The class of a registered agent, for a subclass to build on. Its module may move."""
    entry = registry().agents(registry().arenas[arena])[name]
    found: type[Any] = pkgutil.resolve_name(entry.reference)
    return found
