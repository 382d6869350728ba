"""Somebody who follows a page of the manual at a shell, in an empty folder."""

import contextlib
import csv
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

from tests.manual.pages import blocks, blocks_to_run, inline_commands
from tests.support.server import STTT, wait_until
from tests.support.wire import Wire

# What would reach another machine, or change this one.
FORBIDDEN = re.compile(
    r"\b(sudo|pip|apt)\b|(--server|--host) (?!127\.0\.0\.1\b)|://(?!\S*127\.0\.0\.1)"
)


class Reader:
    def __init__(self, page, folder, nowhere, request):
        """Commands go to `nowhere`, at which nothing listens, until a server is started."""
        self.page = page
        self.folder = folder
        self.nowhere = nowhere
        self.request = request  # pytest's, for the fixtures that only some pages need
        self.unread = blocks_to_run(page)
        self.replacements = {"0.0.0.0": "127.0.0.1", "2030-": "2130-"}
        self._processes = []
        self._scratch = folder / ".reader"
        self._scratch.mkdir()
        program = self._scratch / "sttt"
        program.write_text(f'#!/bin/sh\nexec {shlex.join(STTT)} "$@"\n')
        program.chmod(0o755)
        self.env = os.environ | {
            "PATH": f"{self._scratch}{os.pathsep}{os.environ['PATH']}",
            "STTT_SERVER": nowhere,
            "STTT_SERVE_PORT": "0",
            "STTT_SERVE_WEB_PORT": "0",
        }

    def block(self, holding):
        """Takes the next block of commands that holds this text."""
        found = next((text for text in self.unread if holding in text), None)
        assert found, f"{self.page.name} has no further block with {holding!r}"
        self.unread.remove(found)
        return found

    def run(self, holding, input=""):
        """Runs the next block that holds this text, and returns what it printed."""
        return self.shell(self.block(holding), input)

    def run_inline(self, *texts):
        """Runs, for each text, the first command in a sentence or a table that holds it."""
        commands = inline_commands(self.page)
        return self.shell("\n".join(next(c for c in commands if text in c) for text in texts))

    def shell(self, script, input=""):
        process, log = self.start(script)
        process.communicate(input.encode(), timeout=300)
        assert process.returncode == 0, f"{script}\n{log.read_text()}"
        return log.read_text()

    def start(self, script):
        """Leaves a script running, as in a second terminal. Returns its process and its log."""
        script = self._adapted(script)
        assert not FORBIDDEN.search(script), f"this must not be run by a test:\n{script}"
        log = self._scratch / f"{len(self._processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                ["bash", "-euo", "pipefail", "-c", script],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._processes.append(process)
        return process, log

    def serve(self, script="sttt serve"):
        """Starts a server, to which later commands go. Returns what it printed."""
        self._server, log = self.start(script)
        wait_until(
            lambda: "listening on" in log.read_text() or self._server.poll() is not None, 120
        )
        assert self._server.poll() is None, log.read_text()
        address = re.search(r"listening on (\S+)", log.read_text())[1]
        self.env["STTT_SERVER"] = self.replacements["ADDRESS"] = address
        self._port = int(address.rpartition(":")[2])
        self._data = self.folder / re.search(r"data in (.*)", log.read_text())[1]
        return log.read_text()

    def stop_server(self):
        os.killpg(self._server.pid, signal.SIGINT)
        self._server.wait(60)

    def save(self, name, holding):
        """Saves the block that holds this text as a file."""
        [text] = [block.text for block in blocks(self.page) if holding in block.text]
        self.write(name, self._adapted(text))

    def write(self, name, text):
        Path(self.folder, name).write_text(text, "utf-8")

    def rows(self, name):
        with Path(self.folder, name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def standings(self, name):
        """As the host sees them. It asks over the wire, since a process for each poll is slow."""
        token = (self._data / "admin.token").read_text().strip()
        with contextlib.closing(Wire(self._port)) as wire:
            return wire.hello(admin_token=token).ask("get_standings", tournament=name)

    def _adapted(self, text):
        for old, new in self.replacements.items():
            text = text.replace(old, new)
        return text

    def close(self):
        for process in reversed(self._processes):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.stdin.close()
            process.wait()
