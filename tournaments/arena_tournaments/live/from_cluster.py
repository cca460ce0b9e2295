"""Bringing a match under way from a Dask cluster to the folder beside the results.

Each Dask worker has a live folder of its own. The runner copies one match at a time, so what it
carries does not grow with the cluster.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena_tournaments.live.folder import LiveFolder

FOLLOWING_SECONDS = 0.15
SEARCHING_SECONDS = 0.5
"""The pause while no match is followed, and so every worker is asked."""


@contextmanager
def relaying(client: Any, live: LiveFolder | None) -> Iterator[str | None]:
    """Give a token for `folder_on_worker`, which keeps apart the runs that share a cluster."""
    if live is None:
        yield None
        return
    token, stop = secrets.token_hex(8), threading.Event()
    thread = threading.Thread(target=_relay, args=(client, token, live, stop), daemon=True)
    thread.start()
    try:
        yield token
    finally:
        stop.set()
        thread.join(1)


def folder_on_worker(token: str, dask_worker: Any = None) -> LiveFolder:
    """A run's live folder on the Dask worker where this is called."""
    from distributed import get_worker

    return LiveFolder(str(Path((dask_worker or get_worker()).local_directory, f"live-{token}")))


def _read(token: str, following: str | None, dask_worker: Any) -> tuple[str, bytes] | None:
    return folder_on_worker(token, dask_worker).read(following)


def _relay(client: Any, token: str, live: LiveFolder, stop: threading.Event) -> None:
    workers, following = None, None
    while not stop.wait(FOLLOWING_SECONDS if following else SEARCHING_SECONDS):
        try:
            answers = client.run(_read, token, following, workers=workers, on_error="ignore")
        except Exception:  # a cluster that is lost is for the run itself to report
            answers = {}
        found = next(((worker, *file) for worker, file in answers.items() if file), None)
        if following and (found is None or found[1] != following):
            live.remove(following)
        workers, following = None, None
        if found:
            worker, following, encoded = found
            workers = [worker]
            live.write(following, encoded)
    if following:
        live.remove(following)
