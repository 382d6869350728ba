"""Which of a project's files starts the bot.

Each preference narrows the choice, unless it would leave nothing. What is still in doubt at the end
is put to the team, since a wrong guess would play the wrong program.
"""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from sttt_protocol.messages.submissions import Speaks

from ..files import BadFile, read_text
from .settings import Language
from .source_files import SourceFile


def choose_entry(
    folder: Path, files: list[SourceFile], languages: Mapping[str, Language], speaks: Speaks | None
) -> SourceFile:
    """Raises BadFile."""

    def language_of(file: SourceFile) -> Language:
        return languages[file.language or ""]

    def can_play(file: SourceFile) -> bool:
        if not file.is_script:
            return file.has_main(language_of(file))
        return file.reads_turns or file.has_choose_move or str(file.path).lower() == "bot.py"

    def place_of_its_name(file: SourceFile) -> int:
        names = language_of(file).entry
        path = PurePosixPath(str(file.path).lower())
        places = [place for place, name in enumerate(names) if path.match(name.lower())]
        return min(places, default=1000)

    started = _named_by_package_json(folder)
    files = _best(files, lambda file: file.path not in started and bool(file.aside))
    if speaks:
        files = _best(files, lambda file: file.is_called != (speaks == "python"))
    files = _best(files, lambda file: not can_play(file))
    if not can_play(files[0]):
        _refuse_what_nothing_would_start(files)
    parts = {part for file in files if file.reads_turns for part in file.imports}
    files = _best(files, lambda file: file in parts and not file.is_written_for_the_sdk)
    files = _best(files, lambda file: file.path not in started)
    files = _best(files, place_of_its_name)
    files = _best(files, lambda file: "bot" not in re.split(r"[\W_]", str(file.path).lower()))
    files = _best(files, lambda file: not (file.reads_turns_itself or file.has_choose_move))
    files = _best(files, lambda file: not file.is_written_for_the_sdk)
    files = _best(files, lambda file: len(file.path.parts))
    if len(files) > 1 and (language_of(files[0]).entry or language_of(files[0]).main_text):
        raise BadFile(
            f"Any of {', '.join(str(file.path) for file in files[:5])} could start the bot. "
            f'Add a file sttt.toml that says which, as in entry = "{files[0].path}".'
        )
    return files[0]


def _best(files: list[SourceFile], demerit: Callable[[SourceFile], int]) -> list[SourceFile]:
    demerits = [demerit(file) for file in files]
    least = min(demerits)
    return [file for file, each in zip(files, demerits, strict=True) if each == least]


def _refuse_what_nothing_would_start(files: list[SourceFile]) -> None:
    """The mistake of somebody who has seen the Python starter, and writes another language."""
    for file in files:
        if file.language != "python" and (found := re.search(r"(?i)choose_?move", file.text)):
            raise BadFile(
                f"{file.path} has {found[0]}, but nothing calls it: only Python bots are called "
                "like that. Put your function into the starter for your language, which reads "
                "each turn and prints your move."
            )


def _named_by_package_json(folder: Path) -> set[PurePosixPath]:
    """What `npm start` would run, or else the package's main file."""
    with suppress(BadFile, ValueError, RecursionError):
        match json.loads(read_text(folder / "package.json")):
            case {"scripts": {"start": str(command)}} if command.startswith("node "):
                names = command.split()[1:]
            case {"main": str(name)}:
                names = [name]
            case _:
                names = []
        return {PurePosixPath(name + ending) for name in names for ending in ("", ".js")}
    return set()
