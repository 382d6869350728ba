"""`serve --house`: the house bots, kept online as ordinary clients in a few processes."""

import hmac
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import msgspec
import structlog
import trio

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol.levels import ENGINE_LEVELS, NUMBERED_LEVELS

from .analyst import run_analyst
from .domain.seeking import HOUSE_SEATS, house_plays_rated
from .node import Node
from .services import tournaments
from .services.records import players
from .store.base import Transaction
from .store.folder import admin_token
from .system import OUT_OF_CTRL_C

FIRST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 60
_STDERR_TAIL_BYTES = 2000
# The bots that share a process. house:medium thinks for long in Python, and would hold up any
# other. The compiled searches think for longer, but let go of the interpreter meanwhile.
_PROCESSES = (NUMBERED_LEVELS, ("random", "easy"), ("medium",), ("strong", "master"))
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
        left_out = () if importlib.util.find_spec("numba") else ENGINE_LEVELS
        async with trio.open_nursery() as nursery:
            if left_out:
                log.info("house_bots_left_out", levels=left_out, reason="no engine extra")
            else:
                nursery.start_soon(run_analyst, self._node)
            for group in _PROCESSES:
                if levels := [level for level in group if level not in left_out]:
                    nursery.start_soon(self._keep_up, levels, partial(self._run_process, levels))

    async def _keep_up(self, levels: list[str], run: Callable[[], Awaitable[str]]) -> None:
        """Runs a process, or one bot in it, again whenever it ends. `run` says why it did."""
        wait = FIRST_WAIT_SECONDS
        while True:
            started = trio.current_time()
            try:
                reason = await run()
            except Exception as error:  # whatever befalls a bot, the server goes on
                reason = str(error)
            if trio.current_time() - started > LONGEST_WAIT_SECONDS:
                wait = FIRST_WAIT_SECONDS
            if self._node.stopping.is_set():
                return
            log.warning("house_bots_down", levels=levels, reason=reason, retry_seconds=wait)
            await trio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT_SECONDS)

    async def _run_process(self, levels: list[str]) -> str:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("STTT_")}
        process = await trio.lowlevel.open_process(
            [sys.executable, "-P", "-m", "sttt_client.online.house"],
            env=inherited | {"STTT_HOME": str(self._home)},
            stdin=subprocess.PIPE,  # the kernel closes it however the server ends
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **OUT_OF_CTRL_C,
        )
        assert process.stdio and process.stderr
        bots, tail = _Bots(process.stdio), b""
        try:
            log.info("house_bots_started", levels=levels, pid=process.pid)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(bots.listen)
                for level in levels:
                    nursery.start_soon(self._keep_up, [level], partial(self._play, bots, level))
                async for output in process.stderr:
                    tail = (tail + output)[-_STDERR_TAIL_BYTES:]
                nursery.cancel_scope.cancel()
            code = await process.wait()
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                await process.stdio.aclose()
                await process.stderr.aclose()
        return f"exit code {code} {tail.decode(errors='replace')}".strip()

    async def _play(self, bots: "_Bots", level: str) -> str:
        name = f"house-{level}"
        token = "t" + hmac.new(self._secret.encode(), name.encode(), "sha256").hexdigest()[:40]
        await self._node.run_job(partial(_provide_account, name=name, token=token))
        return await bots.play(
            level,
            server=f"127.0.0.1:{self._port}",
            token=token,
            seats=HOUSE_SEATS[name],
            rated=house_plays_rated(name),
        )


class _Bots:
    """The bots of one process. `sttt_client.online.house` is the other end of the stream."""

    def __init__(self, stream: trio.abc.Stream) -> None:
        self._stream = stream
        self._sending = trio.Lock()
        self._endings: dict[str, trio.MemorySendChannel[str]] = {}

    async def play(self, level: str, **order: object) -> str:
        """Runs one bot to its end, and says why it ended."""
        self._endings[level], ending = trio.open_memory_channel[str](1)
        async with self._sending:
            await self._stream.send_all(msgspec.json.encode({"level": level, **order}) + b"\n")
        return await ending.receive()

    async def listen(self) -> None:
        unread = b""
        async for part in self._stream:
            *lines, unread = (unread + part).split(b"\n")
            for level, reason in map(msgspec.json.decode, lines):
                self._endings.pop(level).send_nowait(reason)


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
