"""The match screen: the market now, balances, client shares, who buys from whom, and affinities."""

from collections.abc import Iterator

import numpy as np

from arena import View
from arena.scene import Line, Matrix, Scene, Series, Table
from arena_appraisal.rules import MATRIX_SEATS

RECENT = 10
"""Frames over which trade is averaged, so that the picture does not flicker."""

SMOOTHING = 5
"""Frames over which client shares are averaged, for the same reason."""

MOST_LINES = 8
AFFINITIES = ("actual", "perceived")


def draw(view: View) -> Scene:
    balances = view.frames[-1].scores
    leaders = sorted(range(len(view.labels)), key=lambda seat: -balances[seat])
    shown = sorted(leaders[:MOST_LINES])
    return [
        _market(view, leaders),
        _balances(view, shown),
        _shares(view, shown),
        *_trade(view),
        *_affinities(view, shown),
    ]


def _market(view: View, leaders: list[int]) -> Table:
    now = view.frames[-1]
    clients = now.snapshot["clients"]
    errors, requests = now.snapshot.get("errors"), now.snapshot.get("requests")
    rows: list[list[str | float]] = [
        [
            view.labels[seat],
            f"{now.scores[seat]:,.0f}",
            f"{clients[seat] / sum(clients):.0%} " + "━" * round(10 * clients[seat] / max(clients)),
            f"{errors[seat]:.3g}" if errors else "",
            str(requests[seat]) if requests else "",
        ]
        for seat in leaders
    ]
    columns = ["entrant", "balance", "clients", "error", "asked"]
    if "holders" in now.snapshot:
        columns.append("names")
        holders = np.array(now.snapshot["holders"])
        for row, seat in zip(rows, leaders, strict=True):
            row.append(" ".join(map(str, np.flatnonzero(holders == seat))) or "away")
    return Table(f"The market after {now.time} steps", columns, rows, leaders)


def _balances(view: View, shown: list[int]) -> Series:
    times = [frame.time for frame in view.frames]
    lines = [
        Line(view.labels[seat], times, [frame.scores[seat] for frame in view.frames], seat)
        for seat in shown
    ]
    return Series("Balances", lines, "step")


def _shares(view: View, shown: list[int]) -> Series:
    times = [frame.time for frame in view.frames]
    totals = np.cumsum([frame.snapshot["clients"] for frame in view.frames], axis=0)
    clients = np.concatenate((totals[:SMOOTHING], totals[SMOOTHING:] - totals[:-SMOOTHING]))
    shares = 100 * clients / clients.sum(axis=1, keepdims=True)
    lines = [Line(view.labels[seat], times, shares[:, seat].tolist(), seat) for seat in shown]
    return Series("Client shares", lines, "step", "%")


def _trade(view: View) -> Iterator[Matrix]:
    seats = len(view.labels)
    if seats > MATRIX_SEATS:
        return
    recent = [frame.snapshot.get("bought") for frame in view.frames[-RECENT:]]
    steps = [bought for bought in recent if bought is not None]
    bought = np.mean(steps, axis=0).round(1) if steps else np.zeros((seats, seats))
    np.fill_diagonal(bought, np.nan)
    yield Matrix("Opinions: row buys from column", view.labels, view.labels, bought.tolist())


def _affinities(view: View, shown: list[int]) -> Iterator[Series]:
    """Figure 4.20, for the first seat that notes both affinities for every seat."""
    seats = len(view.labels)
    for seat, notes in enumerate(view.notes):
        if all(
            notes.get(kind) and all(np.shape(note.value) == (seats,) for note in notes[kind])
            for kind in AFFINITIES
        ):
            for kind in AFFINITIES:
                times = [note.time for note in notes[kind]]
                values = np.array([note.value for note in notes[kind]])
                lines = [
                    Line(view.labels[other], times, values[:, other].tolist(), other)
                    for other in shown
                    if other != seat
                ]
                yield Series(f"{view.labels[seat]}: {kind} affinity", lines, "step")
            return
