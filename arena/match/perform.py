"""Carrying out a plan of either kind. A local pool, a cluster and the server all start here."""

from collections.abc import Callable

from arena.entrants.source import Fetch
from arena.hosting.hosts import Hosts
from arena.hosting.process.fork_client import ForkServerLostError
from arena.match.play import play
from arena.match.practice import Remote, practise
from arena.plans.plan import MatchPlan, Plan
from arena.records.results import PracticeRecord, Record

ATTEMPTS = 3


def perform(
    plan: Plan,
    hosts: Hosts,
    fetch: Fetch,
    progress: Callable[[PracticeRecord], None] = lambda record: None,
    remote: Remote | None = None,
) -> Record:
    """Play or practise. Local work starts again if the host's template process is killed."""
    attempts = 1 if remote else ATTEMPTS
    while True:
        try:
            if isinstance(plan, MatchPlan):
                return play(plan, hosts, fetch, remote)
            return practise(plan, hosts, fetch, progress, remote)
        except ForkServerLostError:
            if not (attempts := attempts - 1):
                raise
