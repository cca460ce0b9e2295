"""All that a format makes of the scores. Every table, plot, export and page comes from this."""

from dataclasses import dataclass, field
from typing import Any

from arena.arrays import Floats
from arena.scene import Scene
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.scores import SCREENING, Scores, count_matches
from arena_tournaments.ranking.standings import Provisional, Standing


@dataclass
class Ranking:
    standings: list[Standing]
    pairwise: Pairwise
    counted: Scores
    """The rows that the standings rest on, each with the score that it counts as."""
    remarks: list[str] = field(default_factory=list)
    """Sentences that a reader of the standings should see beside them."""
    verdict: list[str] = field(default_factory=list)
    """Sentences that take the place of ranks and intervals, where those would mislead."""
    scene: Scene = field(default_factory=list)
    """The format's own tables and plots."""
    scene_only: bool = False
    """Whether the scene says it all, so that a command prints it in place of the standings."""
    details: dict[str, Any] = field(default_factory=dict)
    """Further keys for `--json`."""
    measure: tuple[str, dict[str, float]] | None = None
    """What a sweep should plot in place of the scores: its name, and its values by label."""
    outcomes: dict[str, str] = field(default_factory=dict)
    """A word on how it ended for each label, for a sweep's table."""
    provisional: list[Provisional] = field(default_factory=list)
    """A ladder's entrants that have no rank yet."""
    numbers: dict[str, int] = field(default_factory=dict)
    """The entrant behind each line, by label, where that may be one that has been replaced."""
    weights: Floats | None = None
    """Each match's weight by its number, unless all weigh the same."""

    @property
    def matches(self) -> int:
        """How many matches count for those who finish theirs."""
        return count_matches(self.counted.compress(self.counted["round"] != SCREENING))
