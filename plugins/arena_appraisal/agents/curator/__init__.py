"""The champion: a careful buyer, and a seller that spends just enough to be chosen."""

from arena_appraisal.agents.curator.agent import Curator

__all__ = ["Curator"]
