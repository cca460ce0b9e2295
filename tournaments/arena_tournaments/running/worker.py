"""A worker process, and the messages between it and its pool."""

import os
import socket
import sys
import time
import traceback
from contextlib import closing, suppress

from msgspec import Struct

from arena.catalogue.unpackaged import load_stored_code
from arena.entrants.source import Blobs
from arena.errors import InputError, StoppedError
from arena.hosting.hosts import Hosts
from arena.hosting.process.spawn import die_with_parent
from arena.match.perform import perform
from arena.match.practice import Remote
from arena.match.under_way import Watch
from arena.plans.plan import Plan
from arena.records.results import Record
from arena_protocols.codec import Decoder
from arena_protocols.framing import Channel
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.live.writer import LiveWriter

BATCH_SECONDS = 0.05
"""Short plans travel in batches of about this length, which hides the cost of a round trip."""


class Batch(Struct):
    """Plans, with the blobs that the worker lacks. `fresh` makes it drop those that it has."""

    plans: list[Plan]
    blobs: Blobs
    fresh: bool
    remote: list[int] = []
    """The remote seats of its one plan. The worker asks for their streams, which then follow."""
    live: LiveFolder | None = None
    """Where it shows its matches while they are played."""


class Report(Struct):
    """Records. A `last` report ends the batch, and the plans without a record are handed back."""

    records: list[Record]
    last: bool = True
    seconds: float = 0.0
    error: str | None = None
    """The message of an exception that ended the work."""
    bad_input: bool = False
    """Whether that exception was an `InputError`."""

    def next_size(self, size: int, seconds: float) -> int:
        """How many such plans take `seconds`, but at most twice the `size` of the last batch."""
        return max(1, min(int(len(self.records) * seconds / max(self.seconds, 1e-6)), 2 * size))

    def check(self) -> None:
        """Raise that exception."""
        if self.error is not None:
            raise InputError(self.error) if self.bad_input else StoppedError(self.error)


def main(connection: socket.socket, parent: str, *trusted: str) -> None:
    """Carry out batches until the pool closes the socket."""
    die_with_parent(int(parent))
    channel, decode_batch = Channel(connection), Decoder(Batch)
    blobs: Blobs = {}
    with (
        Hosts(trusted) as hosts,
        closing(LiveWriter()) as live,
        suppress(EOFError, ConnectionError),
    ):
        while True:
            batch = decode_batch(channel.receive())
            blobs = batch.blobs if batch.fresh else blobs | batch.blobs
            streams = _receive_streams(batch.remote, channel)
            report = _carry_out(
                batch.plans, hosts, blobs, channel, streams, live.watcher(batch.live)
            )
            for stream in streams.values():
                stream.close()
            channel.send(report)
    sys.stdout.flush()
    os._exit(0)  # there is nothing more to tidy, and the pool is waiting


def _receive_streams(seats: list[int], channel: Channel) -> dict[int, socket.socket]:
    """They wait until asked for, since an ordinary read would lose them."""
    if seats:
        channel.send(None)
    return {
        seat: socket.socket(fileno=socket.recv_fds(channel.socket, 1, 1)[1][0]) for seat in seats
    }


def _carry_out(
    plans: list[Plan],
    hosts: Hosts,
    blobs: Blobs,
    channel: Channel,
    remote: Remote,
    watch: Watch | None,
) -> Report:
    def progress(so_far: Record) -> None:
        channel.send(Report([so_far], False))

    report, began = Report([]), time.perf_counter()
    for plan in plans:
        try:
            if plan.conditions.code:  # no plan is made for an arena that the user has not loaded
                load_stored_code(plan.conditions.code, blobs.__getitem__)
            record = perform(plan, hosts, blobs.__getitem__, progress, remote, watch)
        except Exception as error:
            expected = isinstance(error, InputError | StoppedError)
            report.error = str(error) if expected else traceback.format_exc()
            report.bad_input = isinstance(error, InputError)
            break
        report.records.append(record)
        report.seconds = time.perf_counter() - began
        if report.seconds > 2 * BATCH_SECONDS:
            break
    return report
