"""The app: one feed, and the screens that show it."""

import asyncio
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.theme import Theme

from arena.text import one_line
from arena_tournaments.feed import Feed
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.presentation.screen import PresentationScreen
from arena_tui.app.screens.base import BaseScreen
from arena_tui.app.screens.entrant import EntrantScreen
from arena_tui.app.screens.help import HelpScreen
from arena_tui.app.screens.match import MatchScreen
from arena_tui.app.screens.tournament import TournamentScreen
from arena_tui.app.widgets.row_list import RowList
from arena_tui.render.theme import DARK, LIGHT, Palette

PALETTES = {"dark": DARK, "light": LIGHT}
_QUIT = "Quit the app; a run goes on"


def _theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name,
        primary=palette.accent,
        accent=palette.accent,
        error=palette.alert,
        foreground=palette.text,
        background=palette.paper,
        surface=palette.paper,
        panel=palette.band,
        dark=palette.dark,
        variables={"border-blurred": palette.rule, "text-muted": palette.faint},
    )


class Watch(App[None]):
    """It raises what the feed raises if that gives no first state. It ends if `lifeline` closes."""

    TITLE = "Arena"
    CSS_PATH = "watch.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "change_palette", "Theme", tooltip="Change between light and dark"),
        Binding("question_mark", "help", "Help", tooltip="Show this help"),
        Binding("q", "quit", "Quit", tooltip=_QUIT),
        Binding("ctrl+c", "quit", show=False, priority=True, tooltip=_QUIT),
    ]

    def __init__(
        self,
        feed: Feed,
        theme: str = "dark",
        paused: bool = False,
        lifeline: int | None = None,
        present: bool = False,
        title: str | None = None,
    ) -> None:
        super().__init__()
        self.poller = FeedPoller(feed, self._update, self._complain)
        self.tournament = TournamentScreen(self.poller, paused)
        self._paused, self._lifeline = paused, lifeline
        self._present, self._heading = present, title
        for name, palette in PALETTES.items():
            self.register_theme(_theme(name, palette))
        self.theme, self.poller.palette = theme, PALETTES[theme]

    def get_default_screen(self) -> TournamentScreen:
        return self.tournament

    def on_mount(self) -> None:
        if self._present:
            self.action_present()
        self._following = asyncio.create_task(self.poller.follow())
        self._following.add_done_callback(self._followed)
        if self._lifeline is not None:
            asyncio.get_running_loop().add_reader(self._lifeline, self._orphaned, self._lifeline)

    def _followed(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            self.call_later(task.result)  # raises its error, rather than show old standings

    def _orphaned(self, lifeline: int) -> None:
        asyncio.get_running_loop().remove_reader(lifeline)
        self.exit(return_code=1)

    def on_unmount(self) -> None:
        self._following.cancel()
        self.poller.close()

    def _update(self) -> None:
        shown = [screen for screen in self.screen_stack if isinstance(screen, BaseScreen)]
        for screen in shown[-1:]:
            screen.update()

    def _complain(self, message: str) -> None:
        self.notify(one_line(message, 300), severity="error", markup=False)

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.target, int):
            self.push_screen(MatchScreen(self.poller, event.target, self._paused))
        elif isinstance(self.screen, EntrantScreen):
            self.screen.label = event.target
            self.screen.update()
        else:
            self.push_screen(EntrantScreen(self.poller, event.target))

    def on_entrant_screen_matches_wanted(self, event: EntrantScreen.MatchesWanted) -> None:
        self.pop_screen()
        self.tournament.show_matches_of(event.label)

    def action_change_palette(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        self.poller.palette = PALETTES[self.theme]
        self._update()

    def action_present(self) -> None:
        """The screen is kept, so that a presentation goes on from where it was left."""
        if not self.is_screen_installed("presentation"):
            screen = PresentationScreen(self.poller, self._heading, self._paused)
            self.install_screen(screen, "presentation")
        self.push_screen("presentation")

    def action_help(self) -> None:
        if isinstance(self.screen, BaseScreen):
            self.push_screen(HelpScreen(self.screen))
