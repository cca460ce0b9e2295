"""Enters players' agents, uploaded or remote. The service has decided that they may."""

import logging
import threading
from datetime import datetime
from pathlib import Path

from arena import limits
from arena.checks.agent import Verdict
from arena.entrants.entrant import Entrant
from arena.entrants.source import Blobs, Source
from arena.entrants.submission import unpack, write_files
from arena.errors import InputError, unknown
from arena.hosting.hosts import require_confinement
from arena.plans.conditions import Conditions
from arena_protocols.server_messages import Connect, Submit
from arena_tournaments.course.folders import new_folder
from arena_tournaments.formats.ladder import LADDERS
from arena_tournaments.formats.seating import seat_range, usual_seats
from arena_tournaments.server.keys import Holder, Keyring
from arena_tournaments.server.storage import ContestReader, ContestStore, Upload
from arena_tournaments.server.upload_check import UploadCheck, check_conditions, check_upload

CHECKS_AT_ONCE = 4
MOST_PARAMETERS = 4_096
MOST_STORED = 1_024 * limits.MIB
"""The most that one player may upload in all, since every upload is kept."""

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


def read_uploads(folder: Path, player: str | None = None) -> list[Upload]:
    """Give the organiser every upload, or one player's."""
    with ContestReader(folder) as reader:
        if reader.settings().kind != "server":
            raise InputError(f"{folder} holds a tournament, and only a server takes uploads")
        everything = reader.uploads()
    if player is not None and player not in (players := {each.player for each in everything}):
        raise unknown("player with an upload", player, players)
    return [each for each in everything if player in (None, each.player)]


def write_upload(folder: Path, upload: Upload, target: Path) -> None:
    """Write an upload's files to a new folder. Nothing is run."""
    if not upload.content:
        raise InputError(f"that upload could not be unpacked: {upload.verdict.failure}")
    with ContestReader(folder) as reader, new_folder(target) as draft:
        write_files(unpack(reader.blob(upload.content)), draft)


class Uploads:
    def __init__(self, folder: Path, terms: Conditions) -> None:
        self._folder, self._terms = folder, check_conditions(terms)
        self._obstacle = obstacle_to_uploads(terms)
        self._checks = threading.Semaphore(CHECKS_AT_ONCE)

    def submit(
        self, holder: Holder, sent: Submit, began: datetime
    ) -> tuple[Verdict, Entrant | None]:
        """Check an upload, and enter it if it passes. It is on disk before this returns."""
        name = holder.name
        self._refuse_beyond_limits(name, sent)
        upload = Upload(0, name, began, sent.reference, "", Verdict([]))
        try:
            with self._checks:
                checked = check_upload(UploadCheck(self._terms, name, sent, self._seats(name)))
        except InputError as error:
            upload.verdict = Verdict([], str(error))
            self._keep(holder, upload, {}, None)
            raise
        upload.verdict, source = checked.verdict, checked.entrant.source
        upload.reference, upload.content = source.reference, source.content
        passed = None if checked.verdict.failure else checked.entrant
        return checked.verdict, self._keep(holder, upload, checked.blobs, passed)

    def connected(self, name: str, request: Connect) -> Entrant | None:
        """Give the player's entrant, if it is this very remote agent."""
        with ContestReader(self._folder) as reader:
            current = reader.current(name)
        return current if current and current.source == _remote_source(request) else None

    def connect(self, name: str, request: Connect) -> Entrant:
        """Enter a new remote agent."""
        with ContestStore(self._folder) as store:
            return store.enter(name, _remote_source(request), {}, {})

    def _refuse_beyond_limits(self, name: str, sent: Submit) -> None:
        if self._obstacle:
            raise InputError(
                f"this server takes no uploads: {self._obstacle}. Use `arena connect`."
            )
        if len(sent.parameters) > MOST_PARAMETERS:
            raise InputError(f"the parameters are over {MOST_PARAMETERS:,} bytes, the limit")
        with ContestReader(self._folder) as reader:
            if reader.uploaded_bytes(name) + len(sent.packed) > MOST_STORED:
                raise InputError(f"your uploads are over {limits.in_mib(MOST_STORED)}, the limit")

    def _seats(self, name: str) -> int:
        """Give the seats that a match will have once every invited player has entered."""
        with ContestReader(self._folder) as reader, Keyring(self._folder) as keyring:
            settings = reader.settings()
            players = {each.name for each in keyring.holders().values() if not each.spectator}
        fewest, most = seat_range(settings)
        if settings.format == LADDERS["solo"]:
            return settings.seats or fewest
        everyone = players | {name} | {each.label for each in settings.entrants}
        return usual_seats(settings, fewest, most, len(everyone))

    def _keep(
        self, holder: Holder, upload: Upload, blobs: Blobs, entrant: Entrant | None
    ) -> Entrant | None:
        with Keyring(self._folder) as keyring, ContestStore(self._folder) as store:
            if not keyring.admits(holder.key):
                raise InputError("this ticket has been revoked")
            entrant = store.add_upload(upload, blobs, entrant)
        if entrant:
            log.info("%s's upload has entered.", holder.name)
        else:
            log.info("%s's upload failed its check: %s", holder.name, upload.verdict.failure)
        return entrant


def _remote_source(request: Connect) -> Source:
    return Source("remote", "", request.fingerprint, learner=request.learner)
