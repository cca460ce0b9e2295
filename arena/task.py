"""What a learner practises on."""


class Task:
    """A compiled, batched copy of an arena's dynamics, over features and discrete actions."""
