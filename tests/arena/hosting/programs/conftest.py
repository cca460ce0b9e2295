import pytest


@pytest.fixture(autouse=True)
def _no_earlier_builds(workspace, own_cache):
    pass
