"""Bradley-Terry ratings on the Elo scale, and the cycles that no ratings can describe."""
