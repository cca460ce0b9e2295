"""The keys that work now. Textual's own footer would double the time that a new screen takes."""

from textual import events

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.render.canvas import PLAIN, Canvas


class Footer(CanvasView):
    """A click on a key presses it."""

    def __init__(self, poller: FeedPoller) -> None:
        super().__init__(poller, self._paint_keys, "footer", band=True)
        self._ends: dict[str, int] = {}

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _paint_keys(self, canvas: Canvas) -> None:
        shown = {
            each.binding.action: each.binding
            for each in self.screen.active_bindings.values()
            if each.binding.show and each.enabled
        }
        labels = {
            binding.key: (self.app.get_key_display(binding), f" {binding.description}")
            for binding in shown.values()
        }
        length = sum(len(key + use) for key, use in labels.values())
        gap = max(1, min(3, (canvas.width - 1 - length) // max(len(labels) - 1, 1)))
        x, self._ends = 1, {}
        for name, (key, use) in labels.items():
            x = canvas.spans(x, 0, [(key, self.poller.theme().accent), (use, PLAIN)]) + gap
            self._ends[name] = x

    def on_click(self, event: events.Click) -> None:
        if key := next((key for key, end in self._ends.items() if event.x < end), None):
            self.app.simulate_key(key)
