"""Telling, without running it, whether a submission may be a learner."""

from arena.catalogue.registry import registry
from arena.entrants.submission import Files


def may_learn(files: Files) -> bool:
    """Whether the Python files mention `practise`, or a registered learner that they may extend.

    A wrong yes costs one process, in which the agent says that it does not practise.
    """
    words = {"practise"}
    for entry in registry().learners():
        package = entry.reference.partition(":")[0].partition(".")[0]
        words |= {package, f'"{entry.name}"', f"'{entry.name}'"}
    code = [data for name, data in files.items() if name.lower().endswith(".py")]
    return any(word.encode() in data for word in words for data in code)
