"""Our arenas as PettingZoo and Gymnasium environments."""
