"""Printing. Everything passes through here, so that nobody's text acts on the terminal."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from msgspec import json

from arena.text import printable


def say(text: str) -> None:
    """Print to standard output."""
    click.echo(printable(text, keep="\n\t"))


def remark(text: str) -> None:
    """Print to standard error."""
    click.echo(printable(text, keep="\n\t"), err=True)


def print_json(document: object) -> None:
    click.echo(json.encode(document))


def command(*words: object) -> str:
    """An `arena` command that can be pasted into a shell."""
    texts = list(map(str, words))
    if any(text.startswith("-") for text in texts):  # a label may start like an option
        texts.insert(1, "--")
    return shlex.join(["arena", *texts])


@contextmanager
def progress_bar(moving: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each stage, with the time left, on standard error."""
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[note]}"),
        console=Console(stderr=True),
        auto_refresh=moving,
        refresh_per_second=4,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not moving,
    )
    tasks: dict[str, progress.TaskID] = {}

    def update(stage: str, done: int, planned: int) -> None:
        if stage not in tasks:
            for task in bars.tasks:  # such as a practice in which nobody was a learner
                bars.update(task.id, visible=(task.elapsed or 0) > 2)
            tasks[stage] = bars.add_task(stage, total=planned, completed=done, note="left")
        note = "left" if done < planned else ""
        bars.update(tasks[stage], completed=done, total=planned, note=note)

    with bars:
        yield update
