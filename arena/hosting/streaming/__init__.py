"""Questioning agents that are at the end of a stream, and charging them for their time."""
