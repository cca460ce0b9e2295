"""The help screen."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

KEYS = {
    "Tournament": [
        ("1-6, tab", "choose a panel; z zooms it"),
        ("↑ ↓ enter", "open an entrant or a match (or click it)"),
        ("w", "watch the live match on the whole screen"),
        ("/", "filter the matches; esc clears the filter"),
    ],
    "Match": [
        ("space", "pause and play; ← → step; + - change the speed"),
        ("0-9, end", "seek (or click the time line)"),
        ("tab", "turn the page; z or a click zooms a picture"),
        ("n p f", "next match, previous match, follow the tournament"),
    ],
    "Entrant": [("n p m z", "next, previous, its matches, zoom its logs")],
    "Everywhere": [("esc t q", "back, light or dark, quit (a run goes on)")],
    "Standings": [
        ("┣━━●━━┫", "the mean score and its 95% interval"),
        ("~", "the seeds do not separate it from the next"),
    ],
}


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        lines = []
        for title, keys in KEYS.items():
            lines.append(Content.styled(title, "bold"))
            lines += [Content.assemble((f"  {key:<11}", "bold $primary"), use) for key, use in keys]
        with VerticalScroll(classes="panel") as panel:
            panel.border_title, panel.border_subtitle = "Help", "esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        self.dismiss()
