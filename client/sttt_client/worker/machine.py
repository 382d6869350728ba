"""`sttt worker` on one machine: the self-test, then a process for each core that it takes.

Each of those has its own connection and referee, so no game waits on another's bookkeeping. They
end when this process does, however it ends, since their stdin closes.
"""

import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import trio

from ..errors import ClientError
from ..sdk.address import Server
from ..sdk.login import admin_token
from ..tasks import run
from ..text import note
from .builds import Builder
from .core import folder_prefix
from .lease import CorePlan
from .settings import load_settings

_GOODBYE_SECONDS = 5


def run_worker(
    server: Server,
    *,
    token: str | None,
    cores: int | None,
    name: str | None,
    settings_file: Path | None,
) -> None:
    """Until it is interrupted. Raises ClientError."""
    settings = load_settings(settings_file)
    with ExitStack() as claims:
        taken = _claim_cores(claims, cores)
        builder = Builder(settings, taken[0])
        run(builder.test_sandbox)
        limits = settings.limits
        note(
            f"The sandbox holds. Each bot has one core, {limits.memory_mb} MB of memory, "
            f"{limits.processes} processes and {limits.disk_mb} MB of disk."
        )
        note(_describe_languages(builder))
        if not token:
            server, token = run(_find_token, server)
        plan = CorePlan(server, token, name or socket.gethostname(), taken[0], settings)
        run(_run_cores, [replace(plan, core=core) for core in taken])


def _describe_languages(builder: Builder) -> str:
    lines = ["Languages:"]
    for name, tools in builder.tools.items():
        optional = tools.language.project_tools
        found = [tool for tool in optional if tool in tools.programs]
        lacking = "".join(f"; no {tool}" for tool in optional if tool not in found)
        lines.append(f"  {name:12}{tools.versions(found)}{lacking}")
    lines += [f"  {name:12}cannot be built: no {tool}" for name, tool in builder.missing.items()]
    return "\n".join(lines)


async def _find_token(server: Server) -> tuple[Server, str]:
    try:
        return await admin_token(server)
    except ClientError as error:
        if type(error) is not ClientError:
            raise
        raise ClientError(
            "a worker needs a token: make one on the server's machine with `sttt worker token`, "
            "and give it here with --token"
        ) from None


def _claim_cores(claims: ExitStack, wanted: int | None) -> list[int]:
    """Those that no other worker here has come first. The lowest is left to the server."""
    usable = sorted(os.sched_getaffinity(0), reverse=True)
    if (wanted := wanted or max(1, len(usable) - 1)) > len(usable):
        raise ClientError(f"this machine has {len(usable)} cores, and each game needs its own")
    free: list[int] = []
    for core in usable:
        if len(free) < wanted:
            with suppress(OSError):  # a name that only one process can hold, and no file to leave
                claims.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0sttt-worker-{core}")
                free.append(core)
    if len(free) < wanted:
        note("Warning: another worker has this machine's cores, so games will share them.")
    return [*free, *(core for core in usable if core not in free)][:wanted]


async def _run_cores(plans: list[CorePlan]) -> None:
    async with trio.open_nursery() as nursery:
        for plan in plans:
            nursery.start_soon(_run_core, plan)


async def _run_core(plan: CorePlan) -> None:
    """One that is killed, as for want of memory, is started again. One that fails says why."""
    while True:
        process = await trio.lowlevel.open_process(
            [sys.executable, "-P", "-m", f"{__package__}.core_main"],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin
        try:
            await process.stdin.send_all(pickle.dumps(plan))
            code = await process.wait()
        finally:
            with trio.move_on_after(_GOODBYE_SECONDS, shield=True):
                await process.stdin.aclose()
                await process.wait()
            process.kill()
            for left in Path(tempfile.gettempdir()).glob(f"{folder_prefix(process.pid)}*"):
                shutil.rmtree(left, ignore_errors=True)
        if code > 0:
            raise SystemExit(1)
        note(f"The process for core {plan.core} was killed. Starting it again.")
