"""A bot's process: a group of its own, lines in and out, and the evidence for a report."""

import os
import signal
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Self

import trio

from sttt_protocol.errors import quote

from ..system import Pipe
from ..trace import bots_are_traced, trace_lines
from .base import BotFailure, IllegalAnswer, StartFailure
from .launcher import Launcher, Process

MAX_LINE_BYTES = 1024 * 1024
MOST_OUTPUT_BYTES = 1000
_TAIL_BYTES = 4096
_TAIL_LINES = 20
_SHOWN_CHARACTERS = 200
_LINES_AT_A_TIME = 128  # so that a flood of short lines does not hold up other games
_CANNOT_RUN = (126, 127)  # a shell's exit codes for a command that it could not start


class BotProcess:
    """Make one with `start`, and always `end` it."""

    def __init__(self, launcher: Launcher, process: Process, pipes: list[Pipe], name: str) -> None:
        self.input = bytearray()
        self.exited = trio.Event()
        self._launcher = launcher
        self._process = process
        self._stdin, self._stdout, self._stderr = pipes
        self._name = name
        self._traced = bots_are_traced.get()
        self._unread = b""
        self._tail = self._output = b""
        self._lines_read = self._bytes_sent = 0

    @classmethod
    @trio.lowlevel.enable_ki_protection
    async def start(
        cls,
        tasks: trio.Nursery,
        launcher: Launcher,
        words: list[str],
        name: str,
        *,
        env: Mapping[str, str] | None = None,
        log_stdout: bool = False,
        line_buffered: bool = False,
    ) -> Self:
        """With `log_stdout`, stdout is one more log and not for answers. Raises StartFailure."""
        pipes: list[Pipe] = []
        try:
            pipes.append(Pipe(to_them=True))
            pipes.append(Pipe(line_buffered=line_buffered))
            pipes.append(Pipe())
            stdin, stdout, stderr = (pipe.theirs for pipe in pipes)
            stdout = stderr if log_stdout else stdout
            process = await launcher.spawn(words, env or {}, stdin, stdout, stderr)
        except BaseException as error:
            for pipe in pipes:
                pipe.close()
            if isinstance(error, OSError | subprocess.SubprocessError):
                raise StartFailure(f"cannot start {quote(words[0], 200)}: {error}") from None
            raise
        finally:
            for pipe in pipes:
                os.close(pipe.theirs)
        bot = cls(launcher, process, pipes, name)
        tasks.start_soon(bot._drain_stderr)
        tasks.start_soon(bot._notice_exit)
        return bot

    @property
    def returncode(self) -> int | None:
        return self._process.returncode

    def send(self, text: str) -> None:
        """Never waits: a pipe holds more than a game's input, and a death shows on reading."""
        data = text.encode()
        self.input += data
        if self._traced:
            trace_lines(f"{self._name} ->", text)
        with suppress(OSError):
            self._bytes_sent += self._stdin.write(data)

    async def wait_until_read(self, seconds: float) -> None:
        """Waits for the bot to take its input: the sign, on Linux, that it has started up."""
        with trio.move_on_after(seconds):
            while not self.exited.is_set() and self._stdin.unread_bytes():
                await trio.sleep(0.005)

    async def read_line(self) -> str:
        """The next line of stdout. Safe to cancel. Raises BotFailure."""
        self._lines_read += 1
        if self._lines_read % _LINES_AT_A_TIME == 0:
            await trio.lowlevel.checkpoint()
        while b"\n" not in self._unread:
            if len(self._unread) > MAX_LINE_BYTES:
                problem = f"it printed over {MAX_LINE_BYTES} bytes without ending the line"
                raise self.failure(problem, kind=IllegalAnswer)
            if self.exited.is_set():
                await trio.lowlevel.checkpoint()
            else:
                await self._stdout.wait_readable()
            chunk = self._stdout.read()
            if chunk:
                self._unread += chunk
            elif chunk == b"" or self.exited.is_set():
                if not self._unread:
                    raise await self._death()
                self._unread += b"\n"
        data, _, self._unread = self._unread.partition(b"\n")
        line = data.decode(errors="replace").strip()
        if self._traced:
            trace_lines(f"{self._name} <-", line)
        return line

    def skip_output(self) -> None:
        """Moves what the bot has printed so far to its log: it answers no coming question."""
        self.log(self._unread + (self._stdout.read() or b""))
        self._unread = b""

    def log(self, data: bytes) -> None:
        self._launcher.logged(self._process, data)
        self._tail = (self._tail + data)[-_TAIL_BYTES:]
        self._output = (self._output + data)[-MOST_OUTPUT_BYTES:]

    def take_output(self) -> str:
        """The end of what it has logged since the last call."""
        self._drain_now()
        output, self._output = self._output, b""
        return output.decode(errors="replace").rstrip().lstrip("\r\n")

    def failure(
        self, problem: str, sent: str = "", kind: Callable[..., BotFailure] = BotFailure
    ) -> BotFailure:
        """A failure with this process's evidence."""
        self._drain_now()
        if not sent and self._unread:
            sent = f"{_shorten(self._unread.decode(errors='replace'))} (and no end of line)"
        else:
            sent = _shorten(sent)
        tail = "\n".join(self._tail.decode(errors="replace").splitlines()[-_TAIL_LINES:])
        return kind(problem, sent, tail, self.input.decode())

    def how_it_ended(self) -> str:
        code = self.returncode
        if why := self._launcher.explain_end(self._process):
            return why
        if code is None:
            return "it closed its stdout"
        if code < 0:
            return f"it was killed by signal {-code} ({signal.strsignal(-code)})"
        return f"it exited with code {code}"

    def never_ran(self) -> bool:
        """Whether it ended without reading a byte, or is a shell that could not start the bot."""
        read_nothing = self._stdin.unread_bytes() == self._bytes_sent
        return self.returncode is not None and (read_nothing or self.returncode in _CANNOT_RUN)

    @trio.lowlevel.enable_ki_protection
    async def end(self, grace_seconds: float = 0) -> None:
        """Kills the whole group, even when cancelled, once the grace for a tidy exit is over."""
        if self._stderr.closed:
            return
        try:
            self._stdin.close()
            if grace_seconds:
                with trio.move_on_after(grace_seconds):
                    await self.exited.wait()
        finally:
            self._launcher.kill(self._process)
            self._read_stderr()
            self._stdout.close()
            self._stderr.close()
            with trio.CancelScope(shield=True):
                await self._process.wait()

    async def _death(self) -> BotFailure:
        with trio.move_on_after(0.5):  # stdout closes a moment before the exit code is there
            await self.exited.wait()
        return self.failure(self.how_it_ended())

    async def _notice_exit(self) -> None:
        """A child of the bot may hold its stdout open, so the end of the pipe is not enough."""
        await self._process.wait()
        self.exited.set()
        self._stdout.wake_reader()

    async def _drain_stderr(self) -> None:
        while self._read_stderr() != b"":
            await self._stderr.wait_readable()

    def _drain_now(self) -> None:
        for _ in range(8):  # as much as a pipe can hold
            if not self._read_stderr():
                break

    def _read_stderr(self) -> bytes | None:
        chunk = self._stderr.read()
        if chunk:
            self.log(chunk)
            if self._traced:
                trace_lines(f"{self._name} #", chunk.decode(errors="replace"))
        return chunk


def _shorten(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."
