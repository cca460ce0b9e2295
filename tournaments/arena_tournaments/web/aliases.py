"""Names that the public sees in place of entrants' labels."""

import dataclasses
import hmac
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct, structs

from arena_tournaments.views.entrant_colours import without_point

T = TypeVar("T")

_COLOURS = (
    "Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Ebony Flint Golden Hazel Indigo Ivory "
    "Jade Lemon Lilac Maple Mint Ochre Olive Opal Pearl Plum Ruby Sable Sage Silver Slate Teal"
)
_ANIMALS = (
    "Badger Bison Crane Dolphin Falcon Finch Fox Gecko Hare Heron Ibex Kestrel Koala Lemur Lynx "
    "Marten Moose Newt Orca Otter Owl Panda Puffin Raven Robin Seal Swift Tapir Tiger Wren"
)
_FIXED_WORDS = ("arena", "format", "id", "kind", "stage", "tone", "faults", "visible")
"""The text in fields of these names is Arena's own, even where it equals a label."""


class Aliases:
    """A made-up alias depends on the label and on `secret`, so it is the same on every day."""

    def __init__(self, given: Mapping[str, str], kept: Collection[str], secret: str) -> None:
        """The labels in `kept`, those of built-in agents, need no alias."""
        self._given, self._kept, self._secret = given, kept, secret.encode()
        self._aliases: dict[str, str] = {}
        self._pattern = re.compile("(?!)")

    def learn(self, labels: Iterable[str]) -> None:
        """Give each new label its alias. Where two would share one, the earlier label gets it."""
        aliases = dict(self._aliases)
        for label in map(without_point, labels):
            if label not in aliases:
                aliases[label] = self._choose(label, {*aliases.values(), *self._given.values()})
        if len(aliases) > len(self._aliases):
            longest_first = sorted(aliases, key=len, reverse=True)
            self._aliases = aliases
            self._pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")

    def replace(self, value: T, field: str = "") -> T:
        """A copy of anything from a feed, with an alias wherever a label stood in its text."""
        result: Any = value
        if isinstance(value, str) and field not in _FIXED_WORDS:
            result = self._in_text(value)
        elif isinstance(value, list | tuple):
            result = [self.replace(item, field) for item in value]
        elif isinstance(value, Struct):
            result = structs.replace(value, **self._fields(value, value.__struct_fields__))
        elif dataclasses.is_dataclass(result) and not isinstance(result, type):
            names = [each.name for each in dataclasses.fields(result)]
            result = dataclasses.replace(result, **self._fields(value, names))
        return result  # type: ignore[no-any-return]

    def _in_text(self, text: str) -> str:
        """A label that has been cut short with an ellipsis is still a name, and so goes too."""
        *cut, rest = text.split("…")
        pieces = []
        for piece in cut:
            start, aliases = self._cut_label(piece)
            pieces += [self._whole_labels(piece[:start]), aliases[0] if len(aliases) == 1 else "…"]
        return self._aliases.get(text) or "".join(pieces) + self._whole_labels(rest)

    def _whole_labels(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._aliases[found[0]], text)

    def _cut_label(self, text: str) -> tuple[int, list[str]]:
        """Where the beginning of a label starts at the end of a text, and whose it could be."""
        for word in re.finditer(r"(?<!\w)\S", text):
            begun = text[word.start() :]
            if aliases := [to for label, to in self._aliases.items() if label.startswith(begun)]:
                return word.start(), aliases
        return len(text), []

    def _fields(self, value: object, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.replace(getattr(value, name), name) for name in names}

    def _choose(self, label: str, taken: Collection[str]) -> str:
        if label in self._given:
            return self._given[label]
        if label in self._kept and label not in taken:
            return label
        colours, animals = _COLOURS.split(), _ANIMALS.split()
        drawn = int.from_bytes(hmac.digest(self._secret, label.encode(), "sha256"))
        colour, animal = divmod(drawn % (len(colours) * len(animals)), len(animals))
        alias = f"{colours[colour]} {animals[animal]}"
        if alias not in taken:
            return alias
        return next(other for number in count(2) if (other := f"{alias} {number}") not in taken)
