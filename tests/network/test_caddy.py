"""The recipe for a public name in docs/network.md, run as it is printed."""

import shlex
import subprocess

from tests.network.conftest import LAPTOP, VISITOR
from tests.support.docs import block, need
from tests.support.server import wait_until

# No public authority can be reached from here, so Caddy is its own.
OFFLINE = "{\n\tadmin off\n\tlocal_certs\n\tskip_install_trust\n}\n"
BROWSER = """
import http.client, msgpack, socket, ssl, sys
from websockets.sync.client import connect

address, authority, token = sys.argv[1:]
context = ssl.create_default_context(cafile=authority)

def status(path, **headers):
    link = http.client.HTTPConnection("games.example", 443)
    plain = socket.create_connection((address, 443))
    link.sock = context.wrap_socket(plain, server_hostname="games.example")
    link.request("GET", path, headers=headers)
    return link.getresponse().status

plain, page = socket.create_connection((address, 443)), "https://games.example"
with connect("wss://games.example/ws", sock=plain, ssl=context, origin=page) as console:
    def ask(type, **fields):
        console.send(msgpack.packb({"type": type, **fields}))
        return msgpack.unpackb(console.recv(30))

    ask("hello", versions=[1], admin_token=token)
    print(
        status("/"),
        status("/metrics"),
        status("/metrics", Authorization=f"Bearer {token}"),
        ask("find_admin_token")["code"],
        ask("get_connections")["connections"][0]["address"],
    )
"""


def test_the_page_and_the_console_work_through_caddy(network):
    laptop, visitor, caddy = network.laptop, network.visitor, need("caddy")
    server = laptop.serve(*shlex.split(block("network.md", "--trusted-proxy 127"))[2:])
    (laptop.folder / "Caddyfile").write_text(OFFLINE + block("network.md", "reverse_proxy"))
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(laptop.folder))
    log = laptop.folder / "caddy.log"
    with log.open("w") as file:
        laptop.start(caddy, "run", env=home, stdout=file, stderr=subprocess.STDOUT)
    wait_until(lambda: "certificate obtained successfully" in log.read_text(), 120)
    authority = laptop.folder / "caddy/pki/authorities/local/root.crt"

    said = visitor.python(BROWSER, LAPTOP, authority, server.admin_token)
    assert said.split() == ["200", "403", "200", "forbidden", VISITOR]
    assert "https://games.example/host#" in (server.data / "console.html").read_text()
    visitor.sttt("admin", "online", env={"STTT_ADMIN_TOKEN": server.admin_token})
    assert server.admin_token.encode() not in network.captured()
