"""A widget that shows a canvas, so that no text of a tournament ever meets a markup parser."""

from collections.abc import Callable

from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.render.canvas import Canvas
from arena_tui.render.theme import CellStyle


class CanvasView(Widget):
    """It shows whatever `paint` draws. Only the lines that changed go to the terminal."""

    def __init__(
        self, poller: FeedPoller, paint: Callable[[Canvas], None], id: str, band: bool = False
    ) -> None:
        super().__init__(id=id)
        self.poller, self._paint, self._band = poller, paint, band
        self._strips: list[Strip] = []
        self._drawn_size = Size()

    def redraw(self) -> None:
        before = self._strips
        self._draw()
        changed = [y for y, strip in enumerate(self._strips) if before[y : y + 1] != [strip]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _draw(self) -> None:
        self._drawn_size = self.size
        canvas, palette = Canvas(*self.size), self.poller.palette
        if canvas.width and canvas.height:
            self._paint(canvas)
        base = CellStyle(palette.text, ground=palette.band if self._band else palette.paper)
        self._strips = [Strip(canvas.line(y, base), canvas.width) for y in range(canvas.height)]

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_size != self.size:
            self._draw()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y < len(self._strips):
            return self._strips[y]
        return Strip.blank(self.size.width, self.rich_style)
