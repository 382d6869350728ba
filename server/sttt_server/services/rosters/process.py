"""Reading a roster in a process of its own, so that no file can slow a game or fill the memory."""

import subprocess
import sys
import time
from contextlib import suppress
from functools import lru_cache
from tempfile import TemporaryFile

import msgspec
import psutil

from ...system import OUT_OF_CTRL_C
from . import reading
from .reading import Roster, Source
from .sheets import BadRoster

MAX_MEMORY = 200 * 1024 * 1024
MAX_CPU_SECONDS = 4
_MAX_SECONDS = 30  # on a busy machine it gets only a part of a core
_WATCH_SECONDS = 0.01


@lru_cache(2)  # an import follows its preview
def read_apart(source: Source) -> Roster:
    """Blocks, so call it on a reader's thread. Raises BadRoster."""
    command = [sys.executable, "-P", "-m", reading.__name__]
    with TemporaryFile() as given, TemporaryFile() as answer:
        given.write(msgspec.msgpack.encode(source))
        given.seek(0)
        with subprocess.Popen(
            command, stdin=given, stdout=answer, stderr=subprocess.DEVNULL, **OUT_OF_CTRL_C
        ) as child:
            killed = _watch(child)
        if child.returncode:
            why = "it takes too much time or memory to read" if killed else "it cannot be read"
            raise BadRoster(f"{why}: save just the list of names as CSV")
        answer.seek(0)
        roster: Roster | str = msgspec.msgpack.decode(answer.read(), type=Roster | str)
    if isinstance(roster, str):
        raise BadRoster(roster)
    return roster


def _watch(child: "subprocess.Popen[bytes]") -> bool:
    """Until it ends. True if it had to be killed: only Linux could enforce such limits itself."""
    deadline = time.monotonic() + _MAX_SECONDS
    with suppress(psutil.NoSuchProcess):
        watched = [psutil.Process(child.pid)]
        while child.poll() is None:
            if sys.platform == "win32":  # there, a virtual environment's Python is a launcher
                watched[1:] = watched[0].children()
            if (
                watched[-1].memory_info().rss > MAX_MEMORY
                or sum(watched[-1].cpu_times()[:2]) > MAX_CPU_SECONDS
                or time.monotonic() > deadline
            ):
                child.kill()
                return True
            time.sleep(_WATCH_SECONDS)
    return False
