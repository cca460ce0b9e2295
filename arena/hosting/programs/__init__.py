"""Agents in other languages: finding their tools, building them and talking to them."""
