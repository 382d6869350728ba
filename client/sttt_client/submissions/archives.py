"""A hand-in as one file: packing a folder, and unpacking what a stranger sent.

Unpacking makes plain files and folders only, so no later name can pass through a link. All names
and sizes are checked before the first byte is written.
"""

import io
import os
import posixpath
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from sttt_protocol.errors import quote

from ..files import BadFile, explained
from .clutter import NPM_LOCK_FILE, development_modules, is_a_tools_folder, is_clutter

MOST_FILES = 2000
MB = 1024 * 1024
UNPACKED_BYTES = 100 * MB
_OTHER_ARCHIVES = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
# The other methods can turn a few bytes into gigabytes in a single step.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_MOST_LOCK_FILE_BYTES = 4 * MB
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


def pack(path: Path, most_bytes: int) -> tuple[str, bytes]:
    """The name and bytes to hand in. The same files always make the same bytes."""
    with explained(f"read {quote(str(path), 200)}"):
        if path.is_dir():
            return f"{path.resolve().name or 'bot'}.zip", _zip_folder(path, most_bytes)
        _check_size(path, path.stat().st_size, most_bytes)
        if not path.is_file() or not (data := path.read_bytes()):
            raise BadFile(f"{path} is empty")
    return path.name, data


def _zip_folder(folder: Path, most_bytes: int) -> bytes:
    buffer, size = io.BytesIO(), 0
    with zipfile.ZipFile(buffer, "w") as archive:
        for count, path in enumerate(_files_in(folder), 1):
            size += path.stat().st_size
            _check_contents(str(folder), count, size, max(UNPACKED_BYTES, most_bytes))
            name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
            _check_size(folder, buffer.tell(), most_bytes)
        if not archive.namelist():
            raise BadFile(f"{folder} has no files to hand in")
    _check_size(folder, buffer.tell(), most_bytes)
    return buffer.getvalue()


def copy_folder(folder: Path, target: Path) -> None:
    """Copies those of its files that a hand-in would hold."""
    target.mkdir()
    size = 0
    with explained(f"read {folder}"):
        for count, path in enumerate(_files_in(folder), 1):
            size += path.stat().st_size
            _check_contents(str(folder), count, size, UNPACKED_BYTES)
            with path.open("rb") as source:
                write_file(target, PurePosixPath(path.relative_to(folder)), source)


def _files_in(folder: Path, unwanted: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (lock := folder / NPM_LOCK_FILE).is_file():
        unwanted |= {folder / name for name in development_modules(lock.read_bytes())}
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if is_clutter(path.name) or path in unwanted:
            continue
        if path.is_symlink():
            raise BadFile(f"{path} is a link: put a copy in its place")
        if path.is_file():
            yield path
        elif path.is_dir() and not is_a_tools_folder([each.name for each in path.iterdir()]):
            yield from _files_in(path, unwanted)


def _check_size(path: Path, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise BadFile(f"{path} is too large: the limit is {most_bytes / MB:.3g} MB")


def _check_contents(name: str, files: int, size: int, most_bytes: int) -> None:
    if files > MOST_FILES:
        raise BadFile(f"{name} holds more than {MOST_FILES} files: hand in only the bot's own")
    if size > most_bytes:
        raise BadFile(f"{name} unpacks to more than {most_bytes // MB} MB")


def unpack(name: str, data: bytes, folder: Path, most_bytes: int = UNPACKED_BYTES) -> None:
    """Writes a hand-in's files into a new folder. Raises BadFile, or OSError for a full disk."""
    if name.lower().endswith(_OTHER_ARCHIVES):
        raise BadFile(f"{quote(name, 100)} is not a zip: hand in a zip, or the folder itself")
    if not name.lower().endswith(".zip"):
        write_file(folder, inner_path(name), io.BytesIO(data))
        return
    try:
        with _open_zip(data) as archive:
            for path, entry in _entries(name, archive, most_bytes).items():
                with archive.open(entry) as source:  # it gives no more than its declared size
                    write_file(folder, path, source)
    except _DAMAGE as error:
        raise BadFile(f"{quote(name, 100)} cannot be read as a zip: {error}") from None


def _open_zip(data: bytes) -> zipfile.ZipFile:
    """macOS writes names as UTF-8 without saying so. Windows' own code page is the default."""
    try:
        return zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(io.BytesIO(data))


def _meant(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    """Its files, less what desktops and tools leave in a folder."""
    listed = [
        (path, entry)
        for entry in archive.infolist()
        if not any(map(is_clutter, (path := inner_path(entry.filename)).parts))
        and not entry.filename.endswith(("/", "\\"))
    ]
    names: dict[PurePosixPath, set[str]] = defaultdict(set)
    for path, _ in listed:
        names[path.parent].add(path.name)
    unwanted = {folder for folder in names if is_a_tools_folder(names[folder])}
    if unwanted:  # a project is no tool's folder for having a virtual environment at its top
        unwanted.discard(PurePosixPath(posixpath.commonpath(list(names))))
    locks = [(path, entry) for path, entry in listed if path.name == NPM_LOCK_FILE]
    for path, entry in sorted(locks, key=lambda each: len(each[0].parts))[:1]:
        if entry.file_size <= _MOST_LOCK_FILE_BYTES and entry.compress_type in _METHODS:
            with archive.open(entry) as lock:
                text = lock.read(_MOST_LOCK_FILE_BYTES)
            unwanted |= {path.parent / name for name in development_modules(text)}
    return ((path, entry) for path, entry in listed if unwanted.isdisjoint(path.parents))


def _entries(
    name: str, archive: zipfile.ZipFile, most_bytes: int
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """The files that were meant, by their paths below any one top folder."""
    found: dict[PurePosixPath, zipfile.ZipInfo] = {}
    size = 0
    for path, entry in _meant(archive):
        shown = quote(entry.filename, 100)
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BadFile(f"{shown} in the zip is a link: put a copy in its place")
        if entry.flag_bits & 1:
            raise BadFile(f"{shown} in the zip needs a password: zip it without one")
        if entry.compress_type not in _METHODS:
            raise BadFile(f"{shown} in the zip has an unusual compression: choose Deflate")
        if path in found or not path.parts:
            raise BadFile(f"{shown} is in the zip twice")
        found[path] = entry
        size += entry.file_size
        _check_contents(f"with {shown}, {quote(name, 100)}", len(found), size, most_bytes)
    if not found:
        raise BadFile(f"{quote(name, 100)} holds no files")
    if clash := found.keys() & {parent for path in found for parent in path.parents}:
        raise BadFile(f"{quote(str(min(clash)), 100)} in the zip is both a file and a folder")
    top = posixpath.commonpath([path.parent for path in found])
    return {path.relative_to(top): entry for path, entry in found.items()}


def inner_path(name: str) -> PurePosixPath:
    """A name from an archive, if it stays inside its folder on every system."""
    # macOS spells ü as u and an accent, and `import zügen` looks for the single letter.
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.search(r"(^|/)\w:", str(path)):
        raise BadFile(f"{quote(name, 100)} is a path that leaves the bot's folder")
    too_long = len(path.parts) > 20 or any(len(os.fsencode(part)) > 200 for part in path.parts)
    if too_long or len(os.fsencode(name)) > 1000 or re.search(r"[\0-\x1f]", name):
        raise BadFile(f"{quote(name, 100)} is too long for a file's name, or is not plain text")
    return path


def write_file(folder: Path, path: PurePosixPath, source: IO[bytes]) -> Path:
    target = folder / path
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        shutil.copyfileobj(source, file)
    return target
