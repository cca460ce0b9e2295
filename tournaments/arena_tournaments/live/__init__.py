"""Matches while they are played: how their frames get from the referee to any viewer."""
