"""The list of the entrants' faults."""

from arena_tui.app.widgets.row_list import RowList
from arena_tui.render.canvas import Canvas, clip, width_of


class FaultList(RowList):
    """It lists each entrant's faults by kind. A row opens the first match with one."""

    empty = "Nobody has faulted."

    def update(self) -> None:
        self.faults = self.poller.state.faults
        self.longest = max((width_of(each.label) for each in self.faults), default=0)
        self.resize(len(self.faults))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        theme, x = self.poller.theme(), 5 + max(5, min(self.longest, canvas.width // 4))
        if row is None:
            canvas.write(
                1, 0, "entrant".ljust(x - 1) + "faults".ljust(16) + "the first", theme.faint
            )
            return
        faults = self.faults[row]
        label, style = theme.named(faults.label)
        canvas.write(1, 0, clip(label, x - 3), style)
        x = canvas.write(x, 0, f"{faults.count:,} {faults.kind} ".ljust(16), theme.alert)
        canvas.write(x, 0, clip(f"#{faults.match} {faults.reason}", canvas.width - x))

    def target(self, row: int) -> int:
        return self.faults[row].match
