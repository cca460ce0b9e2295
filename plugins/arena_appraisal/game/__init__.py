"""The rules of a match: its phases, markets and accounts."""
