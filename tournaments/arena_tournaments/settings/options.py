"""What a user asks for, the same from the command line, a tournament file and Python."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from arena import limits
from arena.catalogue.registry import registry
from arena.catalogue.unpackaged import GivenArena, find_arena, names_a_file
from arena.entrants.syntax import Entry, Given, listed, parse_entries
from arena.errors import InputError, unknown
from arena.inputs.convert import convert
from arena.inputs.files import read_document
from arena.inputs.rules import anchor_files
from arena.inputs.sizes import Size
from arena.plans.conditions import Host, read_resources
from arena_tournaments.settings.format_names import option_owners
from arena_tournaments.settings.sweep_axes import MOST_VARIANTS, read_axes

Seconds = Annotated[float, Meta(gt=0, le=1e6)]


class Options(Struct, forbid_unknown_fields=True):
    """The keys of a tournament file. None takes the arena's default."""

    arena: str
    entrants: list[str] = []
    house: list[str] = []
    preset: str | None = None
    rules: dict[str, Any] = {}
    format: str | None = None
    seats: Annotated[int, Meta(ge=1)] | None = None
    seeds: Annotated[int, Meta(ge=1, le=limits.MATCHES)] | None = None
    seed: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    host: Host = "auto"
    move_time: Seconds | None = None
    match_time: Seconds | None = None
    start_time: Seconds | None = None
    practice_time: Seconds | None = None
    memory: Size | None = None
    scratch: Size | None = None
    submission_size: Size | None = None
    built_ins: bool = True
    workers: Annotated[int, Meta(ge=1, le=1024)] | None = None
    cluster: str | None = None
    out: str | None = None
    sweep: dict[str, Any] = {}
    seeding: str | None = None
    """A results file. The entrants are numbered in the order of its standings."""
    format_options: dict[str, Any] = {}
    """The keys that belong to the format. Users write them beside the others."""

    def resources(self) -> limits.Resources:
        """The limits on size, in bytes."""
        return read_resources(self.memory, self.scratch, self.submission_size)


@dataclass(frozen=True)
class Request:
    """Checked options with their parsed entrants. No path in it depends on a file's folder."""

    options: Options
    entrants: list[Entry] = field(default_factory=list)
    house: list[Entry] = field(default_factory=list)
    trust: tuple[str, ...] = ()
    """The labels that run unconfined. They are no option, so that no file can name them."""


def make_request(
    target: GivenArena, entrants: Sequence[Given] = (), given: Mapping[str, Any] | None = None
) -> Request:
    """`target` is an arena or a tournament file. What is given beside a file overrides it."""
    given = {key: value for key, value in (given or {}).items() if value is not None}
    house = [*listed(given.pop("house", ())), *listed(given.pop("against", ()))]
    trust = tuple(map(str, listed(given.pop("trust", ()))))
    if isinstance(axes := given.get("sweep"), Mapping):
        given["sweep"] = {
            name: list(values[: MOST_VARIANTS + 1]) if isinstance(values, range) else values
            for name, values in axes.items()
        }
    if isinstance(seeding := given.get("seeding"), os.PathLike):  # such as results themselves
        given["seeding"] = os.fspath(seeding)
    base = _base_request(target, bool(given.pop("trust_arena", False)))
    merged = convert(base.options, dict[str, Any], "option") | given
    rules, sweep = (
        convert(given.get(name, {}), dict[str, Any], "option", name) for name in ("rules", "sweep")
    )
    merged["rules"] = base.options.rules | rules
    swept = {name: values for name, values in base.options.sweep.items() if name not in rules}
    merged["sweep"] = swept | read_axes(sweep)
    return Request(
        _convert(merged),
        parse_entries(entrants) or base.entrants,
        parse_entries(house) or base.house,
        trust,
    )


def _base_request(target: GivenArena, trust_arena: bool) -> Request:
    if not isinstance(target, str | os.PathLike) or names_a_file(target):
        return Request(_convert({"arena": find_arena(target).name}))
    if not isinstance(target, str) or target.lower().endswith(".toml") or "/" in target:
        return _read_file(Path(target), trust_arena)
    return Request(_convert({"arena": target}))


def _convert(values: Mapping[str, Any]) -> Options:
    values = {key.replace("-", "_"): value for key, value in values.items()}
    if (seed := values.get("seed")) is not None:
        values["seed"] = str(seed)
    if extra := [key for key in values if key not in Options.__struct_fields__]:
        owners = option_owners()
        for key in extra:
            if key not in owners:
                known = {*Options.__struct_fields__, *owners} - {"format_options"}
                raise unknown("option", key, known)
        earlier = values.get("format_options", {})
        values["format_options"] = earlier | {key: values.pop(key) for key in extra}
    options: Options = convert(values, Options, "option")
    options.resources()
    return options


def _read_file(path: Path, trust_arena: bool) -> Request:
    document, folder = read_document(path), path.parent
    try:
        if "trust" in document:
            raise InputError("a file cannot have an entrant run unconfined. Give --trust LABEL.")
        if "against" in document and "house" not in document:
            document["house"] = document.pop("against")
        options = _convert(document)
        if names_a_file(options.arena):
            if not trust_arena:
                raise InputError(
                    f"its arena {options.arena} is code that would run unconfined. If you trust "
                    "it, give --trust-arena, or in Python trust_arena=True."
                )
            options.arena = find_arena(folder / options.arena).name
        arena = registry().arenas[options.arena]
        options.rules = anchor_files(arena, options.rules, folder)
        options.sweep = {
            name: [anchor_files(arena, {name: value}, folder)[name] for value in values]
            for name, values in read_axes(options.sweep).items()
        }
        options.out = options.out and str(folder / options.out)
        options.seeding = options.seeding and str(folder / options.seeding)
        return Request(
            options, parse_entries(options.entrants, folder), parse_entries(options.house, folder)
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
