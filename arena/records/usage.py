"""Summing up and wording what agents have used."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from arena import limits
from arena.records.results import Usage

if TYPE_CHECKING:
    from arena.definition import TimeLimits


def combined_usage(usages: Iterable[Usage | None]) -> Usage | None:
    """The usage of several matches: the mean of all moves, all the CPU time, and the peaks."""
    known = [usage for usage in usages if usage]
    if not known:
        return None
    moves = sum(usage.moves for usage in known)
    cpu = [usage.cpu for usage in known if usage.cpu is not None]
    return Usage(
        moves,
        sum(usage.moves * usage.mean_move for usage in known) / max(moves, 1),
        max(usage.longest_move for usage in known),
        sum(cpu) if cpu else None,
        max((usage.memory for usage in known if usage.memory is not None), default=None),
    )


def describe_usage(
    usages: Iterable[Usage | None],
    times: TimeLimits | None = None,
    resources: limits.Resources | None = None,
) -> str:
    """One line on these matches, beside any limits that are given. Inline agents give no text."""
    usage = combined_usage(usages)
    if usage is None:
        return ""
    parts = []
    if usage.moves:
        allowed = f" of {times.move:g} s" if times else ""
        parts.append(f"mean move {in_seconds(usage.mean_move)}")
        parts.append(f"longest {in_seconds(usage.longest_move)}{allowed}")
    if usage.cpu is not None:
        parts.append(f"CPU time {in_seconds(usage.cpu)}")
    if usage.memory is not None:
        allowed = f" of {limits.in_mib(resources.memory)}" if resources else ""
        parts.append(f"peak memory {limits.in_mib(usage.memory)}{allowed}")
    return ", ".join(parts)


def in_seconds(seconds: float) -> str:
    """A time in the unit that suits it."""
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 0.0009995 else f"{seconds * 1e6:.0f} µs"
