"""The practice tasks, one for each value of the rule `practice`."""
