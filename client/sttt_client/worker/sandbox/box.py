"""One running sandbox: starting it, stopping and continuing it, watching it, and its end.

Its first process leads a process group that nothing inside can leave, so one signal stops them
all, and the kernel kills them all when that process dies. It dies with this program's main thread.
"""

import ctypes
import functools
import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import trio

from ...tasks import background_tasks
from . import seccomp
from .clock import FairClock, Meter
from .command import SYSTEM_PATH, Room, command_line
from .usage import Processes

MOST_TEMPORARY_FILES = 10_000  # an empty file takes no disk, but the kernel holds memory for it
KEPT_OUTPUT_BYTES = 8192
_LOOK_SECONDS = 0.02
_PR_SET_CHILD_SUBREAPER = 36


class Box:
    def __init__(
        self,
        room: Room,
        words: Sequence[str],
        streams: Sequence[int],
        *,
        pass_fd: int | None = None,
    ) -> None:
        """Starts it with this stdin, stdout and stderr. Run `watch` next. Raises OSError."""
        self.room = room
        self.cpu_ms = self.memory_kb = 0
        self.first_output = self.last_output = b""
        self.breach: str | None = None  # the bound for which it was killed
        self.broke_down = False  # the sandbox itself failed, which no bot can bring about
        self._killed = False
        self.set_up = trio.Event()
        self._ended = trio.Event()
        self._output_bytes = self._leader = 0
        self._processes: Processes | None = None
        self._root = Path()
        self._stopped = False
        self._unseen_seconds, self._since = 0.0, time.monotonic()  # of running, since the last look
        self._meter: Meter | None = None
        self._awaiting_its_turn = trio.lowlevel.ParkingLot()
        clock = trio.lowlevel.current_clock()
        self._clock = clock if isinstance(clock, FairClock) else FairClock()
        _adopt_orphans()
        status, their_status = os.pipe()
        self._status_pipe, self._status = trio.lowlevel.FdStream(status), b""
        with os.fdopen(their_status, "wb"), os.fdopen(os.memfd_create("seccomp"), "wb") as rules:
            os.pwrite(rules.fileno(), seccomp.program(), 0)
            # Not trio's open_process: that starts it from a thread, and it would die with that.
            self._child = subprocess.Popen(
                command_line(room, words, status_fd=their_status, seccomp_fd=rules.fileno()),
                stdin=streams[0],
                stdout=streams[1],
                stderr=streams[2],
                pass_fds=[their_status, rules.fileno(), *([pass_fd] if pass_fd else [])],
                env={"PATH": SYSTEM_PATH},  # the bot can read bubblewrap's environment
                start_new_session=True,
            )
        self.pid = self._child.pid

    @property
    def returncode(self) -> int | None:
        """Negative for a signal, which bubblewrap reports as a shell does."""
        code = self._child.returncode
        return 128 - code if code and 128 < code < 128 + signal.NSIG else code

    async def wait(self) -> int:
        """Until all its processes are gone, and their memory is free."""
        await self._ended.wait()
        assert self.returncode is not None
        return self.returncode

    async def settle(self) -> None:
        """Until it has started up: it waits for something, or has ended."""
        await self.set_up.wait()
        pause = 0.001
        while self._processes and set(self._processes.states()) != {b"S"}:
            await trio.sleep(pause)
            pause = min(pause * 1.5, _LOOK_SECONDS)

    def stop(self) -> None:
        """Any look that is due is taken now, so that it is not on the opponent's time."""
        self._stopped, self._clock.running = True, None
        self._signal(signal.SIGSTOP)
        self._unseen_seconds += time.monotonic() - self._since
        if self._unseen_seconds >= _LOOK_SECONDS and self._processes:
            self._look()

    def resume(self) -> None:
        self._stopped, self._since = False, time.monotonic()
        self._signal(signal.SIGCONT)
        self._awaiting_its_turn.unpark_all()
        if self._processes:
            self._meter = self._clock.running = self._meter or Meter(self._leader, self._processes)

    async def wait_for_its_turn(self) -> None:
        """For work on its behalf, which must not take its opponent's time either."""
        while self._stopped:
            await self._awaiting_its_turn.park()

    def kill(self, breach: str | None = None) -> None:
        self._killed = self._killed or self._child.poll() is None
        self._measure()
        if self._has_too_much_memory():
            breach = f"it was ended for using more than {self.room.memory_mb} MB of memory"
        self.breach = self.breach or breach
        self._signal(signal.SIGKILL)
        if not self._leader and self._child.returncode is None:
            os.killpg(self.pid, signal.SIGKILL)  # it is not set up yet

    def log(self, data: bytes) -> None:
        self.first_output += data[: KEPT_OUTPUT_BYTES - len(self.first_output)]
        self.last_output = (self.last_output + data)[-KEPT_OUTPUT_BYTES:]
        self._output_bytes += len(data)
        if self._output_bytes > self.room.output_mb << 20 and not self.breach:
            self.kill(f"it was ended for writing more than {self.room.output_mb} MB of output")

    async def watch(self) -> None:
        """Holds it to its bounds until it ends. Cancelling this kills it."""
        exits = [os.pidfd_open(self.pid)]
        try:
            async with background_tasks() as tasks:
                tasks.start_soon(self._keep_looking, exits)
                await trio.lowlevel.wait_readable(exits[0])
        finally:
            with trio.CancelScope(shield=True):
                for descriptor in reversed(exits):
                    with suppress(ProcessLookupError):
                        signal.pidfd_send_signal(descriptor, signal.SIGKILL)
                    await trio.lowlevel.wait_readable(descriptor)
                for leader in exits[1:]:
                    with suppress(ChildProcessError):
                        os.waitid(os.P_PIDFD, leader, os.WEXITED | os.WNOHANG)
                with trio.move_on_after(0.1):
                    self._status += await self._status_pipe.receive_some()
            self._processes, self._leader = None, 0
            self._child.wait()
            self._status_pipe.close()
            for descriptor in exits:
                os.close(descriptor)
            self.broke_down = not self._killed and b"exit-code" not in self._status
            self.set_up.set()
            self._ended.set()

    async def _keep_looking(self, exits: list[int]) -> None:
        while b"\n" not in self._status:
            if not (more := await self._status_pipe.receive_some()):
                return
            self._status += more
        leader = json.loads(self._status.splitlines()[0])["child-pid"]
        try:
            exits.append(os.pidfd_open(leader))
        except ProcessLookupError:
            return
        root = self._root = Path(f"/proc/{leader}/root")
        while not (_has_its_own_proc(root) and _leads_its_group(leader)):
            await trio.sleep(0.001)
        self._leader, self._processes = leader, Processes(str(root))
        self.set_up.set()
        while True:
            await trio.sleep(_LOOK_SECONDS)
            if self._stopped:
                self._signal(signal.SIGSTOP)  # in case it has found a way to wake
            else:
                # A process that is born as a stop arrives keeps the stop, but misses SIGCONT.
                self._signal(signal.SIGCONT)
                self._look()

    def _look(self) -> None:
        self._unseen_seconds, self._since = 0.0, time.monotonic()
        self._measure()
        if self._has_too_much_memory():
            self.kill()
        elif _temporary_files(self._root) > MOST_TEMPORARY_FILES:
            self.kill(f"it was ended for making more than {MOST_TEMPORARY_FILES} files")

    def _has_too_much_memory(self) -> bool:
        return self.memory_kb > self.room.memory_mb << 10

    def _measure(self) -> None:
        if self._processes:
            cpu_ms, memory_kb = self._processes.usage(self.room.memory_mb << 10)
            self.cpu_ms, self.memory_kb = max(self.cpu_ms, cpu_ms), max(self.memory_kb, memory_kb)

    def _signal(self, number: int) -> None:
        if self._leader:
            with suppress(ProcessLookupError):
                os.killpg(self._leader, number)


@functools.cache
def _adopt_orphans() -> None:
    """Bubblewrap may exit before its child, and a container's first process may reap nobody."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _has_its_own_proc(root: Path) -> bool:
    """Until bubblewrap has changed the root, this path leads to the machine's processes."""
    with suppress(OSError):
        return (root / "proc").stat().st_dev != Path("/proc").stat().st_dev
    return False


def _leads_its_group(leader: int) -> bool:
    """Bubblewrap makes the group last of all, and until then a signal to it would be lost."""
    with suppress(ProcessLookupError):
        return os.getpgid(leader) == leader
    return False


def _temporary_files(root: Path) -> int:
    count = 0
    for folder in ("/tmp", "/dev/shm"):
        with suppress(OSError):
            sizes = os.statvfs(f"{root}{folder}")
            count += sizes.f_files - sizes.f_ffree
    return count
