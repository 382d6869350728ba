"""From a hand-in to a folder that can be run. The compiler is as confined as the bot will be."""

import io
import os
import site
import tarfile
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from sttt_protocol.messages.submissions import Speaks
from sttt_protocol.messages.workers import Fingerprint

from ..bots.python_file import package_of
from ..errors import ClientError
from ..files import BadFile
from ..submissions import archives
from ..submissions.archives import MB
from .compiling import BuildFailed as BuildFailed
from .compiling import Compiler
from .fingerprints import fingerprints
from .projects import identify
from .sandbox.command import BOT_FOLDER, Room
from .sandbox.self_test import test_sandbox
from .settings import Language, Settings
from .source_files import read_sources
from .tools import Tools, engine_files, find_tools

# Every file has this time in the build and in the games, since caches such as numba's go by it.
_FILE_TIME = 1_000_000_000


class MissingTool(ClientError):
    """This machine cannot build that language."""

    def __init__(self, language: str, tool: str) -> None:
        super().__init__(f"this is a {language} bot, and {tool} is not installed")
        self.language = language


@dataclass(frozen=True)
class Built:
    """`words` starts it, in a sandbox that holds `room`. `summary` tells the team what it is."""

    language: str
    speaks: Speaks
    main: str
    words: list[str]
    room: Room
    start_seconds: int
    tools: str = ""
    summary: str = ""
    fingerprints: tuple[Fingerprint, ...] = ()


class Builder:
    def __init__(self, settings: Settings, core: int) -> None:
        self.settings = settings
        self.core = core
        self.tools: dict[str, Tools] = {}
        self.missing: dict[str, str] = {}  # the tool that each other language lacks
        for name, language in settings.languages.items():
            try:
                self.tools[name] = find_tools(language)
            except LookupError as tool:
                self.missing[name] = str(tool)

    async def test_sandbox(self) -> None:
        """Raises NoSandbox."""
        await test_sandbox(find_tools(Language(extensions=[], run="")).shown)

    async def build(
        self,
        name: str,
        data: bytes,
        speaks: Speaks | None,
        folder: Path,
        allow_engine: bool = False,
    ) -> Built:
        """Fills the empty `folder`. Raises BuildFailed or MissingTool, or OSError for our fault."""
        files, limits = folder / "source", self.settings.limits
        try:
            archives.unpack(name, data, files, limits.unpacked_mb * MB)
            project = identify(files, self.settings.languages, speaks)
        except BadFile as error:
            raise BuildFailed(str(error)) from None
        if project.language in self.missing:
            raise MissingTool(project.language, self.missing[project.language])
        tools = self.tools[project.language]
        found = fingerprints(read_sources(files, self.settings.languages))
        open_to_the_sandbox(files)
        room = self.room(files, tools, allow_engine)
        if project.language == "python" and project.speaks != "python":
            room = replace(room, env={**room.env, **_python_paths(files, project.main)})
        compiler = Compiler(project, tools, room, limits)
        recipe, packed, notes = await compiler.compile()
        if packed is not None:
            _extract(packed, files := folder / "built", limits.build_disk_mb)
            open_to_the_sandbox(files)
        room = replace(room, files=files, env={**room.env, **recipe.environment(project.main)})
        words = ["sh", "-c", f'cd "$PROJECT" && exec {tools.language.run}']
        summary = f"Built {compiler.describe(recipe)}. It speaks {project.speaks}."
        return Built(
            project.language,
            project.speaks,
            str(project.main),
            words,
            room,
            limits.start_seconds,
            tools.versions(recipe.tools),
            "\n".join([summary, *notes]),
            tuple(found),
        )

    def room(self, files: Path, tools: Tools, allow_engine: bool) -> Room:
        """For a game."""
        limits = self.settings.limits
        env = {
            "PATH": tools.path,
            "MEMORY_MB": str(limits.memory_mb),
            "NUMBA_CACHE_DIR": "/tmp/.cache/numba",
        }
        if site.ENABLE_USER_SITE:  # it is found through HOME, which is another inside
            env["PYTHONUSERBASE"] = site.getuserbase()
        return Room(
            files=files,
            core=self.core,
            memory_mb=limits.memory_mb,
            disk_mb=limits.disk_mb,
            output_mb=limits.output_mb,
            processes=limits.processes,
            shown=tools.shown,
            hidden=engine_files(allow_engine=allow_engine),
            env=env,
        )


def _python_paths(files: Path, main: PurePosixPath) -> dict[str, str]:
    """A program inside a package is run as a module, so that its relative imports work."""
    package = package_of(files / main)[::-1][: len(main.parent.parts)][::-1]
    folders = main.parent, main.parents[len(package)], PurePosixPath()
    paths = {"PYTHONPATH": ":".join(str(BOT_FOLDER / folder) for folder in folders)}
    return paths | {"MODULE": ".".join([*package, main.stem])} if package else paths


def _extract(packed: bytes, folder: Path, most_mb: int) -> None:
    """Plain files only. A build can write any stream it likes, so it is not trusted."""
    size = 0
    try:
        with tarfile.open(fileobj=io.BytesIO(packed), mode="r:") as archive:
            for count, entry in enumerate(archive):
                size += entry.size
                if size > most_mb * MB or count > 10 * archives.MOST_FILES:
                    raise BuildFailed(
                        "The build made too many files, or too large. Make it write less."
                    )
                if entry.isfile() and (source := archive.extractfile(entry)):
                    archives.write_file(folder, archives.inner_path(entry.name), source)
    except (tarfile.TarError, BadFile, FileExistsError, NotADirectoryError) as error:
        raise BuildFailed(f"The build failed: its files cannot be taken out ({error})") from None


def open_to_the_sandbox(folder: Path) -> None:
    """Its user may be `nobody`. The folder above keeps all others out."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
        os.utime(path, (_FILE_TIME, _FILE_TIME))
