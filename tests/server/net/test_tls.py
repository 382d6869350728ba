"""The server's own certificate, and one that the host gives it."""

import http.client
import json
import sqlite3
import ssl
import subprocess
import sys
from contextlib import closing

import pytest
import trustme

from sttt_protocol.identity import IDENTITY_NAME, fingerprint
from tests.support.wire import Wire, play, start_game


def trusting_anybody():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def over_tls(server, name=IDENTITY_NAME):
    client = Wire(server.port)
    client.socket = trusting_anybody().wrap_socket(client.socket, server_hostname=name)
    return client.hello()


def shown(server, name=IDENTITY_NAME):
    return fingerprint(over_tls(server, name).socket.getpeercert(binary_form=True))


def test_both_ports_take_tls_beside_plain_text(server):
    x, o = over_tls(server), Wire(server.port).hello()
    play(x, o, start_game(x, o), [40, 36])
    page = http.client.HTTPSConnection("127.0.0.1", server.web_port, context=trusting_anybody())
    page.request("GET", "/")
    assert b"Super Tic Tac Toe" in page.getresponse().read()
    assert shown(server) == server.fingerprint
    assert (server.data / "identity.pem").stat().st_mode & 0o077 == 0


def test_a_restart_and_a_backup_keep_the_identity_and_a_new_server_has_its_own(
    start_server, tmp_path
):
    server, restored = start_server(), tmp_path / "restored"
    restored.mkdir()
    first = shown(server)
    assert server.sttt("admin", "backup", restored / "sttt.db").returncode == 0
    server.kill()
    (server.data / "identity.pem").write_text("damaged")
    assert shown(server.start()) == shown(start_server(data=restored)) == first
    assert shown(start_server()) != first


def test_a_database_from_before_there_was_one_gets_the_folders_identity(server):
    first = shown(server)
    server.kill()
    with closing(sqlite3.connect(server.data / "sttt.db")) as database, database:
        database.execute("DELETE FROM identity")
    assert shown(server.start()) == server.fingerprint == first


def test_nodes_share_one_identity(start_server, postgres):
    url = postgres.new_database()
    assert shown(start_server("--database", url)) == shown(start_server("--database", url))


def test_a_renewed_certificate_is_taken_up_and_upsets_no_pin(start_server, tmp_path):
    authority, files = trustme.CA(), (tmp_path / "cert.pem", tmp_path / "key.pem")
    old, new = (authority.issue_cert("games.example") for _ in range(2))

    def of(issued):
        return fingerprint(ssl.PEM_cert_to_DER_cert(issued.cert_chain_pems[0].bytes().decode()))

    old.cert_chain_pems[0].write_to_path(files[0])
    old.private_key_pem.write_to_path(files[1])
    server = start_server("--tls-cert", files[0], "--tls-key", files[1])
    staying = over_tls(server, "games.example")
    new.cert_chain_pems[0].write_to_path(files[0])
    assert shown(server, "games.example") == of(old)  # its key has not been written yet
    new.private_key_pem.write_to_path(files[1])
    assert shown(server, "games.example") == shown(server, None) == of(new)
    assert shown(server) == server.fingerprint
    assert staying.ask("ping")["type"] == "pong"


@pytest.mark.usefixtures("start_server")  # which keeps it out of the quick tier
def test_a_program_is_told_where_it_listens_in_json(tmp_path):
    command = [sys.executable, "-m", "sttt_server", "--data", tmp_path / "data", "--port", "0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, "--json", "--exit-with-stdin"], **pipes) as process:
        said = json.loads(process.stdout.readline())
        assert said.keys() == {"address", "web_url", "fingerprint", "admin_token_file"}
        Wire(int(said["address"].rpartition(":")[2])).hello()
        assert process.communicate()[0] == b""
