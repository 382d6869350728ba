"""`--sandbox`: a BOT from the command line, built and run as a worker would.

Source (a file, folder or zip, after a dialect or not) goes the way of a hand-in. A command is run
as it is, with the folder of the file that it names as the bot's own.
"""

import functools
import os
import shutil
import tempfile
from pathlib import Path
from typing import cast, get_args

import trio
from msgspec.structs import replace

from sttt_protocol.messages.submissions import Speaks

from ..bots.base import Player
from ..bots.command import command_name, split_command
from ..bots.launcher import Launcher
from ..bots.resolve import resolve_player, split_kind
from ..errors import ClientError
from ..submissions import archives
from ..tasks import run
from ..text import note
from .builds import Builder, BuildFailed, Built, open_to_the_sandbox
from .players import SandboxedPlayer
from .settings import Language, load_settings
from .tools import find_tools


@functools.cache
def at_home() -> "AtHome":
    return AtHome()


class AtHome:
    """Call it outside trio. What it builds lasts until the program ends."""

    def __init__(self) -> None:
        self._cores = sorted(os.sched_getaffinity(0), reverse=True)
        self._builder = Builder(load_settings(), self._cores[0])
        self._allow_engine = self._builder.settings.allow_engine
        self._folder = tempfile.TemporaryDirectory(prefix="sttt-")
        self._built: dict[str, tuple[str, Built]] = {}
        self._games: dict[trio.lowlevel.Task, int] = {}
        run(self._builder.test_sandbox)

    def player(self, bot: str) -> Player:
        """A house bot is the program's own, and needs no sandbox."""
        if split_kind(bot)[0] == "house":
            return resolve_player(bot, Launcher())
        if bot not in self._built:
            self._built[bot] = self._build(bot)
        player = SandboxedPlayer(*self._built[bot], self._core_of_this_game)
        player.arguments = [_split(bot)[1]]
        return player

    def subject(self, bot: str) -> Player:
        player = self.player(bot)
        return player.for_check() if isinstance(player, SandboxedPlayer) else player

    def _core_of_this_game(self) -> int:
        """A task plays one game at a time, so each has a core, as on a worker."""
        place = self._games.setdefault(trio.lowlevel.current_task(), len(self._games))
        return self._cores[place % len(self._cores)]

    def _build(self, bot: str) -> tuple[str, Built]:
        speaks, rest = _split(bot)
        folder, path = Path(tempfile.mkdtemp(dir=self._folder.name)), Path(rest).expanduser()
        if speaks and speaks != "python" and not self._is_source(path):
            return self._command(speaks, split_command(rest), folder / "files")
        name, data = archives.pack(path, self._builder.settings.limits.unpacked_mb * archives.MB)
        try:
            built = run(self._builder.build, name, data, speaks, folder, self._allow_engine)
        except BuildFailed as error:
            raise ClientError(f"{rest}: {error}") from None
        note(f"{rest}: {built.summary}")
        return command_name([name]), built

    def _is_source(self, path: Path) -> bool:
        languages = self._builder.settings.languages.values()
        known = {".zip", *(ending for language in languages for ending in language.extensions)}
        return os.path.isdir(path) or (path.suffix.lower() in known and os.path.isfile(path))  # noqa: PTH112, PTH113

    def _command(self, speaks: Speaks, words: list[str], files: Path) -> tuple[str, Built]:
        """An installed program, such as `node`, is shown as a language's tools are."""
        program = Path(words[0])
        installed = os.sep not in words[0] or (
            program.is_absolute() and program.parent.name == "bin"
        )
        own = [Path(word) for word in words[installed:] if os.path.isfile(word)]  # noqa: PTH113
        source = (own[0].parent if own else Path()).resolve()
        if source in (Path.home(), *Path.home().parents):
            files.mkdir()
            for path in own:
                shutil.copy(path, files)
        else:
            archives.copy_folder(source, files)
        open_to_the_sandbox(files)
        inside = [_inside(word, source) if Path(word) in own else word for word in words]
        tools = find_tools(self._language_of(words[0], installed))
        room = self._builder.room(files, tools, self._allow_engine)
        start_seconds = self._builder.settings.limits.start_seconds
        return command_name(words), Built("", speaks, "", inside, room, start_seconds)

    def _language_of(self, program: str, installed: bool) -> Language:
        languages = self._builder.settings.languages.values()
        known = (language for language in languages if Path(program).name in language.tools)
        language = next(known, Language(extensions=[], run=""))
        return replace(language, tools=[program] * installed, locate="", projects=[])


def _split(bot: str) -> tuple[Speaks | None, str]:
    kind, rest = split_kind(bot)
    return (cast(Speaks, kind), rest) if kind in get_args(Speaks) else (None, bot)


def _inside(word: str, source: Path) -> str:
    return f"./{os.path.relpath(Path(word).parent.resolve() / Path(word).name, source)}"
