"""The check of one upload, in a process of its own. The agent runs only in confinement."""

import os
import socket
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from arena.checks.agent import Verdict, check_entrant
from arena.entrants.entrant import Entrant
from arena.entrants.learners import may_learn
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


class CheckedUpload(Struct):
    """The verdict, with what enters if it holds no failure."""

    verdict: Verdict
    entrant: Entrant | None = None
    blobs: Blobs = {}


def check_conditions(contest: Conditions) -> Conditions:
    """A brief game under the contest's public rules and the arena's default hidden ones.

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
    """Start an examiner, and wait for it."""
    process, connection = spawn(__name__, os.environ, str(os.getpid()))
    with process, connection:
        channel = Channel(connection)
        try:
            channel.send(check)
            finding: CheckedUpload | str = Decoder(CheckedUpload | str)(channel.receive())
        except (EOFError, OSError):
            raise StoppedError("the check broke down on the server. Try again.") from None
    if isinstance(finding, str):
        raise StoppedError(finding)
    return finding


def main(connection: socket.socket, parent: str) -> None:
    die_with_parent(int(parent))
    channel = Channel(connection)
    check = Decoder(UploadCheck)(channel.receive())
    try:
        channel.send(_examine(check))
    except (InputError, StoppedError, ProtocolError) as error:
        channel.send(str(error))
    os._exit(0)  # there is nothing more to tidy, and the player is waiting


def _examine(check: UploadCheck) -> CheckedUpload:
    upload, size = check.upload, check.terms.resources.submission
    if not (files := unpack(upload.packed, size)):
        raise InputError("the submission holds no files")
    with size_limit(size):
        content, packed = pack("the submission", files)
    parameters = convert(decode(upload.parameters), dict[str, Any], "parameter")
    # Whatever the upload says, it is a submission, which `auto` always confines.
    source = Source("submission", upload.reference, content, learner=may_learn(files))
    entrant = Entrant(0, check.label, source, parameters)
    blobs = {content: packed}
    with Hosts() as hosts:
        hosts.admit(check.terms, [entrant], blobs.__getitem__)
        verdict = check_entrant(check.terms, entrant, hosts, blobs)
    return CheckedUpload(verdict) if verdict.failure else CheckedUpload(verdict, entrant, blobs)
