"""Who may do what on a server, and how much of it. Every transport calls this, from any thread."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Raw, structs

from arena import limits
from arena.checks.agent import Verdict
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.inputs.rules import public_rules
from arena.plans.conditions import Conditions
from arena_protocols import server_messages
from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import encode
from arena_tournaments.server.closing import spell_time
from arena_tournaments.server.keys import Holder, Keyring, public_key
from arena_tournaments.server.queries import ResultQueries
from arena_tournaments.server.rate_limit import TokenBucket
from arena_tournaments.server.storage import EVERYONE, ContestReader, Upload
from arena_tournaments.server.uploads import Uploads
from arena_tournaments.store.logs import Logs
from arena_tournaments.store.schema import SERVER_RESULTS

ENTRIES, ENTRY_SECONDS = 5, 10
"""A player may enter this many agents at once, and then one every so many seconds."""
REQUESTS = 500
"""For each ticket and second. A request costs 1, 2 more per millisecond and 1 more per 64 KiB."""
LONGEST_TRANSFER = timedelta(minutes=15)
"""An upload that takes longer to arrive counts as having begun this long before it was whole."""

BUSY = "this ticket is sending too many requests"
REVOKED = "this ticket has been revoked"


class RefusalError(InputError):
    """The server says no. If `later`, it may say yes after a wait."""

    def __init__(self, reason: str, later: bool = False) -> None:
        super().__init__(reason)
        self.later = later


@dataclass
class _Quota:
    """What one ticket is using."""

    requests: TokenBucket = field(default_factory=lambda: TokenBucket(2 * REQUESTS, REQUESTS))
    entries: TokenBucket = field(default_factory=lambda: TokenBucket(ENTRIES, 1 / ENTRY_SECONDS))
    entering: bool = False


def now() -> datetime:
    return datetime.now(UTC)


class Service:
    """A request starts with `sign_in` or `admit`, which give the `Holder` that the rest take.

    A refusal is an `InputError` or a `StoppedError`, with a message that the holder may read.
    Those two methods, `holder`, `require_player` and `is_busy` are quick. The others may block.
    """

    def __init__(self, folder: Path, terms: Conditions, keyring: Keyring) -> None:
        self.terms, self._folder, self._keyring = terms, folder, keyring
        self.on_entry: list[Callable[[Entrant], object]] = []
        """These are called with each agent that enters, in the thread that entered it."""
        self._uploads = Uploads(folder, terms)
        self._queries, self._querying = ResultQueries(folder / SERVER_RESULTS), threading.Lock()
        self._lock = threading.Lock()
        self._holders: dict[str, Holder] = {}
        self._quotas: dict[str, _Quota] = defaultdict(_Quota)

    @property
    def largest_message(self) -> int:
        """The most bytes that one ticket may have under way."""
        return max(limits.PRODUCT, self.terms.resources.submission) + limits.MIB

    def holders(self) -> dict[str, Holder]:
        """Those whose tickets work now, by public key."""
        with self._lock:
            if self._keyring.changed():
                self._holders = self._keyring.holders()
            return self._holders

    def holder(self, key: str) -> Holder:
        """The holder of a public key, who is not charged for a request."""
        if (holder := self.holders().get(key)) is None:
            raise RefusalError(REVOKED)
        return holder

    def sign_in(self, secret: bytes) -> Holder:
        """Count a request from whoever shows a ticket's secret key."""
        if (key := public_key(secret)) not in self.holders():
            raise RefusalError("this server does not accept this ticket. It may have been revoked.")
        return self.admit(key)

    def admit(self, key: str) -> Holder:
        """Count a request from a public key, which the transport has proved the sender to hold."""
        if self.is_busy(key):
            raise RefusalError(BUSY, later=True)
        self._charge(key, 1)
        return self.holder(key)

    def is_busy(self, key: str) -> bool:
        """Whether a ticket has used up its requests for now."""
        with self._lock:
            return bool(self._quotas[key].requests.wait())

    def require_player(self, holder: Holder) -> None:
        if holder.spectator:
            raise RefusalError("a spectator's ticket cannot enter an agent")

    def closes(self, holder: Holder | None = None) -> datetime | None:
        """When the contest closes for this holder, or else for all who have no extension."""
        with ContestReader(self._folder) as reader:
            return reader.closes(holder.name if holder else EVERYONE)

    def about(self, holder: Holder) -> server_messages.Contest:
        with self._metered(holder):
            terms, closes = self.terms, self.closes(holder)
        return server_messages.Contest(
            name=holder.name,
            spectator=holder.spectator,
            arena=terms.arena,
            version=terms.version,
            rules=public_rules(terms.playable_arena(), terms.rules),
            limits=structs.asdict(terms.limits),
            resources=structs.asdict(terms.resources),
            closes=closes.isoformat() if closes else None,
        )

    def submit(
        self,
        holder: Holder,
        reference: str,
        parameters: dict[str, Any] | Raw,
        packed: bytes,
        began: datetime | None = None,
    ) -> Verdict:
        """Check an upload, keep it with its verdict, and enter it if it passes.

        `began` is when its first bytes arrived. That decides whether it is in time.
        """
        began = max(began or now(), now() - LONGEST_TRANSFER)
        encoded = parameters if isinstance(parameters, Raw) else Raw(encode(parameters))
        with self._entering(holder) as quota:
            self._require_open(holder, began)
            self._spend_entry(quota)
            upload = server_messages.Submit(VERSION, reference, encoded, packed)
            verdict, entrant = self._uploads.submit(holder, upload, began)
            if entrant:
                self._announce(entrant)
        return verdict

    def connect(self, holder: Holder, request: server_messages.Connect) -> Entrant:
        """Give the player's remote entrant. One that has entered may play on after the close."""
        with self._entering(holder) as quota:
            self._charge(holder.key, REQUESTS / 10)
            if entrant := self._uploads.connected(holder.name, request):
                return entrant
            if request.again:
                raise RefusalError("this agent has been replaced or withdrawn meanwhile")
            self._require_open(holder, now())
            self._spend_entry(quota)
            self._announce(entrant := self._uploads.connect(holder.name, request))
        return entrant

    def uploads(self, holder: Holder) -> list[Upload]:
        """The holder's own uploads, oldest first."""
        with self._metered(holder), ContestReader(self._folder) as reader:
            return reader.uploads(self._own_name(holder, "uploads"))

    def logs(self, holder: Holder, everything: bool = False) -> list[Logs]:
        """The logs of the holder's own agents."""
        with self._metered(holder):
            return self._queries.logs(self._own_name(holder, "logs"), everything)

    def read(self, holder: Holder, request: server_messages.Reading) -> Raw:
        """Give the encoded answer to any request of the protocol that changes nothing."""
        answer: object
        match request:
            case server_messages.About():
                answer = self.about(holder)
            case server_messages.GetUploads():
                answer = self.uploads(holder)
            case server_messages.GetTranscript():
                with self._metered(holder):
                    name = self._own_name(holder, "transcripts")
                    answer = self._queries.transcript(name, request.match)
            case server_messages.GetLogs():
                self._own_name(holder, "logs", request.entrant)
                answer = self.logs(holder, request.everything)
            case _:
                with self._querying, self._metered(holder):
                    own = None if holder.spectator else holder.name
                    answer = self._queries.answer(own, request)
        with self._metered(holder):
            encoded = encode(answer)
        self._charge(holder.key, len(encoded) / 65_536)
        return Raw(encoded)

    def _own_name(self, holder: Holder, what: str, asked: str | None = None) -> str:
        if holder.spectator or asked not in (None, holder.name):
            raise RefusalError(f"a ticket shows only the {what} of its own agent")
        return holder.name

    def _require_open(self, holder: Holder, moment: datetime) -> None:
        if (closes := self.closes(holder)) and moment > closes:
            raise RefusalError(
                f"the contest closed at {spell_time(closes)}. Your ticket still shows the "
                "standings and your logs."
            )

    @contextmanager
    def _entering(self, holder: Holder) -> Iterator[_Quota]:
        """A ticket enters one agent at a time."""
        self.require_player(holder)
        with self._lock:
            quota = self._quotas[holder.key]
            if quota.entering:
                raise RefusalError("this ticket's last upload is still being checked", later=True)
            quota.entering = True
        try:
            yield quota
        finally:
            quota.entering = False

    def _spend_entry(self, quota: _Quota) -> None:
        if seconds := quota.entries.wait():
            raise RefusalError(f"too many new agents. Try again in {seconds} s.", later=True)
        quota.entries.spend(1)

    def _announce(self, entrant: Entrant) -> None:
        for listener in self.on_entry:
            listener(entrant)

    def _charge(self, key: str, cost: float) -> None:
        with self._lock:
            self._quotas[key].requests.spend(cost)

    @contextmanager
    def _metered(self, holder: Holder) -> Iterator[None]:
        """Charge the holder for this thread's time."""
        began = time.thread_time()
        try:
            yield
        finally:
            self._charge(holder.key, 2000 * (time.thread_time() - began))
