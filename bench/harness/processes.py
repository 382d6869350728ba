"""The servers under test, each a fresh process on a free loopback port."""

import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import click
import trustme

from . import machine

BENCH = Path(__file__).parent.parent
COLYSEUS = BENCH / "colyseus"
PATIENCE_SECONDS = 120
# A shell script that becomes the command in its arguments, and ends it when stdin closes.
UNTIL_STDIN_CLOSES = 'exec 3<&0; (read -r _ <&3; kill $$) >&- & exec "$@"'
STTT = [sys.executable, str(Path(sys.executable).with_name("sttt"))]


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    start_seconds: float
    web_port: int = 0


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sttt-bench-") as folder:
        yield Path(folder)


def need(program: str) -> str:
    if path := shutil.which(program):
        return path
    raise click.ClickException(f"this benchmark needs `{program}`, which is not on the PATH")


class Child:
    """A process that stops when its stdin closes, so that it cannot outlive the benchmark."""

    def __init__(self, command: Sequence[object], cores: set[int], errors: IO[bytes]) -> None:
        self._command = [str(word) for word in command]
        self._errors = errors
        process = self.process = subprocess.Popen(
            [need(self._command[0]), *self._command[1:]],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={k: v for k, v in os.environ.items() if not k.startswith("STTT_")},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        assert process.stdin and process.stdout
        self.stdin, self._stdout = process.stdin, process.stdout

    def read_line(self) -> str:
        ready, _, _ = select.select([self._stdout], [], [], PATIENCE_SECONDS)
        if ready and (line := self._stdout.readline()):
            return line.decode()
        raise self.failure("stopped" if ready else "does not answer")

    def failure(self, what: str) -> click.ClickException:
        self._errors.seek(0)
        said = self._errors.read()[-2000:].decode(errors="replace")
        return click.ClickException(f"{' '.join(self._command[:3])} {what}:\n{said}")

    def stop(self) -> None:
        self.stdin.close()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._stdout.close()


@contextmanager
def child(command: Sequence[object], cores: set[int]) -> Iterator[Child]:
    with tempfile.TemporaryFile("a+b") as errors:
        started = Child(command, cores, errors)
        try:
            yield started
        finally:
            started.stop()


@contextmanager
def _serving(command: Sequence[object], pin: bool, wrap: Sequence[str] = ()) -> Iterator[Server]:
    began = time.perf_counter()
    with child([*wrap, *command], machine.split_cores(pin)[0]) as server:
        web_port = 0
        while not (line := server.read_line()).startswith("listening on "):
            if line.startswith("web on "):
                web_port = int(line.rpartition(":")[2])
        pid = server.process.pid
        while wrap and (below := machine.children(pid)):
            pid = below[0]
        try:
            yield Server(pid, int(line.rpartition(":")[2]), time.perf_counter() - began, web_port)
        except (click.ClickException, OSError):
            click.echo(server.failure("had logged").message, err=True)
            raise


@contextmanager
def ours(
    *flags: str,
    data: Path | None = None,
    pin: bool = True,
    wrap: Sequence[str] = (),
    tls: bool = False,
    checkout: Path | None = None,
) -> Iterator[Server]:
    """`sttt serve` with its defaults. Another checkout's runs on this one's libraries."""
    with scratch() as folder:
        command = [sys.executable, "-m", "sttt_server", "--data", data or folder, *flags]
        command += ["--port", "0", "--web-port", "0", "--exit-with-stdin"]
        if tls:
            command += ["--tls-cert", folder / "server.pem"]
            certificate = trustme.CA().issue_cert("127.0.0.1")
            certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        if checkout:
            command[:0] = ["env", f"PYTHONPATH={checkout}/server:{checkout}/protocol"]
        with _serving(command, pin, wrap) as server:
            yield server


@contextmanager
def delay(port: int, round_trip_ms: float) -> Iterator[Server]:
    command = [sys.executable, "-P", BENCH / "harness/delay.py", port, round_trip_ms]
    with _serving(command, pin=False) as server:
        yield server


@contextmanager
def relay(*, pin: bool = True) -> Iterator[Server]:
    with _serving([sys.executable, "-P", BENCH / "harness/relay.py"], pin) as server:
        yield server


@contextmanager
def redis(*, pin: bool = True) -> Iterator[Server]:
    """It syncs its log before every reply, and takes no snapshots, which would hold up moves."""
    with socket.create_server(("127.0.0.1", 0)) as probe:  # Redis takes port 0 to mean no TCP
        port = probe.getsockname()[1]
    with scratch() as folder:
        command = ["sh", "-c", UNTIL_STDIN_CLOSES, "sh", need("redis-server"), "--dir", folder]
        command += ["--bind", "127.0.0.1", "--port", port, "--maxclients", 20_000]
        command += ["--appendonly", "yes", "--appendfsync", "always"]
        command += ["--save", "", "--auto-aof-rewrite-percentage", 0]
        began = time.perf_counter()
        with child(command, machine.split_cores(pin)[0]) as server:
            while "Ready to accept connections" not in server.read_line():
                pass
            yield Server(server.process.pid, port, time.perf_counter() - began)


def install_colyseus() -> None:
    version = subprocess.check_output([need("node"), "--version"], text=True).strip()
    if int(version.removeprefix("v").partition(".")[0]) < 22:
        raise click.ClickException(f"Colyseus needs Node.js 22 or later, and `node` is {version}")
    wanted, installed = COLYSEUS / "package.json", COLYSEUS / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime:
        quietly = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
        if subprocess.call([need("npm"), "install", *quietly], cwd=COLYSEUS, stdout=sys.stderr):
            raise click.ClickException("npm could not install Colyseus")


@contextmanager
def colyseus(*, pin: bool = True) -> Iterator[Server]:
    # A small young generation keeps the collector's pauses short, which cuts p99 to a third.
    command = ["env", "NODE_ENV=production", need("node"), "--max-semi-space-size=2"]
    with _serving([*command, COLYSEUS / "server.js"], pin) as server:
        yield server
