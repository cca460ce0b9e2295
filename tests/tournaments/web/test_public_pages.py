"""What the public can read of a tournament, on a live site and in a published folder."""

import base64
import gzip
import html
import re
import socket
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from arena import Agent
from arena_tournaments import Entry, run
from arena_tournaments.web.aliases import Aliases
from tests.processes import ARENA, arena
from tests.tournaments.web.sites import address_in, ask, site_of

HOSTILE = '"><script>alert(1)</script>{{7*7}}'
LONG_NAME = "Wilhelmina Featherstonehaugh"
SECRETS = ["hush-seed", "hush-log", "hush-reason", "hush_note", "0.31337", "Talker"]


class Talker(Agent):
    def act(self, observation):
        print("hush-log")
        self.note(hush_note=observation.round)
        if observation.round == 4 and observation.theirs == 1:
            raise ValueError("hush-reason")
        return 0


@pytest.fixture(scope="module")
def knockout(tmp_path_factory):
    entrants = ["defector", Entry("random", LONG_NAME, {"p": 0.31337}), Entry(Talker, HOSTILE)]
    out = str(tmp_path_factory.mktemp("public") / "knockout.db")
    options = {"seeds": 2, "seed": "hush-seed", "workers": 1, "host": "inline", "out": out}
    return run("dilemma", entrants, format="knockout", rules={"rounds": 8}, **options)


def crawl(address):
    """The text of all that links lead to, with the frames of replays unpacked, by name."""
    found, waiting = {}, ["index.html"]
    while waiting:
        if (name := waiting.pop()) in found:
            continue
        with urlopen(address + name) as answer:
            data = answer.read()
        text = (gzip.decompress(data) if name.endswith(".frames") else data).decode()
        if name.partition("?")[0].endswith(".html"):
            waiting += map(html.unescape, re.findall(r'(?:href|src|data-source)="([^"#]+)"', text))
        for packed in re.findall(r'data-frames="([^"]+)"', text):
            text = text.replace(packed, gzip.decompress(base64.b64decode(packed)).decode())
        found[name] = text
    return found


@pytest.fixture(params=["live", "published"])
def read_site(request, cli, knockout):
    def read(*words, **options):
        if request.param == "live":
            with site_of(knockout.path, **options) as address:
                return crawl(address)
        cli("publish", knockout.path, "site", *words)
        found = crawl(Path("site").resolve().as_uri() + "/")
        assert found.keys() == {path.name for path in Path("site").iterdir()}
        return found

    return read


def test_every_link_works_and_no_page_has_a_secret_or_markup_from_a_label(read_site, knockout):
    assert "hush-reason" in str(subprocess.check_output([*ARENA, "logs", knockout.path]))
    found = read_site("--title", HOSTILE, title=HOSTILE)
    assert {"bracket.html", "rules.html", "plots.html", "matches.html"} <= found.keys()
    assert sum(bool(re.fullmatch(r"match-\d+\.html", name)) for name in found) == knockout.matches
    assert sum(name.startswith("entrant-") for name in found) == 3
    everything = "".join(found.values())
    assert [secret for secret in SECRETS if secret in everything] == []
    assert "<script>alert" not in everything
    assert "&lt;script&gt;alert(1)&lt;/script&gt;{{7*7}}" in found["index.html"]
    assert "defector wins the knockout." in found["index.html"]
    assert not re.search(r'(?:href|src)="(?:[a-z]+:|/)', everything)


def test_aliases_hide_every_name_even_one_that_was_cut_short(read_site):
    Path("aliases.toml").write_text(f'"{LONG_NAME}" = "Team W"\n')
    found = read_site("--aliases", "aliases.toml", aliases={LONG_NAME: "Team W"})
    everything = "".join([*found, *found.values()]).lower()
    assert not re.search("wilhelm|feather|alert\\(|script&gt|script-alert", everything)
    assert "2 Team W" in found["bracket.html"]
    assert "defector" in found["index.html"]


def test_made_up_aliases_are_distinct_and_stay_as_others_enter():
    labels = [f"student {number}" for number in range(400)]
    few, all_of_them, other_secret = (Aliases({}, (), secret) for secret in ("s", "s", "t"))
    few.learn(labels[:50])
    all_of_them.learn(labels)
    other_secret.learn(labels)
    aliases = all_of_them.replace(labels)
    assert len(set(aliases)) == 400
    assert "student" not in "".join(aliases)
    assert few.replace(labels[:50]) == aliases[:50] != other_secret.replace(labels[:50])


