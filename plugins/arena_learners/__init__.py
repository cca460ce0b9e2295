"""RL-SANE, NEAT and CMAC. They know tasks, not arenas, and so enter any arena that has one."""

from arena import AgentEntry, hookimpl


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry(None, name, f"arena_learners.{reference}", summary)
        for name, reference, summary in [
            ("rl-sane", "rl_sane:RlSane", "Sarsa(λ) over states that an evolved network abstracts"),
            ("neat", "neat:Neat", "Evolves a network that chooses the actions"),
            ("cmac", "cmac:Cmac", "Sarsa(λ) over overlapping tilings of the features"),
            ("constant", "constant:Constant", "The learners' baseline: always the same choice"),
        ]
    ]
