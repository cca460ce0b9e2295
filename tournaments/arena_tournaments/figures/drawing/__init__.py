"""Drawing with matplotlib, which is slow to import."""
