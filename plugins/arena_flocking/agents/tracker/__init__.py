"""`tracker` infers how the leader moves, and plans against the true cost."""
