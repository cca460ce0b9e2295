import pytest

from arena_protocols.codec import ProtocolError
from arena_protocols.tickets import Address, Ticket


@pytest.mark.parametrize("host", ["127.0.0.1", "contest.example", "[::1]"])
def test_a_ticket_survives_being_written_and_wrapped(host):
    ticket = Ticket(Address(host, 5757), bytes(32), b"\xff" * 32)
    text = ticket.text()
    assert text == f"arena://{host}:5757/" + "A" * 42 + "D" + "_" * 42 + "w"
    assert Ticket.parse(f" {text[:40]}\n{text[40:]}\n") == ticket


@pytest.mark.parametrize(
    "text", ["", "arena://h:1/" + "S" * 85, "arena://h/" + "S" * 86, "arena://h:70000/" + "S" * 86]
)
def test_a_broken_ticket_is_refused_without_showing_its_secret(text):
    with pytest.raises(ProtocolError) as caught:
        Ticket.parse(text)
    assert "SSS" not in str(caught.value)
