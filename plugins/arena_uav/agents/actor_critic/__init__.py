"""The paper's learners: the actor-critic and iCCA."""
