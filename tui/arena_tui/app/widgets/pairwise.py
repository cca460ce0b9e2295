"""The table of how each entrant did against each other one."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from arena_tui.app.widgets.row_list import RowList
from arena_tui.render.canvas import Canvas, clip, width_of

_SHIFT = "Move the columns of the pairwise table"


class PairwiseTable(RowList):
    """It shows how often the row finished ahead of the column."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "shift(-1)", show=False, tooltip=_SHIFT),
        Binding("right", "shift(1)", "Columns", key_display="←→", tooltip=_SHIFT),
    ]
    first = 0

    def update(self) -> None:
        self.table = self.poller.state.pairwise
        self.longest = max(map(width_of, self.table.entrants), default=0)
        if self.poller.state.standings:
            self.empty = "A sweep has no pairwise table."
        self.border_subtitle = "how often the row finished ahead of the column"
        self.resize(len(self.table.entrants))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        theme, labels = self.poller.theme(), self.table.entrants
        left = 4 + min(self.longest, canvas.width // 4)
        across = max(5, min((canvas.width - left) // len(labels), max(self.longest + 4, 9)))
        fitting = max(1, (canvas.width - left) // across)
        self.first = max(0, min(self.first, len(labels) - fitting))
        columns = range(self.first, min(len(labels), self.first + fitting))
        if row is None:
            if len(columns) < len(labels):
                canvas.write(1, 0, f"{columns[0] + 1}-{columns[-1] + 1}", theme.faint)
        else:
            label, style = theme.named(labels[row])
            canvas.write(1, 0, clip(label, left - 2), style)
        for column in columns:
            x = left + (column - self.first) * across
            if row is None:
                label, style = theme.named(labels[column])
                label = label if across > 8 else label.replace(" ", "", 1)
                canvas.centre(x + (across - 1) // 2, 0, clip(label, across - 1), style)
            elif (share := self.table.ahead[row][column]) is None:
                canvas.write(x + across // 2, 0, "·", theme.rule)
            else:
                colour = theme.palette.accent if share > 0.5 else theme.palette.alert
                canvas.fill(x, 0, across, 1, theme.shade(abs(2 * share - 1) * 0.7, colour))
                canvas.right(x + (across + 4) // 2, 0, f"{share:.0%}")

    def action_shift(self, columns: int) -> None:
        self.first += columns
        self.refresh()

    def target(self, row: int) -> str:
        return self.table.entrants[row]
