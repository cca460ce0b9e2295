"""Who plays in a match, on as many lines as that takes."""

from collections.abc import Sequence

from textual.geometry import Size

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.render.canvas import Canvas, Span, clip
from arena_tui.render.series import flow, wrap

LONGEST_LABEL = 24
"""Beside a score, a label is cut to this many cells."""


class SeatList(CanvasView):
    """Scores are left out before labels are cut, and labels are cut before any is left out."""

    def __init__(self, poller: FeedPoller, id: str) -> None:
        super().__init__(poller, self._paint_rows, id)
        self._rows: list[list[Span]] = []
        self._match: tuple[list[str], Size] | None = None
        self._height = 1

    def show(self, labels: Sequence[str], scores: Sequence[str], room: Size) -> None:
        """Take at most a fifth of the room's height. `scores` may be empty."""
        theme, width, most = self.poller.theme(), room.width - 1, max(1, room.height // 5)
        names = [theme.named(label) for label in labels]
        scored = [
            (f"{clip(name, LONGEST_LABEL)} {score}", style)
            for (name, style), score in zip(names, scores, strict=False)
        ]
        self._rows = wrap(scored, width)
        if not scored or len(self._rows) > max(1, most // 2):
            self._rows = flow(names, width, most, theme.faint)
        # It never shrinks during a match, so that the pictures below it keep still.
        match = sorted(labels), room
        self._height = max(len(self._rows), self._height if match == self._match else 1)
        self._match, self.styles.height = match, self._height
        self.redraw()

    def _paint_rows(self, canvas: Canvas) -> None:
        for y, row in enumerate(self._rows):
            canvas.spans(1, y, row)
