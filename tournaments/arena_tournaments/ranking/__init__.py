"""From scores to standings."""
