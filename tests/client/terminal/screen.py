"""`sttt` in a real pseudo-terminal, seen through a terminal emulator."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

from sttt_protocol import format_move

# The default address is moved, so that no test meets a server that somebody is really running.
_MAIN = """
import sys, sttt_client.sdk.address, sttt_client.cli
sttt_client.sdk.address.DEFAULT_ADDRESS = sys.argv.pop(1)
sttt_client.cli.main()
"""
# Queries about the terminal's abilities, which pyte would print or trip over.
_QUERIES = re.compile(rb"\x1b[P_].*?\x1b\\|\x1b\[[?>=<][\d;]*(?:\$p|[nqucm])", re.DOTALL)


def command(default_address, *arguments):
    return [sys.executable, "-c", _MAIN, default_address, *map(str, arguments)]


def _take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for stop in signal.SIGHUP, signal.SIGINT:  # ignored if the tests run under nohup or with &
        signal.signal(stop, signal.SIG_DFL)


class Terminal:
    def __init__(self, command, size=(80, 24), env=None):
        self.output = b""
        self._master, self._slave = os.openpty()
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._set_size(*size)
        self._modes = termios.tcgetattr(self._slave)
        inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        self.process = subprocess.Popen(
            command,
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=_take_terminal,
        )

    @property
    def lines(self):
        if self._screen.dirty:
            self._screen.dirty.clear()
            self._lines = self._screen.display
        return self._lines

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def colours(self):
        spots = [spot for row in self._screen.buffer.values() for spot in row.values()]
        return {colour for spot in spots for colour in (spot.fg, spot.bg)} - {"default"}

    def type(self, keys):
        os.write(self._master, keys.encode())

    def click(self, x, y):
        self.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def click_text(self, text):
        self.see(text)
        y = max(y for y, line in enumerate(self.lines) if text in line)
        self.click(self.lines[y].index(text), y)

    def cell(self, move):
        """Where a cell is, found as a person finds it: by the letters and numbers at the edge."""
        letter, number = format_move(move)
        top = next(line for line in self.lines if re.search(r"a +b +c +d", line))
        edge = [re.match(r" *(\d) ", line) for line in self.lines]
        return top.index(letter), next(y for y, row in enumerate(edge) if row and row[1] == number)

    def resize(self, width, height):
        self._screen.resize(height, width)
        self._set_size(width, height)

    def see(self, text):
        self.wait_for(lambda: text in self.text)

    def wait_for(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while self._read() or not (value := condition()):
            assert time.monotonic() < deadline, f"waited in vain, with this on screen:\n{self.text}"
        return value

    def exit_code(self, seconds=90):
        """Also checks that the terminal is as it was found."""
        self.wait_for(lambda: self.process.poll() is not None, seconds)
        while self._read():
            pass
        assert b"Traceback" not in self.output, self.output[-3000:].decode(errors="replace")
        assert termios.tcgetattr(self._master) == self._modes
        private = re.findall(rb"\x1b\[\?([\d;]+)([hl])", self.output)
        modes = {int(n): state == b"h" for numbers, state in private for n in numbers.split(b";")}
        assert modes.get(25, True), "the cursor is hidden"
        assert not any(modes.get(mode) for mode in (1000, 1002, 1006, 1049, 2004))
        return self.process.returncode

    def close(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    def _read(self):
        if not select.select([self._master], [], [], 0.01)[0]:
            return False
        data = os.read(self._master, 65536)
        self.output += data
        self._stream.feed(_QUERIES.sub(b"", data))
        return True

    def _set_size(self, width, height):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))
