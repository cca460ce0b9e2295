"""Self-contained HTML: a tournament's report, and the pieces that other reports are made of."""
