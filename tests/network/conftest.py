"""Two machines and the cable between them, as network namespaces that each test makes for itself.

They are joined to nothing else, so no test here can reach the real network.
"""

import os
import secrets
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.docs import need
from tests.support.server import STTT, ServerProcess, wait_until

LAPTOP, VISITOR = "10.77.0.1", "10.77.0.2"
PROGRAMS = ("unshare", "nsenter", "ip", "tcpdump")


class Machine:
    def __init__(self, stack, folder):
        """It lasts until its process's stdin closes, however the test ends."""
        self.stack, self.folder = stack, folder
        folder.mkdir()
        holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo ready; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not stack.enter_context(holder).stdout.readline():
            pytest.skip("making a network namespace needs root")
        self.pid = holder.pid
        self.enter = ["nsenter", "--net", f"--target={self.pid}"]
        self.env = {"STTT_HOME": str(folder / "home")}
        self.ip("link set lo up")

    def ip(self, *commands):
        subprocess.run(
            [*self.enter, "ip", "-b", "-"], input="\n".join(commands).encode(), check=True
        )

    def start(self, *command, env=None, **options):
        process = subprocess.Popen(
            [*self.enter, *map(str, command)],
            env=os.environ | self.env | (env or {}),
            cwd=self.folder,
            text=True,
            **options,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def run(self, *command, code=0, env=None):
        """All that it printed."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = self.start(*command, env=env, stdin=subprocess.DEVNULL, **streams)
        said = process.communicate(timeout=200)[0]
        assert process.returncode == code and "Traceback" not in said, said
        return said

    def sttt(self, *arguments, **options):
        return self.run(*STTT, *arguments, **options)

    def python(self, source, *arguments):
        return self.run(sys.executable, "-c", source, *arguments)

    def serve(self, *flags, data="data", host="0.0.0.0"):
        command = (*self.enter, sys.executable, "-m", "sttt_server")
        server = ServerProcess(self.folder / data, "--host", host, *flags, command=command)
        server.port, server.web_port = 3381, 3382
        self.stack.callback(server.start().kill)
        return server


class Network:
    def __init__(self, stack, folder):
        self.laptop = Machine(stack, folder / "laptop")
        self.visitor = Machine(stack, folder / "visitor")
        self.visitor.env["STTT_SERVER"] = LAPTOP
        self.laptop.ip(f"link add lan type veth peer name lan netns {self.visitor.pid}")
        for machine, address in (self.laptop, LAPTOP), (self.visitor, VISITOR):
            machine.ip(f"address add {address}/24 dev lan", "link set lan up")
        self._capture = folder / "capture"
        flags = ("-i", "lan", "-B", "32768", "--immediate-mode", "-U", "-w", "-")
        with self._capture.open("wb") as file:
            tcpdump = self.laptop.start("tcpdump", *flags, stdout=file, stderr=subprocess.PIPE)
        assert "listening on lan" in (said := tcpdump.stderr.readline()), said

    def captured(self):
        """Every byte that has crossed the cable. A last datagram shows that all are written."""
        mark = secrets.token_hex().encode()
        self.visitor.python(
            f"import socket; socket.socket(type=socket.SOCK_DGRAM).sendto({mark}, ('{LAPTOP}', 9))"
        )
        return wait_until(lambda: mark in (seen := self._capture.read_bytes()) and seen)


@pytest.fixture
def network(tmp_path):
    for program in PROGRAMS:
        need(program)
    with ExitStack() as stack:
        yield Network(stack, tmp_path)
