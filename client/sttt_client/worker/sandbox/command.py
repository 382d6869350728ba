"""The command line that makes a sandbox.

Root is exempt from the limit on processes, so it first becomes `nobody`. That user may be unable
to reach the tools or the bot (they can lie under /root), so root wraps it in one more bubblewrap
that does nothing but show them.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...submissions.archives import MB

BOT_FOLDER = "/bot"
SOURCE_FOLDER = "/source"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
KEPT_HOME = ".home"  # what a build leaves in this folder is in HOME when a game starts
NOBODY = 65534
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache")
_PASSWD = Path(__file__).with_name("passwd")
_NO_ENGINE = Path(__file__).with_name("no_engine")
_OPEN_FILES = 256
# Memory is watched, so that a report can name it. This only holds a process while nobody looks.
_DATA_FACTOR = 4


@dataclass(frozen=True, kw_only=True)
class Room:
    """What a sandbox holds, and its bounds. For a build, `files` is copied and may be changed.

    `hidden` are the files and folders of the house's engine, which may lie within what is shown.
    """

    files: Path
    core: int
    memory_mb: int
    disk_mb: int
    output_mb: int
    processes: int
    shown: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    for_build: bool = False


def command_line(room: Room, words: Sequence[str], *, status_fd: int, seccomp_fd: int) -> list[str]:
    disk, view = str(room.disk_mb * MB), _view(room.shown)
    line = ["taskset", "--cpu-list", str(room.core)]
    files = str(room.files)
    if os.geteuid() == 0:
        line += ["bwrap", "--die-with-parent", *view, "--ro-bind", files, SOURCE_FOLDER]
        line += ["--bind", "/proc", "/proc", "--dev", "/dev", "--dir", "/tmp"]
        # That one gives up root's right to kill `nobody`, so a shell passes its death on.
        line += ["sh", "-c", '"$@"; exit', "sh"]
        line += ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        files = SOURCE_FOLDER
    line += ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns"]
    line += ["--hostname", "sandbox", "--uid", str(NOBODY), "--gid", str(NOBODY)]
    line += ["--die-with-parent", "--new-session", "--json-status-fd", str(status_fd)]
    line += ["--seccomp", str(seccomp_fd), "--proc", "/proc", "--dev", "/dev"]
    line += ["--size", disk, "--tmpfs", "/tmp", "--size", disk, "--tmpfs", "/dev/shm", *view]
    line += ["--ro-bind", str(_PASSWD), "/etc/passwd", *_covers(room.shown, room.hidden)]
    if room.for_build:
        line += ["--ro-bind", files, SOURCE_FOLDER, "--size", disk, "--tmpfs", BOT_FOLDER]
    else:
        line += ["--ro-bind", files, BOT_FOLDER]
    line += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", BOT_FOLDER]
    for name, value in {"HOME": "/tmp", "USER": "bot", "LANG": "C.UTF-8", **room.env}.items():
        line += ["--setenv", name, value]
    line += ["prlimit", f"--nproc={room.processes}", f"--nofile={_OPEN_FILES}", "--core=0"]
    line += [f"--data={room.memory_mb * MB * _DATA_FACTOR}", "--nice=0", "--rtprio=0"]
    # Should the machine run out of memory after all, the kernel picks a bot and not the server.
    script = "echo 1000 >/proc/self/oom_score_adj; "
    script += f'[ -d {KEPT_HOME} ] && cp -R {KEPT_HOME}/. "$HOME"; exec "$@"'
    return [*line, "sh", "-c", script, "sh", *words]


@functools.cache
def _view(shown: tuple[Path, ...]) -> tuple[str, ...]:
    """The system's folders and these, read-only and at their usual places."""
    words: list[str] = []
    for name in _SYSTEM:
        if Path(name).is_symlink():
            words += ["--symlink", str(Path(name).readlink()), name]
        else:
            words += ["--ro-bind-try", name, name]
    mounted, made = set(map(Path, _SYSTEM)), {Path("/")}
    for path in sorted({*map(Path, _SETTINGS), *shown}):
        if mounted.isdisjoint([path, *path.parents]):
            # Left to itself, bubblewrap makes the folders above for their owner alone.
            for parent in sorted(set(path.parents) - made):
                words += ["--dir", str(parent)]
            if path.is_symlink() and path.resolve() in shown:  # a mount takes far longer
                words += ["--symlink", str(path.resolve()), str(path)]
            else:
                words += ["--ro-bind-try", str(path), str(path)]
            mounted.add(path)
            made.update(path.parents)
    return tuple(words)


@functools.cache
def _covers(shown: tuple[Path, ...], hidden: tuple[Path, ...]) -> tuple[str, ...]:
    """Over every way to each hidden path: a folder may be shown at more than one place."""
    words, view = [], _view(shown)
    mounts = {Path(view[place + 1]) for place, word in enumerate(view) if word == "--ro-bind-try"}
    for path in map(Path.resolve, hidden):
        cover = str(_NO_ENGINE) if path.is_dir() else os.devnull
        for mount in sorted(mounts):
            if path.is_relative_to(mount.resolve()):
                words += ["--ro-bind", cover, str(mount / path.relative_to(mount.resolve()))]
    return tuple(words)
