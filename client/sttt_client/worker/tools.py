"""Where this machine keeps a language's tools, and which versions they are."""

import functools
import glob
import os
import platform
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import sttt_protocol

from .sandbox.command import SYSTEM_PATH
from .settings import Language

# Of a tool's installation only these are shown: it may be ~/.local, or a project's own folder.
_PYTHONS_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_INSTALLED_PARTS = (*_PYTHONS_PARTS, "libexec", "include", "conf")
_VERSION_SECONDS = 5


@dataclass(frozen=True)
class Tools:
    """`shown` is read-only, beside the system's folders. `programs` are those that were found."""

    language: Language
    shown: tuple[Path, ...]
    path: str
    programs: dict[str, Path]

    def versions(self, more: Sequence[str] = ()) -> str:
        """Of these programs, and then of the language's first: `cmake 3.25.1, g++ 12.2.0`."""
        names = [*more, *self.language.tools[:1]]
        found = (f"{name} {_version(self.programs[name])}".strip() for name in names)
        return ", ".join(found) or f"Python {platform.python_version()}"


def find_tools(language: Language) -> Tools:
    """The worker's PATH decides. Raises LookupError, with the name of a missing tool."""
    programs = _find_programs(language)
    # A virtual environment goes first, as if it were active, so that `python3` is the worker's.
    path = [Path(sys.prefix, "bin")] if sys.prefix != sys.base_prefix else []
    shown, installations = _python_folders(), []
    for name, program in programs.items():
        real = program.resolve()
        installations.append(real.parent.parent)
        if real.name == name:
            path.append(real.parent)
        else:  # such as a link from gcc to gcc-14
            path.append(program.parent)
            shown.append(program)
    shown += [folder / part for folder in installations for part in _INSTALLED_PARTS]
    for pattern in language.folders:
        for folder in installations or [Path("/")]:
            shown += map(Path, glob.glob(str(folder / Path(pattern).expanduser())))  # noqa: PTH207
    path += [folder / "bin" for folder in _python_installations()]
    folders = os.pathsep.join([*map(str, dict.fromkeys(path)), SYSTEM_PATH])
    return Tools(language, tuple(each for each in shown if each.exists()), folders, programs)


def _find_programs(language: Language) -> dict[str, Path]:
    """In the order of their folders on PATH, so that the same ones win inside the sandbox."""
    search = [*os.get_exec_path(), *SYSTEM_PATH.split(os.pathsep)]
    if language.locate:
        search.insert(0, str(_locate(language.locate) / "bin"))
    found: dict[str, Path] = {}
    for tool in [*language.tools, *language.project_tools]:
        # The worker's own Python has the SDK, whatever else is on PATH.
        own = [str(Path(sys.executable).parent)] if tool.startswith("python") else []
        if program := shutil.which(tool, path=os.pathsep.join([*own, *search])):
            found[tool] = Path(program).absolute()
        elif tool in language.tools:
            raise LookupError(tool)
    places = {Path(folder): place for place, folder in reversed(list(enumerate(search)))}
    return dict(sorted(found.items(), key=lambda item: places.get(item[1].parent, -1)))


def _locate(command: str) -> Path:
    located = subprocess.run(command, shell=True, capture_output=True, text=True)
    if located.returncode or not located.stdout.strip():
        raise LookupError(command.split()[0])
    return Path(located.stdout.strip())


@functools.cache
def _version(program: Path) -> str:
    words = [str(program), "version" if program.name == "go" else "--version"]
    try:
        said = subprocess.run(words, input=b"", capture_output=True, timeout=_VERSION_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    number = re.search(rb"\d+(\.\d+)+", said.stdout + said.stderr)
    return number[0].decode() if number else ""


def _python_installations() -> list[Path]:
    return [Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parent.parent]


def _python_folders() -> list[Path]:
    """Every sandbox has this Python, the SDK and the rules."""
    shown = [folder / part for folder in _python_installations() for part in _PYTHONS_PARTS]
    shown += [Path(sttt_protocol.__file__).parent, Path(__file__).parent.parent]
    return [*shown, Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else shown


@functools.cache
def engine_files(*, allow_engine: bool) -> tuple[Path, ...]:
    """What no bot may see of the house's engine, in each copy that is installed beside Python."""
    packages = {Path(__file__).parent.parent}
    for folder in (
        *_python_installations(),
        *map(Path, ("/usr", "/usr/local", site.getuserbase())),
    ):
        packages.update(folder.glob("lib/python*/*-packages/sttt_client"))
    hidden = "engine/master.npz" if allow_engine else "engine"
    return tuple(sorted(package / hidden for package in packages if (package / hidden).exists()))
