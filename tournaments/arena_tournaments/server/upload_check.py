"""The check of one upload, in a process of its own. The agent runs only in confinement."""

import os
import socket
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from arena.checks.agent import Verdict, check_entrant
from arena.entrants.entrant import Entrant
from arena.entrants.learners import may_learn
from arena.entrants.main_file import find_main
from arena.entrants.source import Blobs, Source
from arena.entrants.submission import pack, size_limit, unpack
from arena.errors import InputError, StoppedError
from arena.hosting.hosts import Hosts
from arena.hosting.process.spawn import die_with_parent, spawn
from arena.inputs.convert import convert
from arena.inputs.rules import public_rules, resolve_rules
from arena.plans.conditions import Conditions
from arena_protocols.codec import Decoder, ProtocolError, decode
from arena_protocols.framing import Channel
from arena_protocols.server_messages import Submit


class UploadCheck(Struct):
    terms: Conditions
    label: str
    upload: Submit
    seats: int | None = None


class _Untried(Struct, tag=True):
    """Why there is no verdict, and whether the upload is to blame."""

    reason: str
    bad_input: bool


class CheckedUpload(Struct, tag=True):
    """The verdict, with the entrant and its files."""

    verdict: Verdict
    entrant: Entrant
    blobs: Blobs


def check_conditions(contest: Conditions) -> Conditions:
    """Give a brief game under the contest's public rules and the arena's default hidden ones.

    The verdict carries the agent's output, so the check must hold nothing that is secret.
    """
    arena = contest.playable_arena()
    public = public_rules(arena, contest.rules)
    rules = resolve_rules(arena, brief=True)
    for values in (public, public | dict(arena.brief)):
        with suppress(InputError):  # they may not fit together with the defaults
            rules = resolve_rules(arena, values)
    return structs.replace(contest, rules=rules, host="auto")


def check_upload(check: UploadCheck) -> CheckedUpload:
    """Check an upload in a new process. `InputError` means that it could not be tried."""
    process, connection = spawn(__name__, os.environ, str(os.getpid()))
    with process, connection:
        channel = Channel(connection)
        try:
            channel.send(check)
            outcome: CheckedUpload | _Untried = Decoder(CheckedUpload | _Untried)(channel.receive())
        except (EOFError, OSError):
            raise StoppedError("the check broke down on the server. Try again.") from None
    if isinstance(outcome, _Untried):
        raise (InputError if outcome.bad_input else StoppedError)(outcome.reason)
    return outcome


def main(connection: socket.socket, parent: str) -> None:
    die_with_parent(int(parent))
    channel = Channel(connection)
    check = Decoder(UploadCheck)(channel.receive())
    try:
        channel.send(_check(check))
    except (InputError, StoppedError, ProtocolError) as error:
        channel.send(_Untried(str(error), not isinstance(error, StoppedError)))
    os._exit(0)  # there is nothing more to tidy, and the player is waiting


def _check(check: UploadCheck) -> CheckedUpload:
    upload, size = check.upload, check.terms.resources.submission
    if not (files := unpack(upload.packed, size)):
        raise InputError("the submission holds no files")
    reference = upload.reference
    with size_limit(size):
        if ":" not in reference:  # it only names files that a browser sent as they were
            main_file, files = find_main(reference, files)
            reference = f"{main_file}:"
        content, packed = pack("the submission", files)
    parameters = convert(decode(upload.parameters), dict[str, Any], "parameter")
    # Whatever the upload says, it is a submission, which `auto` always confines.
    source = Source("submission", reference, content, learner=may_learn(files))
    entrant = Entrant(0, check.label, source, parameters)
    blobs = {content: packed}
    with Hosts() as hosts:
        try:
            hosts.admit(check.terms, [entrant], blobs.__getitem__)
        except InputError as error:
            return CheckedUpload(Verdict([], str(error)), entrant, blobs)
        verdict = check_entrant(check.terms, entrant, hosts, blobs, check.seats)
    return CheckedUpload(verdict, entrant, blobs)
