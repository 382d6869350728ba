import pytest

from sttt_client import ClientError, Server
from sttt_client.sdk import login, pins
from sttt_client.sdk.tokens import save_token, saved_tokens
from sttt_protocol import messages as m

FIRST, SECOND = "ab" * 32, "cd" * 32


def meet(text, shown):
    """At the server's last address."""
    server = Server.parse(text)
    pins.check(server, server.addresses[-1], shown)


@pytest.mark.parametrize(
    ("text", "pinned", "in_the_clear"),
    [
        ("games.example", True, False),
        ("[2001:db8::1]:1", True, False),
        ("localhost.example", True, False),
        ("tls://games.example", False, False),
        ("tcp://games.example", False, True),
        *(
            (local, False, False)
            for local in ("localhost", "127.0.0.2", "[::1]", "tcp://localhost")
        ),
    ],
)
def test_only_this_machine_and_tcp_are_reached_without_tls(text, pinned, in_the_clear):
    [address] = Server.parse(text).addresses
    assert (address.pinned, address.in_the_clear) == (pinned, in_the_clear)


def test_each_address_keeps_its_first_fingerprint():
    meet("a.example", FIRST)
    meet("a.example:4000", SECOND)
    for _ in range(2):
        with pytest.raises(ClientError, match=f"sttt trust --server a.example:3381 {SECOND}"):
            meet("A.example:3381", SECOND)
    meet("a.example", FIRST)


def test_a_new_node_must_show_what_the_others_did():
    meet("one.example", FIRST)
    with pytest.raises(ClientError, match="another certificate"):
        meet("one.example,two.example", SECOND)
    meet("one.example,two.example", FIRST)


def test_a_home_that_cannot_be_written_gets_a_warning(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STTT_HOME", str(tmp_path / "file/home"))
    meet("a.example", FIRST)
    assert "cannot save the server's fingerprint" in capsys.readouterr().err


def test_a_fingerprint_may_be_copied_from_a_browser():
    assert pins.parse_fingerprint(":".join(["AB"] * 32) + "\n") == FIRST
    with pytest.raises(ClientError, match="64 hexadecimal"):
        pins.parse_fingerprint(FIRST[2:])


def test_a_token_saved_for_an_address_serves_with_tcp_too():
    save_token(Server.parse("a.example"), "ann", "secret", registered=True)
    assert saved_tokens(Server.parse("tcp://a.example"), "ann") == ["secret"]


async def test_a_look_shows_the_admin_token_only_where_it_has_been_used(server, monkeypatch):
    monkeypatch.setattr(login, "is_this_machine", lambda host: False)
    monkeypatch.setenv("STTT_ADMIN_TOKEN", server.admin_token)
    server.sttt("tournament", "create", "cup", "--format", "swiss", "--hosted")
    remote = Server.parse(server.address)

    async def sees_it():
        async with login.look(remote) as connection:
            return bool((await connection.request(m.GetTournaments(), m.Tournaments)).tournaments)

    assert not await sees_it()
    async with login.as_host(remote):
        pass
    assert await sees_it()
    pins.pin(remote.addresses[0], "0" * 64)
    assert not await sees_it()
