"""Signing in and uploading over plain HTTP, as a real server on loopback answers it."""

import re
import shutil
import ssl
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest

from arena_tournaments.client.connection import Client, RefusedError
from arena_tournaments.server.service import ENTRIES
from arena_tournaments.server.tickets import revoke
from tests.processes import eventually
from tests.tournaments.server.contest import Server
from tests.tournaments.web.sites import address_in, ask

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PUBLIC = {"Host": "contest.example", "X-Forwarded-For": "192.0.2.7"}
"""What a proxy on the server's machine adds to a request from elsewhere."""


class Visitor:
    """A client that keeps the site's cookie and its forms' token, as a browser does."""

    def __init__(self, server, headers=(), context=None):
        self.address, self.context = address_in(server.process.said()), context
        self.headers, self.token = dict(headers), ""
        self.page()

    def send(self, path, body=None, headers=()):
        answer = ask(self.address + path, body, self.headers | dict(headers), self.context)
        if cookie := answer.headers["Set-Cookie"]:
            self.cookie, self.headers["Cookie"] = cookie, cookie.partition(";")[0]
        if found := re.search(r'name="token" value="(\w+)"', answer.text):
            self.token = found[1]
        return answer

    def page(self):
        return self.send("account.html").text

    def sign_in(self, ticket, headers=(), **fields):
        body = urlencode({"ticket": ticket, "token": self.token} | fields)
        answer = self.send("sign-in", body, FORM | dict(headers))
        self.page()
        return answer

    def upload(self, files, headers=(), token=None):
        parts = [('name="token"', self.token if token is None else token)]
        parts += [(f'name="files"; filename="{name}"', text) for name, text in files]
        body = "".join(
            f"--B\r\nContent-Disposition: form-data; {a}\r\n\r\n{b}\r\n" for a, b in parts
        )
        kind = {"Content-Type": "multipart/form-data; boundary=B"}
        return self.send("upload", f"{body}--B--\r\n".encode(), kind | dict(headers))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    words = "dilemma", "cooperator", "--seeds", 1, "--set", "rounds=3", "--web", 0, "--anonymous"
    with Server(tmp_path_factory.mktemp("accounts"), *words) as server:
        yield server.start()


def signed_in(server, name, spectator=False):
    visitor, ticket = Visitor(server), server.invite(name, spectator)
    assert visitor.sign_in(ticket).status == 303
    return visitor, ticket


def test_a_session_ends_on_signing_out_and_on_revoking(server):
    visitor = Visitor(server)
    before, ticket = visitor.headers["Cookie"], server.invite("ann")
    assert "not whole" in visitor.sign_in(ticket[:-3]).text
    wrong = ticket[:-10] + ("A" if ticket[-10] != "A" else "B") + ticket[-9:]
    refused = visitor.sign_in(wrong)
    assert (refused.status, wrong[-20:] in refused.text) == (403, False)
    visitor.sign_in(ticket)
    assert "<h1>ann</h1>" in visitor.page()
    assert "The public sees you as" in visitor.page()
    assert "HttpOnly" in visitor.cookie
    assert "<h1>Sign in</h1>" in Visitor(server, {"Cookie": before}).page()
    cookie = {"Cookie": visitor.headers["Cookie"]}
    visitor.send("sign-out", urlencode({"token": visitor.token}), FORM)
    assert "<h1>Sign in</h1>" in Visitor(server, cookie).page()
    visitor.page()
    visitor.sign_in(ticket)
    revoke(server.folder, "ann")
    assert visitor.upload([("agent.py", "")]).status == 403
    assert "<h1>Sign in</h1>" in visitor.page()


def test_a_connection_in_clear_is_read_only_and_a_proxys_tls_counts(server):
    ticket = server.invite("bo")
    for headers in (PUBLIC, {"Host": "contest.example"}, {"X-Forwarded-For": "192.0.2.7"}):
        plain = Visitor(server, headers)
        assert "<form" not in plain.page()
        assert "read-only" in plain.sign_in(ticket).text
        assert "Cookie" not in plain.headers
        assert plain.send("index.html").status == 200
    secure = Visitor(server, PUBLIC | {"X-Forwarded-Proto": "https"})
    assert secure.sign_in(ticket, {"Origin": "https://contest.example"}).status == 303
    assert "Secure" in secure.cookie
    assert "<h1>bo</h1>" in secure.page()
    assert (
        "<h1>bo</h1>" not in Visitor(server, PUBLIC | {"Cookie": secure.headers["Cookie"]}).page()
    )


@pytest.mark.skipif(not shutil.which("openssl"), reason="there is no openssl on PATH")
def test_a_first_player_enters_over_the_sites_own_tls_and_is_provisional(workspace, write_agent):
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
    words += "-out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *words.split()], check=True, capture_output=True)
    options = "--no-field", "--web", 0, "--web-cert", "cert.pem", "--web-key", "key.pem"
    with Server(workspace, "dilemma", *options) as server:
        context = ssl.create_default_context(cafile="cert.pem")
        visitor = Visitor(server.start(), {"Host": "contest.example"}, context)
        visitor.sign_in(server.invite("cy"))
        assert visitor.address.startswith("https:")
        assert "<h1>cy</h1>" in visitor.page()
        assert visitor.upload([("mine.py", Path(write_agent()).read_text())]).status == 303
        link = eventually(lambda: re.search(r"entrant-cy-\w+\.html", visitor.send("").text))
        assert "<small>provisional</small>" in visitor.send(link[0]).text


def test_a_form_from_elsewhere_is_refused(server):
    visitor, ticket = signed_in(server, "di")
    files, other = [("agent.py", "")], Visitor(server)
    for answer in (
        visitor.upload(files, token=""),
        visitor.upload(files, token=other.token),
        visitor.upload(files, {"Origin": "http://elsewhere.example"}),
        visitor.upload(files, {"Sec-Fetch-Site": "same-site"}),
        visitor.send("sign-out", "", FORM),
        other.sign_in(ticket, token=""),
    ):
        assert answer.status == 403
    assert "You have uploaded nothing yet." in visitor.page()


def test_a_bad_upload_is_refused_by_name(server):
    visitor, _ = signed_in(server, "ed")
    assert "Choose a file first" in visitor.upload([]).text
    assert "outside its folder" in visitor.upload([("../agent.py", "")]).text
    assert "the same name" in visitor.upload([("a.py", ""), ("a.py", "")]).text
    too_large = visitor.upload([], {"Content-Length": str(10**10)})
    assert (too_large.status, "MiB, the limit" in too_large.text) == (413, True)
    spectator, _ = signed_in(server, "guest", spectator=True)
    assert "cannot enter an agent" in spectator.upload([("agent.py", "")]).text


def test_the_site_and_zeromq_share_one_quota(server, write_agent):
    visitor, ticket = signed_in(server, "flo")
    broken = write_agent(top="raise SystemExit")
    for _ in range(ENTRIES):
        assert "&lt;b&gt;.zip is not a readable zip" in visitor.upload([("<b>.zip", "no")]).text

    def is_refused_on_the_site():
        return visitor.upload([("agent.zip", "no")]).status == 429

    def is_refused_over_zeromq():
        try:
            client.submit(broken)
        except RefusedError as error:
            return "too many new agents" in str(error)

    # With a quota of its own, ZeroMQ would take `ENTRIES` uploads. Time gives back only a few.
    with Client(ticket) as client:
        eventually(is_refused_on_the_site)
        assert any(is_refused_over_zeromq() for _ in range(ENTRIES - 1))
