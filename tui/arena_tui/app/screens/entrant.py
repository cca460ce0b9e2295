"""The entrant screen: results by opponent and by seat, faults, and logs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Log

from arena.records.usage import describe_usage
from arena.scene import Scene, Series, Table
from arena.text import counted, printable
from arena_tournaments.feed import Details, Split
from arena_tournaments.views.numbers import digits_for, figure, margin
from arena_tui.app.feed_poller import FeedPoller, LatestRequest
from arena_tui.app.screens.base import BACK, BaseScreen
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.row_list import RowList
from arena_tui.app.widgets.scene_view import SceneView
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, Span, clip

PATIENCE_SECONDS = 0.2
_NEIGHBOUR = "Open the next or the previous entrant"


class Opponents(RowList):
    empty = ""
    splits: tuple[Split, ...] = ()

    def update(self) -> None:
        self.digits = digits_for([split.score for split in self.splits])
        self.resize(len(self.splits))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        theme, bar = self.poller.theme(), max(0, canvas.width - 48)
        end = canvas.width - bar - 1
        texts, style = ["met", "score", "ahead"], theme.faint
        if row is None:
            canvas.write(1, 0, "opponent", style)
        else:
            split, style = self.splits[row], PLAIN
            ahead = split.ahead or 0.0
            texts = [f"{split.meetings:,}", figure(split.score, self.digits), f"{ahead:.0%}"]
            label, own = theme.named(split.name)
            canvas.write(1, 0, clip(label, end - 23), own)
            filled = round(ahead * (bar - 1))
            canvas.spans(end + 1, 0, [("━" * filled, own), ("┈" * (bar - 1 - filled), theme.rule)])
        for text, edge in zip(texts, (end - 16, end - 6, end), strict=True):
            canvas.right(edge, 0, text, style)

    def target(self, row: int) -> str:
        return self.splits[row].name


class EntrantScreen(BaseScreen):
    AUTO_FOCUS = "#opponents"
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("n", "neighbour(1)", "Next", key_display="n p", tooltip=_NEIGHBOUR),
        Binding("p", "neighbour(-1)", show=False, tooltip=_NEIGHBOUR),
        Binding("m", "matches", "Matches", tooltip="List this entrant's matches"),
        Binding("right", "turn", "Page", tooltip="Turn the page of tables"),
        Binding("z", "zoom", "Logs", tooltip="Enlarge the logs"),
    ]

    @dataclass
    class MatchesWanted(Message):
        label: str

    def __init__(self, poller: FeedPoller, label: str) -> None:
        super().__init__(poller)
        self.label = label
        self.summary = CanvasView(poller, self._paint_summary, "summary")
        self.opponents = Opponents(poller, "opponents", "By opponent")
        self.stage = SceneView(poller, "splits")
        self.logs = Log(auto_scroll=False, id="logs", classes="panel")
        self.logs.border_title = "Faults and logs"
        self.stage.empty = ""
        self.logs.add_class("brief")
        self.opponents.styles.height = 2 + len(poller.state.labels)
        self._details = LatestRequest(poller, self, self._show)
        self._log_lines: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.banner
        yield self.summary
        yield self.opponents
        yield self.stage
        yield self.logs
        yield self.footer

    async def on_mount(self) -> None:
        # An answer that comes at once saves painting the screen twice, first without it.
        self.update()
        await self._details.wait(PATIENCE_SECONDS)

    def subject(self) -> str:
        return "entrant"

    def update(self) -> None:
        super().update()
        self.summary.redraw()
        self.stage.redraw()
        self.opponents.update()
        label = self.label
        self._details.ask(lambda feed: feed.entrant(label), (label, self.poller.state.latest))

    def _show(self, details: Details) -> None:
        ranks = {line.entrant: place for place, line in enumerate(self.poller.state.standings)}
        order = sorted(details.opponents, key=lambda split: ranks.get(split.name, len(ranks)))
        self.opponents.splits = tuple(order)
        self.opponents.styles.height = 3 + len(order)
        self.opponents.set_class(not order, "unused")
        self.opponents.update()
        self.stage.empty = "It has not played yet."
        self.stage.show(self._scene(details))
        if (lines := list(_log_lines(details))) != self._log_lines:
            self._log_lines = lines
            self.logs.clear().write_lines(lines)
            self.logs.set_class(not (details.logs and details.logs.entries), "brief")
            self.logs.set_class(bool(details.logs and details.logs.usage), "used")

    def _scene(self, details: Details) -> Scene:
        if not details.seats:
            return []
        seats: list[list[str | float]] = [[s.name, s.meetings, s.score] for s in details.seats]
        means = [[name, figure(value)] for name, value in details.metrics.items()]
        curves = self.poller.state.curves
        own = [line for line in curves.lines if line.label == details.label and len(line.x) > 1]
        scene: Scene = [Table("By seat", ["seat", "played", "score"], seats)]
        if means:
            scene.append(Table("Metrics", ["metric", "mean"], means))
        if own:
            scene.append(Series(curves.title, own, curves.x_label))
        return scene

    def _paint_summary(self, canvas: Canvas) -> None:
        theme, standings = self.poller.theme(), self.poller.state.standings
        spans: list[Span] = [theme.named(self.label)]
        line = next((line for line in standings if line.entrant == self.label), None)
        if line is None:
            waiting = [each for each in self.poller.state.provisional if each.entrant == self.label]
            why = f"is provisional, and lacks {waiting[0].lacks}" if waiting else "is not ranked"
            canvas.spans(1, 0, [*spans, (f"  {printable(why)}", theme.faint)])
            return
        digits = digits_for([line.score])
        # A sweep ranks within each point, and has no pairwise table of all its lines.
        field = f" of {len(standings)}" if self.poller.state.pairwise.entrants else ""
        spans += [(f"  rank {line.rank}{field}, score ", PLAIN)]
        spans += [(figure(line.score, digits), BOLD)]
        if line.low is not None:
            spans.append((f" {margin(line, digits)}", PLAIN))
        canvas.spans(1, 0, spans)
        played = f"{counted(line.matches, 'match', 'matches')}, {counted(line.wins, 'win')}, "
        faults = ", ".join(f"{count:,} {kind}" for kind, count in line.faults.items())
        verdict = (faults, theme.alert) if faults else ("no faults", theme.faint)
        canvas.spans(3, 1, [(played, theme.faint), verdict])

    def action_neighbour(self, step: int) -> None:
        state = self.poller.state
        if labels := [line["entrant"] for line in (*state.standings, *state.provisional)]:
            place = labels.index(self.label) + step if self.label in labels else 0
            self.label = labels[place % len(labels)]
            self.update()

    def action_matches(self) -> None:
        self.post_message(self.MatchesWanted(self.label))

    def action_turn(self) -> None:
        self.stage.turn(1)

    def action_zoom(self) -> None:
        self.toggle_class("logs-only")
        self.set_focus(self.logs if self.has_class("logs-only") else self.opponents)


def _log_lines(details: Details) -> Iterator[str]:
    if details.logs is None:
        yield "Only its owner may read its logs."
        return
    if details.logs.usage:
        yield f"Used: {describe_usage([details.logs.usage])}"
    if not details.logs.entries:
        yield "It printed nothing, and never faulted."
    for entry in details.logs.entries:
        yield f"match {entry.match}" if entry.match else "practice"
        if entry.fault:
            yield printable(f"  ✗ {entry.fault.kind}: {entry.fault.reason}")
        lines = printable(entry.log.expandtabs(), keep="\n").splitlines()
        yield from (f"  {line}" for line in lines)
    if details.logs.left_out:
        yield f"{details.logs.left_out:,} more; `arena logs --all` shows them."
