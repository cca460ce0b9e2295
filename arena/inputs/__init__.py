"""Turning what users type or write into checked, typed values."""
