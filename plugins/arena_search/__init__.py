"""Agents that search, in any arena that has a forward model."""

from arena import AgentEntry, hookimpl


@hookimpl
def arena_agents() -> list[AgentEntry]:
    summary = "Monte Carlo tree search on the arena's forward model"
    return [AgentEntry(None, "mcts", "arena_search.mcts:Mcts", summary, needs="forward model")]
