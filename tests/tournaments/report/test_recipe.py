import pytest

from arena_tournaments import run
from arena_tournaments.settings.to_toml import recipe
from arena_tournaments.store.reader import Reader


@pytest.mark.parametrize("format", ["round-robin", "compare", "knockout"])
def test_files_of_one_name_in_two_folders_stay_apart(workspace, write_agent, format):
    old, new = write_agent("pass", "v1/bot.py"), write_agent("return 1", "v2/bot.py")
    options = {"format": format, "seeds": 1, "host": "inline", "rules": {"rounds": 3}}
    results = run("dilemma", [f"old={old}", f"new={workspace / new}"], **options)
    with Reader(results.path) as reader:
        text = recipe(reader.settings())
    (workspace / "again.toml").write_text(text)
    assert run("again.toml", host="inline").digest == results.digest
    assert str(workspace) not in text
