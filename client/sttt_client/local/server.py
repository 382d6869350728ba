"""A throw-away server, for commands that need no set-up."""

import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import trio

from ..errors import ClientError
from ..sdk.address import Server
from ..system import OUT_OF_CTRL_C
from ..text import printable

_START_SECONDS = 120
_STOP_SECONDS = 3


@asynccontextmanager
async def local_server(*flags: str, trace: bool = False) -> AsyncIterator[tuple[Server, str]]:
    """Runs `sttt serve` with these flags on free loopback ports, with data that is then deleted.
    Gives the server and its admin token.

    The server ends with the block, or with this process, however that ends.
    """
    with tempfile.TemporaryDirectory(prefix="sttt-", ignore_cleanup_errors=True) as folder:
        data, log = Path(folder, "data"), Path(folder, "log")
        command = [sys.executable, "-P", "-m", "sttt_server", "--data", str(data)]
        command += ["--host", "127.0.0.1", "--port", "0", "--single-user"]
        command += ["--exit-with-stdin", "--json", *flags]
        with log.open("w") as stderr:
            process = await trio.lowlevel.open_process(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=_environment(),
                **OUT_OF_CTRL_C,
            )
        try:
            listening = await _wait_until_listening(process)
            if listening is None:
                tail = printable(log.read_text("utf-8", "replace")[-2000:], keep="\n")
                raise ClientError(f"the local server did not start:\n{tail}")
            token = Path(listening.admin_token_file).read_text().strip()
            yield replace(Server.parse(listening.address), trace=trace, keeps_tokens=False), token
        finally:
            with trio.CancelScope(shield=True):
                await _stop(process)


def _environment() -> dict[str, str]:
    """Without the settings of the user's real server, whose database this one must not touch."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("STTT_") or name == "STTT_HOME"
    }


class _Listening(msgspec.Struct):
    """What `sttt serve --json` prints."""

    address: str
    admin_token_file: str


async def _wait_until_listening(process: trio.Process) -> _Listening | None:
    assert process.stdout
    output = b""
    with trio.move_on_after(_START_SECONDS):
        async for chunk in process.stdout:
            if (output := output + chunk).endswith(b"\n"):
                return msgspec.json.decode(output, type=_Listening)
    return None


async def _stop(process: trio.Process) -> None:
    assert process.stdin and process.stdout
    await process.stdin.aclose()
    with trio.move_on_after(_STOP_SECONDS):
        await process.wait()
    process.kill()
    await process.wait()
    await process.stdout.aclose()
