"""What `sttt` and other programs put on the network, seen in a capture of it."""

import json
import re
import subprocess
from pathlib import Path

from tests.network.conftest import LAPTOP
from tests.support.sandbox import need_sandbox
from tests.support.server import STTT

ROOT = Path(__file__).parents[2]
SOURCE = "def choose_move(turn):\n    return turn.legal[0]  # our secret strategy\n"


def token_in(text):
    return re.search(r"\b[th][0-9a-f]{40}[\w-]*", text)[0]


def ask_plainly(machine, *messages):
    """As a program that knows nothing of TLS. Gives the last reply."""
    return json.loads(
        machine.python(
            "import json, msgpack, socket\n"
            f"link = socket.create_connection(('{LAPTOP}', 3381)).makefile('rwb')\n"
            f"for body in map(msgpack.packb, {messages}):\n"
            "    link.write(len(body).to_bytes(4) + body)\n"
            "    link.flush()\n"
            "    reply = msgpack.unpackb(link.read(int.from_bytes(link.read(4))))\n"
            "print(json.dumps(reply))"
        )
    )


def status_of(machine, scheme, host, path, token=""):
    tls = ", context=ssl._create_unverified_context()" * (scheme == "https")
    source = (
        "import http.client, ssl\n"
        f"link = http.client.{scheme.upper()}Connection('{host}', 3382{tls})\n"
        f"link.request('GET', '{path}', headers={{'Authorization': 'Bearer {token}'}})\n"
        "print(link.getresponse().status)"
    )
    return int(machine.python(source))


def test_nothing_that_sttt_sends_can_be_read(network):
    need_sandbox("python")
    laptop, visitor = network.laptop, network.visitor
    server = laptop.serve()
    as_host = {"STTT_ADMIN_TOKEN": server.admin_token}
    (visitor.folder / "bot.py").write_text(SOURCE)
    (visitor.folder / "class.csv").write_text("name,email\nteam-tigers,tigers@example.org\n")

    create = (
        "tournament",
        "create",
        "winter-cup",
        "--hosted",
        "--format",
        "swiss",
        "--clock",
        "20s/move",
    )
    visitor.sttt(*create, "--roster", "class.csv", "--tokens", "tokens.csv", env=as_host)
    helper = token_in(visitor.sttt("tournament", "helper", "winter-cup", "desk", env=as_host))
    visitor.sttt("admin", "pair", env={"STTT_ADMIN_TOKEN": helper})
    worker = token_in(visitor.sttt("worker", "token", "lab", env=as_host))
    visitor.start(*STTT, "worker", "-j", "1", "--token", worker, stderr=subprocess.DEVNULL)
    team = token_in((visitor.folder / "tokens.csv").read_text())
    assert "passed" in visitor.sttt(
        "submit", "bot.py", "--tournament", "winter-cup", "--token", team
    )
    visitor.sttt("check-server", "--case", "1.3")

    seen = network.captured()
    secrets = [server.admin_token, helper, worker, team, "secret strategy", "tigers", "winter-cup"]
    assert [text for text in [*secrets, "hello", "welcome"] if text.encode() in seen] == []


def test_a_plain_bot_plays_as_before_and_tcp_is_plain_on_purpose(network):
    network.laptop.serve()
    bot = network.visitor.start(
        STTT[0], ROOT / "examples/python/bot.py", env={"STTT_SERVER": f"{LAPTOP}:3381"}
    )
    network.visitor.sttt("bot", "house:random", "--name", "encrypted-one", "--games", 1)
    bot.terminate()
    assert b"game_over" in network.captured() and b"plain-one" not in network.captured()
    token = token_in(
        network.visitor.sttt("register", "plain-one", "--json", "--server", f"tcp://{LAPTOP}")
    )
    assert token.encode() in network.captured()


def test_the_hosts_tokens_are_neither_sent_nor_taken_in_the_clear(network):
    laptop, visitor = network.laptop, network.visitor
    token = laptop.serve().admin_token
    plain = {"STTT_SERVER": f"tcp://{LAPTOP}", "STTT_ADMIN_TOKEN": token}
    for command in (
        ("admin", "online"),
        ("admin", "pair"),
        ("bot", "house:random", "--token", token),
    ):
        assert "never sent in the clear" in visitor.sttt(*command, env=plain, code=1)
    assert token.encode() not in network.captured()
    reply = ask_plainly(visitor, {"type": "hello", "versions": [1], "admin_token": token})
    assert (reply["code"], "only over TLS" in reply["message"]) == ("bad_token", True)

    assert status_of(laptop, "http", "127.0.0.1", "/metrics") == 200
    assert status_of(visitor, "http", LAPTOP, "/") == 200
    assert status_of(visitor, "https", LAPTOP, "/metrics") == 403
    assert status_of(visitor, "https", LAPTOP, "/metrics", token) == 200
    assert status_of(visitor, "http", LAPTOP, "/metrics", token) == 403


def test_a_changed_certificate_is_refused_with_a_remedy_that_works(network):
    laptop, visitor = network.laptop, network.visitor
    first = laptop.serve()
    visitor.sttt("lobby")
    first.kill()
    second = laptop.serve(data="another")
    said = visitor.sttt("register", "ann", code=1)
    remedy = said.splitlines()[-1].split()
    assert remedy[:2] == ["sttt", "trust"] and remedy[-1] == second.fingerprint
    assert '"connected"' not in second.log
    visitor.sttt(*remedy[1:])
    visitor.sttt("register", "ann")


def test_it_never_falls_back_to_plain_text(network):
    only_plain = (
        "import socket; listener = socket.create_server(('', 3381)); print(flush=True)\n"
        "while link := listener.accept()[0]: link.recv(4096); link.send(bytes(64)); link.close()"
    )
    network.laptop.start(STTT[0], "-c", only_plain, stdout=subprocess.PIPE).stdout.readline()
    assert "write tcp://" in network.visitor.sttt("register", "ann", code=1)
    assert b"hello" not in network.captured()


def test_it_shows_the_address_of_the_default_route(network):
    laptop = network.laptop
    laptop.ip(
        "link add Ethernet2 type veth peer name tailscale0",
        "address add 10.88.0.1/24 dev Ethernet2",
        "address add 10.99.0.1/24 dev tailscale0",
        *("link set Ethernet2 up", "link set tailscale0 up"),
    )
    laptop.serve()
    for adapter, shown in [("Ethernet2", "10.88.0.1"), ("tailscale0", LAPTOP), ("lan", LAPTOP)]:
        laptop.ip(f"route replace default dev {adapter}")
        assert f"http://{shown}:3382/host" in laptop.sttt("admin", "pair")


def test_a_server_bound_to_one_address_is_still_the_hosts_over_loopback(network):
    server = network.laptop.serve(host=LAPTOP)
    assert server.web_url == f"http://{LAPTOP}:3382"
    assert "http://127.0.0.1:3382/host#" in (server.data / "console.html").read_text()
    network.laptop.sttt("admin", "online")
