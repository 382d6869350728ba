"""The sandbox as a launcher of bots."""

import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import trio

from ...bots.launcher import Launcher, Process
from .box import Box
from .command import Room

SETTLING_SECONDS = 2
_LOOPBACK = str(Path(__file__).with_name("loopback.py"))
_MOST_CONNECTIONS = 4
_RELAYED_BYTES = 512  # at a time, so that a flood waits in the bot's socket while it is stopped


@dataclass
class Runs:
    """What is known of one bot's sandboxes."""

    last: Box | None = None
    breakdown: str | None = None

    def raise_if_broken_down(self) -> None:
        """What became of the bot then was not its own doing."""
        if self.breakdown is not None:
            raise OSError(f"the sandbox failed: {self.breakdown}")


class Sandbox(Launcher):
    """For one seat, which runs one process at a time. `box` is the latest.

    A program that says when it is ready needs no `settling`, which has to keep looking at it.
    """

    box: Box | None = None

    def __init__(self, room: Room, runs: Runs, *, settling: bool = True) -> None:
        super().__init__()
        self._settling = settling
        self._room = room
        self._runs = runs

    async def spawn(
        self, words: list[str], env: Mapping[str, str], stdin: int, stdout: int, stderr: int
    ) -> Box:
        """Returns when the bot has started up, so that no clock charges it for that."""
        room = replace(self._room, env={**self._room.env, **env})
        try:
            box = self.box = self._runs.last = _start(room, words, (stdin, stdout, stderr))
        except OSError as error:
            self._runs.breakdown = str(error)
            raise
        trio.lowlevel.spawn_system_task(self._watch, box)
        try:
            await box.set_up.wait()
            if self._settling:
                with trio.move_on_after(SETTLING_SECONDS):
                    await box.settle()
        except BaseException:
            box.kill()
            raise
        box.resume()
        return box

    async def _watch(self, box: Box) -> None:
        await box.watch()
        if box.broke_down:
            self._runs.breakdown = "it ended before its bot did"

    def kill(self, process: Process) -> None:
        _box(process).kill()

    def logged(self, process: Process, data: bytes) -> None:
        _box(process).log(data)

    def explain_end(self, process: Process) -> str | None:
        box = _box(process)
        if not box.breach and box.returncode in (-signal.SIGSEGV, -signal.SIGABRT):
            return (
                f"it crashed ({signal.strsignal(-box.returncode)}). Asking at once for far more "
                f"than its {box.room.memory_mb} MB of memory is one way to do that"
            )
        return box.breach


def _box(process: Process) -> Box:
    assert isinstance(process, Box)
    return process


def _start(room: Room, words: list[str], streams: tuple[int, ...]) -> Box:
    if not (address := room.env.get("STTT_SERVER")):
        return Box(room, words, streams)
    port = address.rpartition(":")[2]
    ours, theirs = socket.socketpair()
    with theirs:
        helper = [sys.executable, "-IS", _LOOPBACK, str(theirs.fileno()), port]
        box = Box(room, [*helper, *words], streams, pass_fd=theirs.fileno())
    trio.lowlevel.spawn_system_task(_relay, box, ours, int(port))
    return box


async def _relay(box: Box, way_in: socket.socket, port: int) -> None:
    """Joins each connection made inside to the same port outside, where the bot's seat listens."""

    async def accept() -> None:
        await trio.lowlevel.wait_readable(way_in)
        for descriptor in socket.recv_fds(way_in, 1, 1)[1]:
            async with trio.SocketListener(trio.socket.socket(fileno=descriptor)) as listener:
                while True:
                    await places.acquire()
                    await box.wait_for_its_turn()
                    tasks.start_soon(join, await listener.accept())

    async def join(inner: trio.SocketStream) -> None:
        with suppress(OSError):
            async with (
                inner,
                await trio.open_tcp_stream("127.0.0.1", port) as outer,
                trio.open_nursery() as both_ways,
            ):
                both_ways.start_soon(_copy, inner, outer, box.wait_for_its_turn)
                both_ways.start_soon(_copy, outer, inner, trio.lowlevel.checkpoint)
        places.release()

    places = trio.Semaphore(_MOST_CONNECTIONS)
    with way_in:
        async with trio.open_nursery() as tasks:
            tasks.start_soon(accept)
            await box.wait()
            tasks.cancel_scope.deadline = trio.current_time() + 0.05  # for its last words


async def _copy(
    source: trio.SocketStream, target: trio.SocketStream, wait: Callable[[], Awaitable[None]]
) -> None:
    with suppress(trio.BrokenResourceError):
        while data := await source.receive_some(_RELAYED_BYTES):
            await wait()
            await target.send_all(data)
    with suppress(trio.BrokenResourceError):
        await target.send_eof()
