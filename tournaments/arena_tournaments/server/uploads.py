"""Enters players' agents, uploaded or remote. Each call blocks, so it gets a thread."""

import logging
import threading
from pathlib import Path

from arena import limits
from arena.checks.agent import Verdict
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.errors import InputError
from arena.hosting.hosts import require_confinement
from arena.plans.conditions import Conditions
from arena_protocols.server_messages import Connect, Submit
from arena_tournaments.server.keys import Keyring
from arena_tournaments.server.upload_check import UploadCheck, check_conditions, check_upload
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store

CHECKS_AT_ONCE = 4
MOST_PARAMETERS = 4_096
MOST_STORED = 1_024 * limits.MIB
"""Of one player's uploads, which are all kept."""

log = logging.getLogger("arena.server")


def obstacle_to_uploads(terms: Conditions) -> str | None:
    """Why the server takes no uploads, if it takes none."""
    if terms.host not in ("auto", "confined"):
        return f"it runs with --host {terms.host}, which does not confine agents"
    try:
        require_confinement()
    except InputError:
        return "its machine cannot confine agents"
    return None


class Uploads:
    def __init__(self, folder: Path, terms: Conditions) -> None:
        self._folder, self._terms = folder, check_conditions(terms)
        self._obstacle = obstacle_to_uploads(terms)
        self._checks = threading.Semaphore(CHECKS_AT_ONCE)

    def submit(self, key: str, name: str, upload: Submit) -> tuple[Verdict, Entrant | None]:
        """Check an upload. If it passes, it is on disk before this returns."""
        if self._obstacle:
            raise InputError(
                f"this server takes no uploads: {self._obstacle}. Use `arena connect`."
            )
        if len(upload.parameters) > MOST_PARAMETERS:
            raise InputError(f"the parameters are over {MOST_PARAMETERS:,} bytes, the limit")
        with Reader(self._folder) as reader:
            if reader.submitted_bytes(name) + len(upload.packed) > MOST_STORED:
                raise InputError(f"your uploads are over {limits.in_mib(MOST_STORED)}, the limit")
        with self._checks:
            finding = check_upload(UploadCheck(self._terms, name, upload))
        if finding.entrant is None:
            log.info("%s's upload failed its check: %s", name, finding.verdict.failure)
            return finding.verdict, None
        with Keyring(self._folder) as keyring, Store(self._folder) as store:
            if not keyring.admits(key):
                raise InputError("this ticket has been revoked")
            source, parameters = finding.entrant.source, finding.entrant.parameters
            entrant = store.enter(name, source, parameters, finding.blobs)
        log.info("%s's upload has entered.", name)
        return finding.verdict, entrant

    def connect(self, name: str, request: Connect) -> tuple[Entrant, bool]:
        """The player's remote entrant, and whether it is new."""
        source = Source("remote", "", request.fingerprint, learner=request.learner)
        with Store(self._folder) as store:
            current = store.current(name)
            if current and current.source == source:
                return current, False
            if request.again:
                raise InputError("this agent has been replaced or withdrawn meanwhile")
            return store.enter(name, source, {}, {}), True
