"""A scene on the screen: its parts tiled over pages, or one at a time."""

from textual import events

from arena.scene import Part, Scene
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.render.canvas import Canvas, width_of
from arena_tui.render.layout import Box, Need, Size, need_of, pages
from arena_tui.render.scene import picture
from arena_tui.render.theme import CellStyle


class SceneView(CanvasView):
    """A click on a part enlarges it, and another brings the others back."""

    def __init__(self, poller: FeedPoller, id: str, single_page: bool = False) -> None:
        """With `single_page`, the parts that do not fit on the first page are left out."""
        super().__init__(poller, self._paint_scene, id)
        self._single_page = single_page
        self.scene: Scene = []
        self.seats: list[str] = []
        self.empty = "No match has finished yet."
        self.zoomed = False
        self._main = self._chosen = 0
        self._needs: dict[tuple[int, type, Size], Need] = {}
        self._pages: list[dict[int, Box]] = []
        self._drawn: dict[Box, tuple[Part, object, Canvas]] = {}

    def show(self, scene: Scene, main: int | None = None, seats: list[str] | None = None) -> None:
        """The first `main` parts get pages of their own."""
        if (seats or []) != self.seats or main is None:
            self._needs.clear()
        self.scene, self.seats = scene, seats or []
        self._main = len(scene) if main is None else main
        self.redraw()

    def turn(self, step: int) -> None:
        if self._pages:
            self._chosen = min(self._pages[(self._page + step) % len(self._pages)])
            self.redraw()

    def zoom(self) -> None:
        self.zoomed = not self.zoomed
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        for place, (x, y, width, height) in (
            self._pages[self._page] if self._pages else {}
        ).items():
            if x <= event.x < x + width and y <= event.y < y + height:
                self._chosen = place
                self.zoom()

    @property
    def _page(self) -> int:
        return next((n for n, boxes in enumerate(self._pages) if self._chosen in boxes), 0)

    def _paint_scene(self, canvas: Canvas) -> None:
        theme, size = self.poller.theme(self.seats), (canvas.width, canvas.height)
        if not self.scene:
            self._pages = []
            canvas.centre(canvas.width // 2, canvas.height // 2, self.empty, theme.faint)
            return
        if self.zoomed:
            self._pages = [{place: Box(0, 0, *size)} for place in range(len(self.scene))]
        else:
            self._pages = pages(tuple(map(self._need, range(len(self.scene)))), size, self._main)
        look = theme.palette, self.seats, self.poller.state.labels
        before, self._drawn = self._drawn, {}
        for place, box in self._pages[self._page].items():
            part, old = self.scene[place], before.get(box)
            if old is None or old[0] is not part or old[1] != look:
                old = part, look, picture(part, box.width, box.height, theme)
            self._drawn[box] = old
            canvas.paste(box.x, box.y, old[2])
        if len(self._pages) > 1 and not self._single_page:
            self._paint_page_number(canvas, theme.faint)

    def _paint_page_number(self, canvas: Canvas, style: CellStyle) -> None:
        """Write it in the frame at the top right, and briefly if the title there needs the room."""
        boxes = self._pages[self._page]
        place = max(boxes, key=lambda place: (-boxes[place].y, boxes[place].x))
        text = f" page {self._page + 1}/{len(self._pages)} "
        room = boxes[place].width - 5 - width_of(self.scene[place].title)
        if len(text) > room:
            text = text.removeprefix(" page")
        if len(text) > room:
            text = f"…{text}"
        canvas.right(canvas.width - 2, 0, text, style)

    def _need(self, place: int) -> Need:
        """A part's need never shrinks, so that the tiles do not jump about as the frames pass."""
        part = self.scene[place]
        key = place, type(part), self.size
        known = self._needs.get(key)
        if known is None or (self._pages and place in self._pages[self._page]):
            need = need_of(part, self.size)
            if known is None or need.least[0] > known.least[0] or need.most[1] > known.most[1]:
                known = self._needs[key] = need
        return known
