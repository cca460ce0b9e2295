"""The teams that share out their targets by auction."""
