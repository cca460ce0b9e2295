"""`ace` plans joint routes, and predicts its rivals."""
