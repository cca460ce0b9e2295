"""Remarks on copies, for the organiser alone. They change no score, and are stored nowhere."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.built_ins import imported_built_ins
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Fetch
from arena.entrants.submission import MAIN, unpack
from arena.entrants.syntax import Entry
from arena.errors import InputError
from arena_tournaments.course.same_code import code_fingerprint, files_fingerprint
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader

Kind = Literal["same files", "same code", "starter", "imports", "same moves", "built-in moves"]


class Remark(Struct, frozen=True):
    kind: Kind
    entrants: list[str]
    text: str


def remarks_on_results(reader: Reader) -> list[Remark]:
    """Remark on the entrants' files, and on the moves of those whose files do not explain them."""
    with reader.snapshot():
        settings = reader.settings().tournaments()[0]
        if not any(map(_is_handed_in, settings.entrants)):
            return []
        try:
            arena = settings.conditions.playable_arena()
        except InputError:  # standings can be read without the arena, but these cannot be made
            return []
        remarks = remarks_on_files(settings, reader.blob)
        return remarks + list(_on_moves(reader, settings, arena, remarks))


def remarks_on_files(settings: Settings, fetch: Fetch) -> list[Remark]:
    """Remark on what reading the submissions shows. No match needs to have been played."""
    arena = settings.conditions.playable_arena()
    same_files, same_code, remarks = {}, {}, []
    for entrant in _distinct(settings):
        if entrant.source.kind == "submission":
            main, files = entrant.source.module, unpack(fetch(entrant.source.content))
            # One file may hold several agents.
            chosen = entrant.source.reference.rpartition(":")[2]
            same_files[entrant.label] = files_fingerprint(files), chosen
            same_code[entrant.label] = (code := code_fingerprint(main, files)) and (code, chosen)
            if not entrant.house and (names := imported_built_ins(arena, main, files)):
                text = f"{entrant.label} imports built-in code: {', '.join(names)}."
                remarks.append(Remark("imports", [entrant.label], text))
    starter = code_fingerprint(MAIN, {MAIN: (arena.starter() or "").encode()})
    identical = _groups(same_files)
    for labels in identical:
        remarks.append(Remark("same files", labels, f"{_listed(labels)} have the same files."))
    for labels in _groups(same_code):
        if same_code[labels[0]] == (starter, ""):
            remarks.append(Remark("starter", labels, f"{_listed(labels)} have the starter's code."))
        elif labels not in identical:
            text = f"{_listed(labels)} have the same code, but for names, comments or layout."
            remarks.append(Remark("same code", labels, text))
    return remarks


def _on_moves(
    reader: Reader, settings: Settings, arena: Arena[Any], known: Sequence[Remark]
) -> Iterator[Remark]:
    from arena_tournaments.course.same_moves import histories, imitators, twins

    entrants = {each.number: each for each in _distinct(settings) if not each.house}
    played = histories(reader, entrants.values())
    for group in twins(reader, played):
        labels = [entrants[number].label for number in group]
        is_known = any(set(labels) <= set(remark.entrants) for remark in known)
        if not is_known and any(_is_handed_in(entrants[number]) for number in group):
            yield Remark("same moves", labels, f"{_listed(labels)} play move for move alike.")
    handed_in = {number: own for number, own in played.items() if _is_handed_in(entrants[number])}
    # Running every built-in agent takes time, which an author with one agent should not lose.
    if len(handed_in) < 2 or settings.format == "compare":
        return
    for agent, numbers in imitators(reader, handed_in, _built_ins(arena)):
        labels = [entrants[number].label for number in numbers]
        verb = "plays" if len(labels) == 1 else "play"
        text = f"{_listed(labels)} {verb} move for move like the built-in {agent.label}."
        yield Remark("built-in moves", labels, text)


def _is_handed_in(entrant: Entrant) -> bool:
    return entrant.source.kind in ("submission", "remote") and not entrant.house


def _distinct(settings: Settings) -> list[Entrant]:
    """Leave out the later entries of one file, as when its author tries several parameters."""
    first: dict[Hashable, Entrant] = {}
    for entrant in settings.entrants:
        path = settings.paths.get(entrant.label, entrant.number)
        first.setdefault((path, entrant.source), entrant)
    return list(first.values())


def _built_ins(arena: Arena[Any]) -> list[Entrant]:
    """List the arena's own agents. A learner would have to practise first, so none is listed."""
    names = [name for name, entry in registry().agents(arena).items.items() if entry.arena]
    found = resolve_entrants(arena, [Entry(name) for name in names], blobs={})
    return [entrant for entrant in found if entrant.source.is_own]


def _groups(fingerprints: dict[str, Any]) -> list[list[str]]:
    groups: dict[Hashable, list[str]] = defaultdict(list)
    for label, fingerprint in fingerprints.items():
        if fingerprint:
            groups[fingerprint].append(label)
    return [labels for labels in groups.values() if len(labels) > 1]


def _listed(labels: Sequence[str]) -> str:
    """Names may hold commas, so those are set apart by semicolons."""
    comma = "; " if any("," in label for label in labels) else ", "
    return " and ".join(filter(None, [comma.join(labels[:-1]), labels[-1]]))
