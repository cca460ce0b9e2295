"""What the format has to say about the standings."""

import textwrap

from arena.text import printable
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.render.canvas import Canvas, clip


class Remarks(CanvasView):
    """Each remark starts a line. A mark at the end says if there is no room for all of them."""

    def __init__(self, poller: FeedPoller) -> None:
        super().__init__(poller, self._paint_remarks, "remarks")

    def lines(self, width: int) -> list[str]:
        return [
            line
            for remark in self.poller.state.remarks
            for line in textwrap.wrap(printable(remark), max(width - 2, 1))
        ]

    def _paint_remarks(self, canvas: Canvas) -> None:
        lines = self.lines(canvas.width)
        if len(lines) > canvas.height:
            lines[canvas.height - 1] = clip(lines[canvas.height - 1], canvas.width - 4) + " …"
        for y, line in enumerate(lines[: canvas.height]):
            canvas.write(1, y, line)
