"""The tournament screen. It shows as many of its panels as the terminal has room for."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Input

from arena_tournaments.views.numbers import leading
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.screens.base import BaseScreen
from arena_tui.app.screens.match import MatchScreen
from arena_tui.app.screens.panel_layout import PANELS, Heights, place_panels
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.faults import FaultList
from arena_tui.app.widgets.matches import MatchList
from arena_tui.app.widgets.pairwise import PairwiseTable
from arena_tui.app.widgets.playback import Playback
from arena_tui.app.widgets.remarks import Remarks
from arena_tui.app.widgets.scene_view import SceneView
from arena_tui.app.widgets.standings import Standings
from arena_tui.render.canvas import Canvas
from arena_tui.render.layout import Box

MOST_CURVES = 8
_CHOOSE = "Choose a panel"
_TURN = "Turn the page of the plots"


class Panels(Container):
    """The panels cover it wholly."""

    BLANK = True


class Plots(SceneView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", show=False, tooltip=_TURN),
        Binding("right", "turn(1)", "Page", key_display="←→", tooltip=_TURN),
    ]

    def action_turn(self, step: int) -> None:
        self.turn(step)


class TournamentScreen(BaseScreen):
    AUTO_FOCUS = "#standings"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(n + 1), f"panel({n})", show=False, tooltip=_CHOOSE)
            for n in range(len(PANELS))
        ),
        Binding("tab", "next_panel(1)", show=False, tooltip=_CHOOSE),
        Binding("shift+tab", "next_panel(-1)", show=False, tooltip=_CHOOSE),
        Binding("w", "watch", "Watch", tooltip="Watch the live match on the whole screen"),
        Binding("p", "app.present", "Present", tooltip="Present the tournament on a projector"),
        Binding("slash", "filter", "Filter", tooltip="Filter the matches"),
        Binding("z", "zoom", "Zoom", tooltip="Give the chosen panel the whole screen"),
        Binding("escape", "clear", "Clear", tooltip="Clear the filter and the zoom"),
    ]
    SIGNS: ClassVar[dict[str, str]] = {
        "The mean score and its 95% interval": "┣━━●━━┫",
        "The seeds do not separate it from the next": "~",
    }

    def __init__(self, poller: FeedPoller, paused: bool) -> None:
        super().__init__(poller)
        self.standings = Standings(poller, "standings", "Standings")
        self.live = Playback(poller, "live", None, paused, share=0.025)
        self.pairwise = PairwiseTable(poller, "pairwise", "Pairwise")
        self.plots = Plots(poller, "plots")
        self.matches = MatchList(poller, "matches", "Matches")
        self.faults = FaultList(poller, "faults", "Faults")
        self.panels: list[Widget] = [
            *(self.standings, self.live, self.pairwise, self.plots, self.matches, self.faults)
        ]
        self.tabs = CanvasView(poller, self._paint_tabs, "tabs")
        hint = "Labels, a kind of fault, 'fault', #number or an id"
        self.words = Input(placeholder=hint, max_length=200, compact=True, id="filter")
        self.words.display = False
        self.remarks = Remarks(poller)
        self._chosen, self._zoomed = 0, False
        self._lower = self.panels.index(self.plots if poller.state.scene else self.live)
        self._tab_ends: list[int] = []
        self._curves: object = None

    def compose(self) -> ComposeResult:
        self._arrange()
        yield self.banner
        yield self.tabs
        yield Panels(*self.panels, self.remarks, id="panels")
        yield self.words
        yield self.footer

    def update(self) -> None:
        state = self.poller.state
        for rows in (self.standings, self.pairwise, self.faults):
            rows.update()
        self.call_after_refresh(self.matches.update)
        if self._curves is not state.curves:
            self._curves = state.curves
            best = leading(state.curves, MOST_CURVES)
            self.plots.show([*state.scene, best] if best.lines else state.scene)
        else:
            self.plots.redraw()
        self.live.redraw()
        self.remarks.redraw()
        super().update()
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.app.size
        size = width, max(0, height - (4 if self.words.display else 3))
        if self._zoomed:
            boxes = {PANELS[self._chosen]: Box(0, 0, *size)}
        else:
            # The remarks wrap to the width of the standings, which depends on the layout.
            boxes = place_panels(size, self._heights(0), PANELS[self._lower])
            remarks = min(len(self.remarks.lines(boxes["Standings"].width)), size[1] // 8)
            boxes = place_panels(size, self._heights(remarks), PANELS[self._lower])
        if box := boxes.get("Standings"):
            remarks = len(self.remarks.lines(box.width))
            remarks = min(remarks, box.height // 2 if self._zoomed else size[1] // 8)
            boxes["Standings"] = box._replace(height=box.height - remarks)
            boxes["Remarks"] = box._replace(y=box.y + box.height - remarks, height=remarks)
        for name, panel in zip((*PANELS, "Remarks"), (*self.panels, self.remarks), strict=True):
            panel.display = name in boxes
            if box := boxes.get(name):
                panel.styles.offset = box.x, box.y
                panel.styles.width, panel.styles.height = box.width, box.height
        self.tabs.redraw()
        self.refresh_bindings()

    def _heights(self, remarks: int) -> Heights:
        state = self.poller.state
        entrants = len(state.standings) + len(state.provisional) or len(state.labels)
        return Heights(
            standings=3 + max(1, entrants) + remarks,
            pairwise=3 + len(state.pairwise.entrants),
            faults=3 + min(len(state.faults), 3),
        )

    def _paint_tabs(self, canvas: Canvas) -> None:
        theme, x, self._tab_ends = self.poller.theme(), 0, []
        faults = sum(each.count for each in self.poller.state.faults)
        for place, name in enumerate(PANELS):
            style, text = theme.faint, f" {place + 1} {name} "
            if name == "Faults" and faults:
                style, text = theme.alert, f"{text}({faults:,}) "
            if place == self._chosen:
                style = style._replace(
                    colour=theme.palette.paper, ground=theme.palette.accent, bold=True
                )
            x = canvas.write(x, 0, text, style) + 1
            self._tab_ends.append(x)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.tabs and event.screen_x < self._tab_ends[-1]:
            self.action_panel(sum(end <= event.screen_x for end in self._tab_ends))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget in self.panels and event.widget.has_focus and event.widget.display:
            self._choose(self.panels.index(event.widget))

    def _choose(self, place: int) -> None:
        self._chosen, self._lower = place, place or self._lower
        self._arrange()

    def action_panel(self, place: int) -> None:
        self._choose(place)
        self.set_focus(self.panels[place])

    def action_next_panel(self, step: int) -> None:
        self.action_panel((self._chosen + step) % len(PANELS))

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._arrange()

    def action_watch(self) -> None:
        screen = MatchScreen(self.poller, None, self.live.paused)
        screen.playback.take_over(self.live)
        self.app.push_screen(screen)

    def key_enter(self) -> None:
        if self.live.has_focus:
            self.action_watch()

    def action_filter(self) -> None:
        self.words.display = True
        self.action_panel(self.panels.index(self.matches))
        self.set_focus(self.words)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.matches.filter(event.value)

    def on_input_submitted(self) -> None:
        self.words.display = bool(self.words.value)
        self.action_panel(self.panels.index(self.matches))

    def show_matches_of(self, label: str) -> None:
        self.action_clear()
        self.matches.filter(entrant=label)
        self.action_panel(self.panels.index(self.matches))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "clear" or self._zoomed or self.words.display or self.matches.filtered

    def action_clear(self) -> None:
        """Drop the filter and the zoom."""
        with self.words.prevent(Input.Changed):
            self.words.clear()
        self.words.display = self._zoomed = False
        self.matches.filter()
        self.action_panel(self._chosen)
