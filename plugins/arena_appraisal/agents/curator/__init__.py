"""The champion: a careful buyer, and a seller that looks better than it is."""

from arena_appraisal.agents.curator.agent import Curator

__all__ = ["Curator"]
