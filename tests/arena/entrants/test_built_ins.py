import pytest

from arena.catalogue.registry import registry
from arena.entrants.built_ins import imported_built_ins


def found(code, **others):
    files = {f"{name}.py": text.encode() for name, text in {"agent": code, **others}.items()}
    return imported_built_ins(registry().arenas["appraisal"], "agent.py", files)


@pytest.mark.parametrize(
    "code",
    [
        "from arena_appraisal.agents.curator import Curator as Base",
        "from arena_appraisal.agents.curator.agent import *\nclass Mine(Curator): pass",
        "from arena_appraisal import agents\nBase = agents.curator.Curator",
        "def start():\n    import arena_appraisal.agents.curator as c\n    return c.Curator()",
        "import arena\nclass Mine(arena.agent_class('appraisal', 'curator')): pass",
        "from arena import agent_class as get\nBase = get('appraisal', name='curator')",
        "import pkgutil\nBase = pkgutil.resolve_name('arena_appraisal.agents.curator:Curator')",
    ],
)
def test_a_built_in_is_found_however_it_is_imported(code):
    assert found(code) == ["curator"]
    assert found("import helper", helper=code) == ["curator"]
    assert found("__import__('helper')", helper=code) == ["curator"]


def test_a_hidden_name_or_a_part_of_an_agent_is_found_too():
    assert found("import arena\nget = arena.agent_class") == ["an agent from arena.agent_class"]
    code = "from arena_appraisal.agents.curator import beliefs"
    assert found(code) == ["arena_appraisal.agents.curator"]


def test_base_classes_tests_and_scripts_are_no_imports_of_built_ins():
    sparring = "from arena_appraisal.agents.uno import Uno"
    code = f"from arena_appraisal import *\nif __name__ == '__main__':\n    {sparring}"
    assert found(code, test_agent=sparring) == []
