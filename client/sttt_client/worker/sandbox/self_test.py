"""Proves that a sandbox can be made on this machine and that it holds, or says what to mend."""

import json
import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

from ...errors import ClientError
from . import seccomp
from .command import SYSTEM_PATH, Room
from .running import run_to_end

_PROBE = Path(__file__).with_name("probe.py")
_INSTALL = "install it, as with `sudo apt install {0}` or `sudo dnf install {1}`"
_PROGRAMS = {"bwrap": "bubblewrap", "prlimit": "util-linux", "taskset": "util-linux", "tar": "tar"}
# A setting, the value at which it forbids a sandbox, and one that allows it.
_SWITCHES = (
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
)
# Ubuntu 24.04 forbids user namespaces to programs that have no AppArmor profile to allow them.
_APPARMOR_SWITCH = "kernel/apparmor_restrict_unprivileged_userns"
_APPARMOR_REMEDY = """\
give bubblewrap a profile of its own, which lasts and leaves other programs as restricted as before:
  echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' |
    sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap"""


class NoSandbox(ClientError):
    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"there is no sandbox, so no bot is run: {problem}\nRemedy: {remedy}")


async def test_sandbox(shown: tuple[Path, ...]) -> None:
    """`shown` holds this Python. Raises NoSandbox."""
    for program, package in _PROGRAMS.items():
        if not shutil.which(program, path=SYSTEM_PATH):
            raise NoSandbox(f"{package} is missing", _INSTALL.format(package, package))
    try:
        seccomp.program()
    except OSError as error:
        raise NoSandbox(str(error), _INSTALL.format("libseccomp2", "libseccomp")) from None
    with tempfile.TemporaryDirectory() as private, socket.create_server(("127.0.0.1", 0)) as bait:
        (files := Path(private, "bot")).mkdir()
        files.chmod(0o755)
        core = min(os.sched_getaffinity(0))
        room = Room(
            files=files, core=core, memory_mb=256, disk_mb=1, output_mb=1, processes=8, shown=shown
        )
        words = [sys.executable, "-IS", "-c", _PROBE.read_text(), private]
        box, answer = await run_to_end(room, [*words, str(bait.getsockname()[1])], 60, 1 << 20)
    if box.returncode:
        words_of_failure = box.breach or box.last_output.decode(errors="replace").strip()
        raise NoSandbox(words_of_failure, remedy(words_of_failure))
    if escapes := json.loads(answer):
        problem = f"a test bot was able to {' and to '.join(escapes)}"
        raise NoSandbox(problem, "use Linux 5.14 or later, and the distribution's bubblewrap")
    if not box.memory_kb:
        raise NoSandbox("a test bot's memory cannot be seen", "use a bubblewrap that is not setuid")


def remedy(complaint: str, settings: Path = Path("/proc/sys")) -> str:
    if "Unknown option" in complaint:
        return "install bubblewrap 0.8 or later, as Debian 12 and Ubuntu 24.04 have"

    def is_set(name: str, value: str) -> bool:
        return (settings / name).exists() and (settings / name).read_text().strip() == value

    for name, forbids, allows in _SWITCHES:
        if is_set(name.replace(".", "/"), forbids):
            return (
                f"allow user namespaces with `echo {name}={allows} | "
                "sudo tee -a /etc/sysctl.d/60-sttt.conf && sudo sysctl --system`"
            )
    if is_set(_APPARMOR_SWITCH, "1"):
        bwrap = Path(shutil.which("bwrap", path=SYSTEM_PATH) or "/usr/bin/bwrap").resolve()
        return _APPARMOR_REMEDY.format(bwrap=bwrap)
    return (
        "allow user namespaces. In Docker, run as an ordinary user with --security-opt for each of "
        "seccomp=unconfined, apparmor=unconfined and systempaths=unconfined; or use --privileged"
    )
