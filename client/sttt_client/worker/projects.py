"""What a hand-in is: its language, its entry, its sources and its dialect.

They are worked out from the files, unless the team's own `sttt.toml` names them.
"""

import fnmatch
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple, get_args

import msgspec

from sttt_protocol.errors import quote
from sttt_protocol.messages.submissions import Speaks

from ..files import BadFile, read_toml
from ..submissions.archives import inner_path
from .entries import choose_entry
from .settings import Language
from .source_files import SourceFile, read_sources

PROJECT_FILE = "sttt.toml"
_TELLTALES: dict[Speaks, tuple[str, ...]] = {
    "tcp": ("STTT_SERVER",),
    "riddles": ("place_move",),
    "uabc": ('"send:', "'send:", "`send:"),
}


class Wishes(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a project's own file says."""

    entry: str | None = None
    sources: list[str] | str = []
    dialect: str | None = None


class Project(NamedTuple):
    """With `listed`, the team has named its sources, so no project file of a tool is used."""

    language: str
    main: PurePosixPath
    sources: list[PurePosixPath]
    speaks: Speaks
    listed: bool
    uses_numba: bool


def identify(folder: Path, languages: Mapping[str, Language], speaks: Speaks | None) -> Project:
    """`speaks` is the dialect that was given with the hand-in. Raises BadFile."""
    wishes = _read_wishes(folder)
    speaks = speaks or _dialect_named(wishes.dialect)
    files = read_sources(folder, languages)
    code = [file for file in files if file.language]
    if not code:
        known = ", ".join(each.extensions[0] for each in languages.values())
        found = sorted(path.name for path in folder.rglob("*") if path.is_file())
        raise BadFile(
            f"There is no source file among {', '.join(found[:5])}. Hand in your code ({known})."
        )
    patterns = [wishes.sources] if isinstance(wishes.sources, str) else wishes.sources
    listed = [file for pattern in patterns for file in _matching(code, "sources", pattern)]
    if wishes.entry:
        entry = _matching(code, "entry", wishes.entry)[0]
    else:
        entry = choose_entry(folder, list(dict.fromkeys(listed)) or code, languages, speaks)
    assert entry.language
    if speaks == "python" and entry.language != "python":
        raise BadFile(
            f"Only a Python bot can speak the python dialect, and {entry.path} is not one. "
            "Let the dialect be worked out, or choose another."
        )
    usual = _usual_sources(entry, files, languages[entry.language])
    sources = list(dict.fromkeys([entry, *(listed or usual)]))
    headers = [file for file in files if not file.language and file.aside <= entry.aside]
    used = entry.with_imports() if entry.is_script else [*sources, *headers]
    return Project(
        entry.language,
        entry.path,
        [file.path for file in sources],
        speaks or _guess_dialect(entry, used),
        bool(listed),
        entry.language == "python" and any(file.uses_numba for file in used),
    )


def _usual_sources(
    entry: SourceFile, files: list[SourceFile], language: Language
) -> list[SourceFile]:
    """All but tests, tools, build folders, other programs, and files that another includes."""
    kept = [file for file in files if file.aside <= entry.aside]
    if language.one_main:
        kept = [file for file in kept if file is entry or not file.is_a_program(language)]
    included = {name for file in kept for name in file.includes()}
    return [
        file for file in kept if file.language == entry.language and file.path.name not in included
    ]


def _guess_dialect(entry: SourceFile, used: list[SourceFile]) -> Speaks:
    """By words that only one dialect has a use for. CodinGame's has none."""
    if entry.is_called:
        return "python"
    for dialect, words in _TELLTALES.items():
        if any(word in file.text for word in words for file in used):
            return dialect
    return "codingame"


def _read_wishes(folder: Path) -> Wishes:
    names = (PROJECT_FILE, f"{PROJECT_FILE}.txt")  # Notepad adds that, and Explorer hides it
    path = next((path for path in sorted(folder.iterdir()) if path.name.lower() in names), None)
    if path is None:
        return Wishes()
    try:
        fields = {key.lower(): value for key, value in read_toml(path).items()}
        return msgspec.convert(fields, Wishes)
    except BadFile as error:
        problem = str(error.__context__ or "it is not text")
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace("Object contains unknown field", "it has")
    raise BadFile(
        f"{path.name} cannot be read: {problem}. It may have `entry`, `sources` and `dialect`, "
        'with straight quotes and forward slashes, as in entry = "src/bot.py".'
    )


def _dialect_named(name: str | None) -> Speaks | None:
    dialects: dict[str, Speaks] = {each: each for each in get_args(Speaks)}
    if name and name.strip().lower() not in dialects:
        raise BadFile(
            f"{PROJECT_FILE} names the dialect {quote(name)}. Choose one of {', '.join(dialects)}."
        )
    return dialects[name.strip().lower()] if name else None


def _matching(files: list[SourceFile], key: str, pattern: str) -> list[SourceFile]:
    """A file, a folder, or a pattern with `*`. Case matters only where it tells files apart."""
    wanted = str(inner_path(pattern.strip())).replace("**/", "*")
    exact = [file for file in files if str(file.path) == wanted]
    found = exact or [
        file
        for file in files
        if any(
            fnmatch.fnmatchcase(str(path).lower(), wanted.lower())
            for path in (file.path, *file.path.parents)
        )
    ]
    if not found or (key == "entry" and len(found) > 1):
        raise BadFile(
            f"`{key}` in {PROJECT_FILE} has {quote(pattern, 100)}, which is "
            f"{'more than one' if found else 'no'} source file. Give a path from the folder "
            f"that holds {PROJECT_FILE}, such as {(found or files)[0].path}."
        )
    return found
