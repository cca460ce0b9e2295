"""PettingZoo's games as one of our arenas."""
