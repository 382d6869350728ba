"""What desktops and tools leave in a project, and a hand-in does without."""

import json
from collections.abc import Collection

NPM_LOCK_FILE = "package-lock.json"
_DESKTOP_FILES = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}
# A virtual environment, Cargo's target, and CMake's build folder.
_MARKS_OF_A_TOOLS_FOLDER = {"pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"}


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _DESKTOP_FILES


def is_a_tools_folder(names: Collection[str]) -> bool:
    """By the names in it. CMake may also have been run among the sources."""
    return not _MARKS_OF_A_TOOLS_FOLDER.isdisjoint(names) and "CMakeLists.txt" not in names


def development_modules(lock_file: bytes) -> list[str]:
    """The folders that npm installed only for tests and tools, from the lock file's own folder."""
    try:
        packages = json.loads(lock_file)["packages"]
        return [folder for folder, package in packages.items() if package.get("dev")]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return []
