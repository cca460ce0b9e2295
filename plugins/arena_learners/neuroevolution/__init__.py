"""Evolving networks as NEAT does. Both `neat` and `rl-sane` are built on this."""
