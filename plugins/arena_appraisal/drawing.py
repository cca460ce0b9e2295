"""The match screen: the market now, balances, client shares, who buys from whom, and affinities."""

from collections.abc import Iterator

import numpy as np

from arena import View
from arena.arrays import Floats
from arena.scene import Line, Matrix, Scene, Series, Table, counted
from arena_appraisal.rules import MATRIX_SEATS

RECENT = 10
"""Trade is averaged over this many frames, so that the picture does not flicker."""

SMOOTHING = 5
"""Client shares are averaged over this many frames, in the table and in the plot alike."""

MOST_LINES = 8
"""A larger market plots only its leaders, and leaves affinities to the pages of notes."""

AFFINITIES = ("actual", "perceived")


def draw(view: View) -> Scene:
    balances = view.frames[-1].scores
    leaders = sorted(range(len(view.labels)), key=lambda seat: -balances[seat])
    shown = sorted(leaders[:MOST_LINES])
    shares, times = _client_shares(view), [frame.time for frame in view.frames]

    def plot(title: str, values: Floats, unit: str) -> Series:
        lines = [Line(view.labels[seat], times, values[:, seat].tolist(), seat) for seat in shown]
        if len(shown) < len(leaders):
            title += f" of the leading {len(shown)}"
        return Series(title, lines, "step", unit)

    return [
        _market(view, leaders, shares[-1].tolist()),
        plot("Balances", np.array([frame.scores for frame in view.frames]), ""),
        plot("Recent client shares", shares, "%"),
        *_trade(view),
        *_affinities(view),
    ]


def _client_shares(view: View) -> Floats:
    """Give the percentages by frame and seat."""
    totals = np.cumsum([frame.snapshot["clients"] for frame in view.frames], axis=0)
    clients = np.concatenate((totals[:SMOOTHING], totals[SMOOTHING:] - totals[:-SMOOTHING]))
    shares: Floats = 100 * clients / clients.sum(axis=1, keepdims=True)
    return shares


def _market(view: View, leaders: list[int], shares: list[float]) -> Table:
    now = view.frames[-1]
    errors, requests = now.snapshot.get("errors"), now.snapshot.get("requests")
    rows: list[list[str | float]] = [
        [
            view.labels[seat],
            f"{now.scores[seat]:,.0f}",
            f"{shares[seat]:2.0f}% " + "━" * round(10 * shares[seat] / max(shares)),
            f"{errors[seat]:.3f}" if errors else "",
            str(requests[seat]) if requests else "",
        ]
        for seat in leaders
    ]
    columns = ["entrant", "balance", "recent clients", "error", "asked"]
    if "holders" in now.snapshot:
        columns.append("names")
        holders = np.array(now.snapshot["holders"])
        for row, seat in zip(rows, leaders, strict=True):
            row.append(" ".join(map(str, np.flatnonzero(holders == seat))) or "away")
    return Table(f"The market after {counted(now.time, 'step')}", columns, rows, leaders)


def _trade(view: View) -> Iterator[Matrix]:
    seats = len(view.labels)
    if seats > MATRIX_SEATS:
        return
    recent = [frame.snapshot.get("bought") for frame in view.frames[-RECENT:]]
    steps = [bought for bought in recent if bought is not None]
    bought = np.mean(steps, axis=0).round(1) if steps else np.zeros((seats, seats))
    np.fill_diagonal(bought, np.nan)
    yield Matrix("Opinions: row buys from column", view.labels, view.labels, bought.tolist())


def _affinities(view: View) -> Iterator[Series]:
    """Draw Figure 4.20, for the first seat that notes both affinities for every seat."""
    seats = len(view.labels)
    if seats > MOST_LINES:
        return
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
                    for other in range(seats)
                    if other != seat
                ]
                yield Series(f"{view.labels[seat]}: {kind} affinity", lines, "step")
            return
