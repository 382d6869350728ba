import signal
import socket

import pytest
import trio
import trustme

from sttt_client import ClientError, ConnectionLost, Refused, Server, Unreachable, connect
from sttt_client.local.server import local_server
from sttt_client.sdk.address import Address
from sttt_client.sdk.login import as_host
from sttt_protocol import messages as m
from sttt_protocol.codec import encode
from sttt_protocol.proof import admin_proof
from tests.client.scripted import scripted_server


@pytest.fixture
def closed_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("example.org", [("example.org", 3381, "")]),
        (" TLS://Example.org:1/ ", [("example.org", 1, "tls")]),
        ("tcp://a:1, [::1]:2,", [("a", 1, "tcp"), ("::1", 2, "")]),
    ],
)
def test_addresses(text, addresses):
    server = Server.parse(text)
    assert server.addresses == tuple(Address(*address) for address in addresses)
    assert Server.parse(str(server)) == server


@pytest.mark.parametrize("text", ["a:0", "a:65536", "http://a", ",", "a b", "a..b", "a" * 5000])
def test_bad_addresses(text):
    with pytest.raises(ClientError, match="write HOST:PORT"):
        Server.parse(text)


async def test_requests_refusals_and_events(server):
    async with connect(server.address, name="alpha") as connection:
        assert connection.welcome.name == "alpha"
        connection.send(m.Resign(game="7"))
        with pytest.raises(Refused) as refused:
            await connection.request(m.GetGame(game="9"), m.Game)
        assert (refused.value.code, refused.value.fatal) == ("unknown_game", False)
        assert (await connection.receive()).code == "unknown_game"
        async with connect(server.address, token=connection.welcome.token):
            with pytest.raises(Refused, match="replaced"):
                await connection.receive()


async def test_an_error_in_the_block_comes_out_bare(server):
    with pytest.raises(KeyError):
        async with connect(server.address):
            raise KeyError


async def test_a_dead_address_is_passed_over_or_named(server, closed_address):
    async with connect(f"{closed_address},{server.address}") as connection:
        assert str(connection.address) == server.address
    with pytest.raises(Unreachable, match=f"{closed_address}: connection refused"):
        async with connect(closed_address):
            pass


async def test_a_frozen_server_is_noticed(server):
    async with connect(server.address, patience=3) as connection:
        server.process.send_signal(signal.SIGSTOP)
        with pytest.raises(ConnectionLost, match="no answer"):
            await connection.receive()


async def test_a_frozen_node_is_never_left_with_the_token():
    async def frozen(peer):
        assert await peer.hear() == {"type": "ping"}
        assert await peer.hear() is None

    async def knocked(peer):
        await peer.hear()
        await peer.say(m.Error("hello_required", "", True))

    async def awake(peer):
        await peer.welcome()
        assert peer.hello["token"] == "secret"

    async with (
        scripted_server(frozen) as one,
        scripted_server(knocked, awake) as other,
        connect(f"{one},{other}", token="secret") as connection,
    ):
        assert str(connection.address) == other


async def test_part_of_a_frame_is_a_sign_of_life_and_unknown_types_are_skipped():
    async def trickle(peer):
        await peer.welcome()
        for byte in encode({"type": "news"}):
            await peer.stream.send_all(bytes([byte]))
            await trio.sleep(0.25)
        await peer.say({"type": "draw_declined", "game": "1", "why": "no"})
        await peer.hear()

    async with scripted_server(trickle) as address, connect(address, patience=2) as connection:
        assert await connection.receive() == m.DrawDeclined("1")


async def test_another_protocol_is_named():
    async def web_server(peer):
        await peer.hear()
        await peer.stream.send_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    async with scripted_server(web_server) as address:
        with pytest.raises(Unreachable, match="right port"):
            async with connect(address):
                pass


async def test_a_last_word_goes_out_despite_cancellation():
    async def listen(peer):
        await peer.welcome()
        assert await peer.hear() == {"type": "resign", "game": "1"}

    async with scripted_server(listen) as address:
        with trio.CancelScope() as scope:
            async with connect(address) as connection:
                scope.cancel()
                connection.send(m.Resign(game="1"))


def test_a_servers_words_cannot_drive_the_terminal():
    assert str(Refused("x\x07", "\x1b[2J\u202e")) == r"\x1b[2J\u202e (x\x07)"


def test_tls_is_verified(start_server, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = start_server("--tls-cert", pem, "--tls-key", pem)
    trusting = {"STTT_TLS_CA": str(tmp_path / "ca.pem")}

    def lobby(address, env=None):
        return server.sttt("lobby", "--server", address, env=env)

    assert lobby(f"tls://{server.address}", trusting).returncode == 0
    assert "give --tls-ca" in lobby(f"tls://{server.address}").stderr
    assert "mismatch" in lobby(f"tls://localhost:{server.port}", trusting).stderr
    assert "tls://" in lobby(server.address).stderr
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    assert "not signed by the authority" in lobby(f"tls://{server.address}", trusting).stderr


@pytest.mark.parametrize("fault", ["another file", "another port", "no file"])
async def test_the_admin_token_is_not_sent_without_proof(tmp_path, fault):
    path = tmp_path / "admin.token"
    if fault != "no file":
        path.write_text("secret\n")

    async def claim(peer):
        await peer.welcome()
        port = peer.stream.socket.getsockname()[1] + (fault == "another port")
        proof = admin_proof("guess" if fault == "another file" else "secret", port)
        await peer.say(m.AdminTokenFile(str(path), proof, re=(await peer.hear())["id"]))

    async with scripted_server(claim) as address:
        with pytest.raises(ClientError, match="set STTT_ADMIN_TOKEN"):
            async with as_host(Server.parse(address)):
                pass


async def test_a_local_server_ignores_the_users_settings_and_ends_with_its_block(monkeypatch):
    monkeypatch.setenv("STTT_DATABASE", "not a database")
    async with (
        local_server() as (server, admin_token),
        connect(server, admin_token=admin_token) as host,
    ):
        assert host.welcome.admin
    with pytest.raises(Unreachable):
        async with connect(server):
            pass


async def test_a_local_server_that_fails_says_why():
    with pytest.raises(ClientError, match="--no-such-flag"):
        async with local_server("--no-such-flag"):
            pass
