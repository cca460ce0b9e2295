"""Confining an agent's process on Linux."""
