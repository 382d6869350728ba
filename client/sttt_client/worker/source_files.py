"""What can be told of a hand-in's files by looking at their names and their text.

A stranger wrote that text, so it is only searched, with patterns that take linear time.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from .settings import Language

_HEADERS = (".h", ".hh", ".hpp")
_TEST_FOLDER = re.compile(r"(unit_?)?tests?|__tests__|testing|cmakefiles|node_modules")
# These count only outside `src`, where they could be the names of a program's own parts.
_SIDE_FOLDER = re.compile(
    r"build|cmake-build-.*|target|out|obj|dist|vendor|bench(es|marks?)?|examples?|tools|scripts"
    r"|docs?|notebooks|old|backups?"
)
_TEST_FILE = re.compile(r"(tests?|test[_-].*|.*[_.-](tests?|spec)|.*[a-z]Tests?|conftest)\.\w+")

_COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?')
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*if.*?(?:#[ \t]*endif|\Z)", re.M | re.S)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]*)', re.M)
_IMPORT = {
    "python": re.compile(r"^[ \t]*(?:from|import)[ \t][^#\n]*", re.M),
    "javascript": re.compile(r"""(?:require|import|from)[ (]{0,9}["']\.[^"'\n]*"""),
}
# `input("Your move: ")` asks a person, and is no sign of a bot.
_READS_TURNS = {
    "python": re.compile(
        r"""\binput\((""|'')?\)|=[ ]?input\b(?!\()|stdin|open\(0|\.read\(0|STTT_SERVER"""
    ),
    "javascript": re.compile(r"stdin|readline|read(File)?Sync\(0|STTT_SERVER"),
}
_READS_INPUT = re.compile(r"(?i)stdin|\bcin\b|scanf|scan\(|System\.in|STTT_SERVER")
_CHOOSE_MOVE = re.compile(r"^(def choose_move\b|choose_move\b|from .*\bchoose_move\b)", re.M)


@dataclass(eq=False)
class SourceFile:
    """`language` is None for a header. `imports` are the hand-in's files that a script names."""

    path: PurePosixPath
    language: str | None
    text: str
    imports: set["SourceFile"] = field(default_factory=set)
    reads_turns: bool = False  # by itself, or through what it imports

    @property
    def is_script(self) -> bool:
        return self.language in _IMPORT

    @cached_property
    def aside(self) -> frozenset[str]:
        """The parts of its path that mark it as a test, a tool or a build's product."""
        folders = [part.lower() for part in self.path.parent.parts]
        outer = folders[: folders.index("src")] if "src" in folders else folders
        marks = [*filter(_TEST_FOLDER.fullmatch, folders), *filter(_SIDE_FOLDER.fullmatch, outer)]
        return frozenset([*marks, *filter(_TEST_FILE.fullmatch, [self.path.name])])

    @cached_property
    def has_choose_move(self) -> bool:
        return self.language == "python" and bool(_CHOOSE_MOVE.search(self.text))

    @property
    def is_written_for_the_sdk(self) -> bool:
        return self.has_choose_move and "sttt_client" in self.text

    @property
    def is_called(self) -> bool:
        """Whether it is a Python function for us to call, and not a program."""
        if self.has_choose_move:
            return self.is_written_for_the_sdk or not self.reads_turns_itself
        return self.language == "python" and not self.reads_turns

    @cached_property
    def reads_turns_itself(self) -> bool:
        return bool(_READS_TURNS.get(self.language or "", _READS_INPUT).search(self.text))

    @property
    def uses_numba(self) -> bool:
        return any(word in self.text for word in ("numba", "network_bot", "sttt_client.engine"))

    def has_main(self, language: Language) -> bool:
        return bool(re.search(language.main_text, self._code))

    def is_a_program(self, language: Language) -> bool:
        """A `main` under `#ifdef` is a module's own test, and the module is needed."""
        return bool(re.search(language.main_text, _CONDITIONAL.sub("", self._code)))

    def includes(self) -> list[str]:
        return [PurePosixPath(name).name for name in _INCLUDE.findall(self.text)]

    def with_imports(self) -> list["SourceFile"]:
        return sorted(_reachable([self], lambda file: file.imports), key=lambda file: file.path)

    @cached_property
    def _code(self) -> str:
        return _COMMENT_OR_STRING.sub(" ", self.text)


def read_sources(folder: Path, languages: Mapping[str, Language]) -> list[SourceFile]:
    """In order of their paths. Of two languages with one extension, the first has it."""
    by_extension: dict[str, str | None] = dict.fromkeys(_HEADERS)
    for name, language in reversed(list(languages.items())):
        by_extension |= dict.fromkeys(language.extensions, name)
    files = [
        SourceFile(
            PurePosixPath(path.relative_to(folder)),
            by_extension[path.suffix.lower()],
            path.read_text("utf-8-sig", errors="replace"),
        )
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in by_extension and path.is_file()
    ]
    _link_imports([file for file in files if file.is_script])
    return files


def _link_imports(scripts: list[SourceFile]) -> None:
    """Loosely: a script imports each file whose name is a word in one of its imports."""
    by_name: dict[tuple[str | None, str], list[SourceFile]] = defaultdict(list)
    for file in scripts:
        stands_for_its_folder = file.path.stem in ("__init__", "index")
        name = file.path.parent.name if stands_for_its_folder else file.path.stem
        by_name[file.language, name].append(file)
    importers: dict[SourceFile, list[SourceFile]] = defaultdict(list)
    for file in scripts:
        lines = " ".join(_IMPORT[file.language or ""].findall(file.text))
        for word in set(re.findall(r"[\w-]+", lines)):
            for other in by_name.get((file.language, word), ()):
                if other is not file and other.aside <= file.aside:
                    file.imports.add(other)
                    importers[other].append(file)
    readers = [file for file in scripts if file.reads_turns_itself]
    for file in _reachable(readers, importers.__getitem__):
        file.reads_turns = True


def _reachable(
    start: list[SourceFile], neighbours: Callable[[SourceFile], Iterable[SourceFile]]
) -> set[SourceFile]:
    found, unvisited = set(start), list(start)
    while unvisited:
        new = set(neighbours(unvisited.pop())) - found
        found |= new
        unvisited += new
    return found
