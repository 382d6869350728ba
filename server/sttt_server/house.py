"""`serve --house`: the house bots, kept online as ordinary clients in processes of their own."""

import hmac
import importlib.util
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import structlog
import trio

from sttt_protocol import ErrorCode, Refusal

from .analyst import run_analyst
from .domain.seeking import HOUSE_SEATS
from .node import Node
from .services import tournaments
from .services.records import players
from .store.base import Transaction
from .store.folder import admin_token
from .system import OUT_OF_CTRL_C

FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 60
_STDERR_TAIL_BYTES = 2000
log = structlog.get_logger()


class House:
    """`port` is a plain one on loopback: the server's certificate need not name that address."""

    def __init__(self, node: Node, folder: Path, port: int) -> None:
        self._node = node
        self._port = port
        self._secret = admin_token(folder / "house.token")
        self._home = folder / "house"
        shutil.rmtree(self._home, ignore_errors=True)  # clients save tokens for each new port

    async def run(self) -> None:
        has_engine = importlib.util.find_spec("numba") is not None
        async with trio.open_nursery() as nursery:
            if has_engine:
                nursery.start_soon(run_analyst, self._node)
            for name in HOUSE_SEATS:
                level = name.removeprefix("house-")
                if level in ("strong", "master") and not has_engine:
                    log.info("house_bot_left_out", name=name, reason="it needs the engine extra")
                else:
                    nursery.start_soon(self._keep_online, name, level)

    async def _keep_online(self, name: str, level: str) -> None:
        token = "t" + hmac.new(self._secret.encode(), name.encode(), "sha256").hexdigest()[:40]
        wait = FIRST_WAIT_SECONDS
        while True:
            started = trio.current_time()
            try:
                await self._node.run_job(partial(_provide_account, name=name, token=token))
                reason = await self._play(name, level, token)
            except Exception as error:  # whatever befalls a bot, the server goes on
                reason = str(error)
            if trio.current_time() - started > LONGEST_WAIT_SECONDS:
                wait = FIRST_WAIT_SECONDS
            if self._node.stopping.is_set():
                return
            log.warning("house_bot_down", name=name, reason=reason, retry_seconds=wait)
            await trio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT_SECONDS)

    async def _play(self, name: str, level: str, token: str) -> str:
        """Runs one bot's process to its end, and says why it ended."""
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("STTT_")}
        process = await trio.lowlevel.open_process(
            [
                *(sys.executable, "-P", "-m", "sttt_client.cli", "bot", f"house:{level}"),
                *("--server", f"127.0.0.1:{self._port}", "--name", name, "--accept", "--rated"),
                *("--parallel", str(HOUSE_SEATS[name]), "--quiet", "--exit-with-stdin"),
            ],
            env=inherited | {"STTT_HOME": str(self._home), "STTT_TOKEN": token},
            stdin=subprocess.PIPE,  # the kernel closes it however the server ends
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            **OUT_OF_CTRL_C,
        )
        assert process.stdin and process.stderr
        tail = b""
        try:
            log.info("house_bot_started", name=name, pid=process.pid)
            async for output in process.stderr:
                tail = (tail + output)[-_STDERR_TAIL_BYTES:]
            code = await process.wait()
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                await process.stdin.aclose()
                await process.stderr.aclose()
        return f"exit code {code} {tail.decode(errors='replace')}".strip()


def _provide_account(tx: Transaction, name: str, token: str) -> None:
    """Makes the bot's account, even with registration closed. It never takes somebody else's."""
    token_hash = players.hash_token(token)
    if tx.execute("UPDATE players SET house = 1 WHERE token_hash = ? RETURNING id", token_hash):
        return
    if holder := players.by_name(tx, name):
        if tournaments.holds_name(tx, holder):
            raise Refusal(
                ErrorCode.NAME_TAKEN,
                "the name belongs to another player, or to a server with another house.token",
            )
        players.forget(tx, holder.id)
    player, _ = players.create(tx, name, registered=True, house=True)
    tx.execute("UPDATE players SET token_hash = ?, house = 1 WHERE id = ?", token_hash, player)
