"""The help screen, which is built from the bindings of the screen under it.

A binding's `tooltip` is its line of help, and bindings with the same tooltip share a line.
"""

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import ModalScreen
from textual.widgets import Static

from arena_tui.app.screens.base import BaseScreen


def own_bindings(node: DOMNode) -> Iterator[Binding]:
    """Give the bindings that this app declares for a node, without those of Textual."""
    for kind in type(node).__mro__:
        if kind.__module__.startswith("arena_tui."):
            yield from Binding.make_bindings(vars(kind).get("BINDINGS", ()))


def _keys_by_use(nodes: list[DOMNode]) -> dict[str, str]:
    uses: dict[str, dict[str, None]] = {}
    for node in nodes:
        for binding in own_bindings(node):
            uses.setdefault(binding.tooltip, {})[format_key(binding.key)] = None
    return {use: _with_range(list(keys)) for use, keys in uses.items()}


def _with_range(keys: list[str]) -> str:
    digits = sorted(key for key in keys if key.isdigit())
    if len(digits) > 2:
        keys = [f"{digits[0]}-{digits[-1]}", *(key for key in keys if key not in digits)]
    return " ".join(keys)


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "dismiss")]

    def __init__(self, subject: BaseScreen) -> None:
        super().__init__()
        self._subject = subject

    def compose(self) -> ComposeResult:
        sections = {
            "Keys": _keys_by_use([*self._subject.walk_children(with_self=True), self.app]),
            "Signs": self._subject.SIGNS,
        }
        width = 2 + max(len(keys) for uses in sections.values() for keys in uses.values())
        lines = []
        for title, uses in sections.items():
            if uses:
                lines.append(Content.styled(title, "bold"))
            for use, keys in uses.items():
                lines.append(Content.assemble((f"  {keys:<{width}}", "bold $primary"), use))
        with VerticalScroll(classes="panel") as panel:
            panel.border_title, panel.border_subtitle = "Help", "esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        self.dismiss()
