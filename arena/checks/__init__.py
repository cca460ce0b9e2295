"""Whether an agent or an arena keeps its contract."""