def test_hidden_rules_stay_off_the_page_of_rules(cli):
    rules = {"steps": 5, "pace": 0.71828}
    results = run("flocking", ["still", "random"], seeds=1, workers=1, rules=rules)
    Path("about.txt").write_bytes("\ufeffWin <b>cake</b>.\r\n\r\nBe kind.".encode())
    cli("publish", results.path, "site", "--about", "about.txt", "--replays", 0)
    page = Path("site/rules.html").read_text(encoding="utf-8")
    assert "<dt>steps</dt><dd><code>5</code>" in page
    assert "0.71828" not in page
    assert ">Win &lt;b&gt;cake&lt;/b&gt;.</p>" in page


def test_publishing_again_removes_old_pages_and_nothing_else(cli, knockout):
    Path("site").mkdir()
    Path("site/index.html").write_text("my own page")
    assert "Give another folder" in cli("publish", knockout.path, "site", status=2).stderr
    Path("site/index.html").rename("site/match-99.html")
    cli("publish", knockout.path, "site")
    said = cli("publish", knockout.path, "site", "--anonymous", "--replays", 2).stderr
    assert f"{LONG_NAME} is shown as " in said
    names = [path.name for path in Path("site").iterdir()]
    assert not [name for name in names if "wilhelmina" in name]
    assert sum(name.startswith("match-") for name in names) == 2 + 1
    assert Path("site/match-99.html").read_text() == "my own page"


def test_what_is_not_there_is_not_found_and_names_nothing(knockout):
    with site_of(knockout.path, aliases={}) as address:
        for name in [
            *("match-0.html", "match-999.html", "match-999.frames", f"match-{'9' * 5_000}.html"),
            *("entrant-nobody.html", "matches.html?entrant=defector", "matches.html?page=-1"),
            *("account.html", "knockout.db", "../knockout.db"),
        ]:
            answer = ask(address + name)
            assert answer.status == 404, name
            assert "Wilhelmina" not in answer.text
        assert ask(address + "matches.html?page=999999").status == 200
        assert "default-src 'none'" in ask(address).headers["Content-Security-Policy"]


def test_the_command_listens_on_loopback_and_stops_cleanly(knockout):
    command = [*ARENA, "serve", knockout.path, "--web", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        address = address_in(process.stderr.readline())
        with urlopen(address + "events") as stream:
            assert stream.readline() == b"event: region\r\n"
            process.terminate()
            assert (process.stderr.read(), process.wait()) == ("", 0)


def test_mistakes_on_the_command_line_are_named(cli, knockout):
    def refusal(*words):
        return cli("serve", *words, status=2).stderr

    Path("twice.toml").write_text('a = "x"\nb = "x"\n')
    Path("not.pem").write_text("no")
    results = knockout.path
    assert "Missing option '--dir'" in refusal("dilemma", "--web", 0)
    assert "--title needs --web" in refusal("dilemma", "--dir", "contest", "--title", "Cup")
    assert "only the site's options" in refusal(results, "--web", 0, "--seeds", 3)
    assert "HOST:PORT" in refusal(results, "--web", "everywhere")
    assert "given twice" in refusal(results, "--web", 0, "--aliases", "twice.toml")
    assert "as a certificate" in refusal(results, "--web", 0, "--web-cert", "not.pem")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Give another --web" in refusal(results, "--web", taken.getsockname()[1])


def test_an_arena_that_the_results_hold_is_drawn_only_if_it_is_trusted(workspace):
    example = Path(__file__).parents[3] / "examples" / "race_to_20.py"
    arena("run", example, "--seeds=1", "--workers=1", "--host=inline", "--out=race.db")
    for trust in ([], ["--trust-arena"]):
        command = [*ARENA, "serve", "race.db", "--web=0", *trust]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                page = ask(address_in(process.stderr.readline()) + "match-1.html").text
            finally:
                process.terminate()
        assert "Scores" in page
        assert ("No picture of this match" in page) == (not trust)
