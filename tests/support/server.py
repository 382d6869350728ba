"""Real `sttt` processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

STTT = [sys.executable, "-m", "sttt_client.cli"]


def sttt(*arguments, env=None, timeout=120, **options):
    """Runs a command to its end."""
    options.setdefault("input", "")
    return subprocess.run(
        [*STTT, *map(str, arguments)],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )


def wait_until(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


class ServerProcess:
    """`start` after `kill` comes back on the same ports and data."""

    def __init__(
        self, data, *flags, env=None, command=(sys.executable, "-m", "sttt_server"), **popen
    ):
        self.data = Path(data)
        self.flags = [str(flag) for flag in flags]
        self.env = env or {}
        self.command = command
        self.popen = popen
        self.port = self.web_port = 0
        self.process = None
        self._log = self.data.with_name(self.data.name + ".log")

    def start(self):
        ports = ["--port", str(self.port), "--web-port", str(self.web_port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "--data", str(self.data), *ports, *self.flags],
                env=os.environ | self.env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                **self.popen,
            )
        for line in self.process.stdout:
            if line.startswith("web on "):
                self.web_url = line.split()[-1]
                self.web_port = int(line.rsplit(":", 1)[1])
            if line.startswith("certificate's fingerprint: "):
                self.fingerprint = line.split()[-1]
            if line.startswith("listening on "):
                self.port = int(line.rsplit(":", 1)[1])
                return self
        raise AssertionError(f"the server did not start:\n{self.log}")

    def kill(self, how=signal.SIGKILL):
        """Returns the exit code."""
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(60)

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def admin_token(self):
        return (self.data / "admin.token").read_text().strip()

    @property
    def log(self):
        return self._log.read_text()

    def sttt(self, *arguments, env=None, **options):
        """Runs a client command against this server."""
        return sttt(*arguments, env={"STTT_SERVER": self.address} | (env or {}), **options)
