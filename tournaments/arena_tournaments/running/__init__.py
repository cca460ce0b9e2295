"""Playing a tournament: the loop over its rounds, and the pools that carry out its plans."""
